package notify

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/connect/mail"
)

// sendTime bounds one try.
const sendTime = 30 * time.Second

// slackEscapes keeps text from being read as a link or a mention, such as <!channel>.
var slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// payload is what a webhook gets. Slack shows Text and ignores the rest.
type payload struct {
	Text         string       `json:"text"`
	ID           string       `json:"id"`
	Event        status.Event `json:"event"`
	Process      string       `json:"process"`
	RunID        string       `json:"run_id"`
	URL          string       `json:"url"`
	Subject      string       `json:"subject"`
	Cause        string       `json:"cause"`
	Next         string       `json:"next"`
	Count        int          `json:"count"`
	At           string       `json:"at"`
	CycleStopped bool         `json:"cycle_stopped"`
}

// refusal is a failed try, in words that hold no secret.
type refusal struct {
	message string
	// wait is how long the server asked to be left alone.
	wait time.Duration
}

// deliver makes one try. The notice's id is its Message-ID or Idempotency-Key, so a repeat can be told from a new one.
func (n *Notifier) deliver(ctx context.Context, to target, notice models.Notice) *refusal {
	if to.problem != nil {
		return &refusal{message: to.problem.Error()}
	}
	ctx, cancel := context.WithTimeout(ctx, sendTime)
	defer cancel()
	if to.env.Wait(ctx, to.connection) != nil {
		return &refusal{message: fmt.Sprintf("the rate limit of %s gave no turn within %s", to.connection, sendTime)}
	}
	send := n.post
	if to.mailbox != "" {
		send = n.mail
	}
	return send(ctx, to, notice)
}

// paragraphs are a notice's text below its subject.
func (n *Notifier) paragraphs(c models.Content) []string {
	parts := []string{c.Cause, c.Summary, c.Next, n.URL + c.Path}
	if run := "/runs/" + c.RunID.String(); !c.RunID.IsZero() && c.Path != run {
		parts = append(parts, "The run: "+n.URL+run)
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

func (n *Notifier) mail(ctx context.Context, to target, notice models.Notice) *refusal {
	connection, err := to.env.Connection(to.connection)
	if err == nil {
		_, err = mail.Send(ctx, to.env, connection, &mail.Message{
			To: []string{to.mailbox}, Key: notice.ID.String(),
			Subject: notice.Content.Subject, Text: strings.Join(append([]string{notice.Content.Subject}, n.paragraphs(notice.Content)...), "\n\n") + "\n",
		})
	}
	if err != nil {
		return &refusal{message: to.env.Mask().Text(err.Error())}
	}
	return nil
}

func (n *Notifier) post(ctx context.Context, to target, notice models.Notice) *refusal {
	c := notice.Content
	body, err := json.Marshal(payload{
		Text: slackEscapes.Replace(strings.Join(append([]string{c.Subject}, n.paragraphs(c)...), "\n")),
		ID:   notice.ID.String(), Event: notice.Event, Process: notice.Process, RunID: c.RunID.String(), URL: n.URL + c.Path,
		Subject: c.Subject, Cause: c.Cause, Next: c.Next, Count: c.Count, At: c.At.String(), CycleStopped: c.CycleStopped,
	})
	request, unbuilt := to.request(ctx, notice.ID.String())
	if err := cmp.Or(err, unbuilt); err != nil {
		return &refusal{message: err.Error()}
	}
	request.Header.Set("Content-Type", "application/json")
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))

	response, err := to.env.Send(to.connection, request)
	if err == nil {
		defer func() { _ = response.Body.Close() }()
		if response.StatusCode < http.StatusMultipleChoices {
			return nil
		}
		err = to.env.Refused(to.connection, request, response, connect.Peek(response.Body))
	}
	refused := &refusal{message: withoutPath(request, to.env.Mask(), err.Error())}
	if failure, ok := errors.AsType[*connect.Error](err); ok {
		refused.wait = failure.RetryAfter
	}
	return refused
}

// withoutPath leaves only the host of a webhook in a message, even where its server has echoed the rest, which is all that it takes to post there.
func withoutPath(request *http.Request, mask *connect.Mask, message string) string {
	const shortestToken = 8
	address := request.URL
	secrets := []string{address.Path, address.EscapedPath(), address.RawQuery}
	for _, part := range strings.FieldsFunc(address.RequestURI(), func(r rune) bool { return strings.ContainsRune("/?&=", r) }) {
		if len(part) >= shortestToken {
			secrets = append(secrets, part)
		}
	}
	rest, named := strings.CutPrefix(message, connect.Name(request))
	if rest = mask.With(secrets...).Text(rest); named {
		return address.Host + rest
	}
	return rest
}
