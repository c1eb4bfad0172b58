package definition

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/connect/mail"
	"github.com/baton/baton/processes/expression"
)

const (
	maxAddresses  = 50
	maxAddress    = 254
	maxURL        = 4000
	maxConnection = 64
)

// Recipient is some e-mail addresses, or else a webhook, to tell of events.
type Recipient struct {
	Events     Names  `field:"events" doc:"What to tell of; everything unless given"`
	Connection string `field:"connection" connects:"smtp,http" doc:"The smtp connection for to; without to, the http connection of a webhook"`
	To         Names  `field:"to,filled" doc:"E-mail addresses"`
	URL        string `field:"url,filled" doc:"A webhook's address, or a path below that of the connection"`
}

// choices lists what a field can hold, where a tag cannot.
func (*Recipient) choices(field string) (known []string) {
	if field == "events" {
		for _, event := range status.Events() {
			known = append(known, string(event))
		}
	}
	return known
}

// Names is a list of texts, of which a single one needs no brackets.
type Names []string

// UnmarshalData reads either.
func (n *Names) UnmarshalData(data []byte) error {
	if data[0] != '[' {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	if json.Unmarshal(data, n) != nil {
		return errors.New("this must be a text, or a list of texts")
	}
	return nil
}

// Validate finds what would keep every notice from arriving, and leaves each event and bare address once. No error repeats the url, which may be a secret.
func (r *Recipient) Validate() error {
	switch {
	case strings.Contains(strings.Join(r.To, " ")+r.URL+r.Connection, "{{"):
		return errors.New("a recipient cannot hold {{ … }}; write it out")
	case len(r.Connection) > maxConnection:
		return fmt.Errorf("a connection's name has at most %d characters", maxConnection)
	case r.To != nil && r.URL != "":
		return errors.New(`give either "to" for e-mail or "url" for a webhook, not both`)
	case r.To == nil && r.URL == "" && r.Connection == "":
		return errors.New(`a recipient needs "to" and "connection" for e-mail, or "url" or "connection" for a webhook`)
	}
	if err := r.checkEvents(); err != nil {
		return err
	}
	if r.To != nil {
		return r.checkAddresses()
	}
	request, err := Webhook(r.Connection, r.URL)
	if err != nil {
		return err
	}
	return request.Validate()
}

func (r *Recipient) checkEvents() error {
	if r.Events != nil && len(r.Events) == 0 {
		return errors.New(`"events" must not be empty; leave it out to be told of everything`)
	}
	var wanted []string
	known := r.choices("events")
	for _, event := range r.Events {
		if event = strings.ToLower(event); !slices.Contains(known, event) {
			hint := expression.Suggest(event, known)
			if hint == "" {
				hint = "; the events are " + strings.Join(known, ", ")
			}
			return fmt.Errorf("unknown event %q%s", expression.Excerpt(event, 60), hint)
		}
		if !slices.Contains(wanted, event) {
			wanted = append(wanted, event)
		}
	}
	if r.Events = wanted; len(wanted) == len(known) {
		r.Events = nil
	}
	return nil
}

func (r *Recipient) checkAddresses() error {
	addresses, err := mail.ParseAddresses(r.To...)
	switch {
	case err != nil:
		return err
	case len(addresses) == 0:
		return errors.New(`"to" must name an e-mail address`)
	case len(addresses) > maxAddresses:
		return fmt.Errorf(`"to" holds %d addresses; the limit is %d`, len(addresses), maxAddresses)
	case r.Connection == "":
		return errors.New(`e-mail needs a "connection" of the type smtp`)
	}
	r.To = nil
	for _, address := range addresses {
		if len(address.Address) > maxAddress {
			return fmt.Errorf("an e-mail address has at most %d characters", maxAddress)
		}
		if !slices.ContainsFunc(r.To, func(known string) bool { return strings.EqualFold(known, address.Address) }) {
			r.To = append(r.To, address.Address)
		}
	}
	return nil
}

// Webhook is the request that reaches a webhook, still without its body.
func Webhook(connection, url string) (*connect.Request, error) {
	if len(url) > maxURL {
		return nil, fmt.Errorf("the url is longer than the limit of %d characters", maxURL)
	}
	address, err := expression.ParseTemplate(url)
	return &connect.Request{Connection: connection, Method: "POST", URL: address}, err
}
