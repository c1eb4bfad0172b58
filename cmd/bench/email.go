package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/baton/baton/cmd/internal/mailbox"
)

// email times one run that sends a message for each of n invoices, to a mail server in this process.
func email(ctx context.Context, b *bench, n int) (table, error) {
	file := fmt.Sprintf(`name: %s
key: record.id
concurrency: %d
steps:
  - id: remind
    email:
      connection: mail
      to: customer{{ record.customer_id }}@example.com
      subject: Invoice {{ record.id }} is overdue
      html: <p>Please pay {{ formatMoney(record.amount, "EUR") }}, which was due on {{ record.due }}.</p>
`, process, inFlight) + b.invoiceSource(n)

	var field []*contender
	opened := map[string]int{}
	for _, mode := range b.modes {
		name := batonName(mode)
		field = append(field, &contender{name: name, n: n, measure: func() (took time.Duration, err error) {
			box, err := mailbox.Start(mailbox.Options{})
			if err != nil {
				return 0, err
			}
			defer box.Stop()
			err = b.withBaton(ctx, mode, file, func(ctx context.Context, s subject) (err error) {
				took, err = s.sendMail(ctx, box, n)
				return err
			})
			opened[name] = max(opened[name], box.Connections())
			return took, err
		}})
	}
	if err := b.takeTurns("email", "messages/s", field); err != nil {
		return table{}, err
	}
	t := standings(b.medianOf(fmt.Sprintf("E-mail: %d messages, %d records at a time, without TLS", n, inFlight)), "messages/s", field, nil)
	t.header = append(t.header, "Most SMTP connections opened")
	for i, c := range field {
		t.rows[i] = append(t.rows[i], fmt.Sprint(opened[c.name]))
	}
	return t, nil
}

func (s subject) sendMail(ctx context.Context, box *mailbox.Mailbox, n int) (time.Duration, error) {
	if err := s.SaveConnection(ctx, box.Connection("mail")); err != nil {
		return 0, err
	}
	run, took, err := s.timeRun(ctx, nil, func() error {
		return s.until(ctx, func() (bool, error) { return box.Received() >= n, nil })
	})
	if err != nil {
		return 0, err
	}
	if err := verifyMail(box.Messages(), n); err != nil {
		return 0, err
	}
	return took, s.verifyRecorded(ctx, run.ID, n, 1)
}

// verifyMail fails unless each of n customers got exactly one message, about their own invoice.
func verifyMail(messages []mailbox.Message, n int) error {
	if len(messages) != n {
		return fmt.Errorf("%d messages arrived, want %d", len(messages), n)
	}
	recipients := map[string][]string{}
	for _, message := range messages {
		letter, err := message.Read()
		if err != nil {
			return err
		}
		recipients[letter.Subject] = message.To
	}
	for id := 1; id <= n; id++ {
		if to := recipients[fmt.Sprintf("Invoice %d is overdue", id)]; !slices.Equal(to, []string{fmt.Sprintf("customer%d@example.com", id)}) {
			return fmt.Errorf("the message about invoice %d went to %v", id, to)
		}
	}
	return nil
}
