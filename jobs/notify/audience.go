package notify

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/catalog"
	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/definition"
)

// target is one e-mail address or webhook, ready to be sent to.
type target struct {
	recipient models.ID
	events    models.EventList
	// lane stands for the address as it is written, and place for where that leads: two lanes can share one.
	lane, place string
	label       string
	// mailbox is empty for a webhook.
	mailbox, url string
	approver     bool
	connection   string
	env          *connect.Env
	// problem is why nothing can be sent to it for now.
	problem error
}

// audience is those who are told of one process. Of two ways to one address, the one that can work comes first.
type audience []target

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return hex.EncodeToString(sum[:16])
}

func mailLane(address string) string { return digest(strings.ToLower(address)) }

func (n *Notifier) audienceOf(ctx context.Context, process string) (audience, error) {
	recipients, err := n.Store.Read(ctx).RecipientsOf(process)
	if err != nil {
		return nil, err
	}
	var working, broken audience
	for _, recipient := range recipients {
		targets, err := n.targetsOf(ctx, recipient)
		switch {
		case err != nil:
			return nil, err
		case targets[0].problem == nil:
			working = append(working, targets...)
		default:
			broken = append(broken, targets...)
		}
	}
	return append(working, broken...), nil
}

// targetsOf gives each e-mail address a target of its own, since a server that refuses one address refuses the whole message.
func (n *Notifier) targetsOf(ctx context.Context, recipient models.Recipient) (targets []target, err error) {
	to := target{recipient: recipient.ID, events: recipient.Events, connection: recipient.Connection}
	if to.env, to.problem = n.envOf(ctx, recipient); to.problem != nil && fault.CodeOf(to.problem) != fault.Invalid {
		return nil, to.problem
	}
	for _, address := range recipient.To {
		to.mailbox, to.label, to.lane, to.place = address, address, mailLane(address), mailLane(address)
		targets = append(targets, to)
	}
	if targets != nil {
		return targets, nil
	}
	to.url, err = n.urlOf(recipient)
	to.lane, to.problem = digest(to.connection, to.url), cmp.Or(to.problem, err)
	to.place, to.label = to.lane, cmp.Or(recipient.Label(), hostOf(to.url))
	if to.problem == nil {
		var request *http.Request
		if request, to.problem = to.request(ctx, ""); to.problem == nil {
			to.place = digest("", request.URL.String())
		}
	}
	return []target{to}, nil
}

func (n *Notifier) envOf(ctx context.Context, recipient models.Recipient) (*connect.Env, error) {
	if recipient.Connection == "" {
		return n.Env, nil
	}
	connections, err := n.Catalog.Resolve(ctx, []connect.Need{catalog.RecipientNeed(recipient)})
	return n.Env.With(connections), err
}

func (n *Notifier) urlOf(recipient models.Recipient) (string, error) {
	if recipient.SealedURL == nil {
		return recipient.URL, nil
	}
	url, err := n.Box.Open(recipient.SealedURL)
	if err != nil {
		return "", fmt.Errorf("the webhook's address cannot be read, and must be saved again: %w", err)
	}
	return string(url), nil
}

// hostOf is the part of a webhook's address that may be shown. It is empty for a path.
func hostOf(url string) string {
	request, err := target{url: url}.request(context.Background(), "")
	if err != nil {
		return ""
	}
	return request.URL.Host
}

func (to target) request(ctx context.Context, key string) (*http.Request, error) {
	webhook, err := definition.Webhook(to.connection, to.url)
	if err != nil {
		return nil, err
	}
	return webhook.Build(ctx, to.env, nil, key)
}

// marks are what a target is remembered by. A webhook stays the same recipient when an admin mends its address.
func (to target) marks() []string {
	if to.mailbox != "" {
		return []string{to.lane}
	}
	return []string{to.lane, to.recipient.String()}
}

// addressed returns a notice with this target as its recipient.
func (to target) addressed(notice models.Notice) models.Notice {
	notice.Lane, notice.Label, notice.RecipientID, notice.Connection, notice.Approver = to.lane, to.label, to.recipient, to.connection, to.approver
	return notice
}

// without leaves out the addresses that want an event.
func (a audience) without(event status.Event) audience {
	return slices.DeleteFunc(slices.Clone(a), func(to target) bool {
		return slices.ContainsFunc(a, func(other target) bool { return other.place == to.place && other.events.Has(event) })
	})
}

// approver is the audience of an approver's own notices: nobody if a list tells them of approvals already, or no mail connection is known.
func (a audience) approver(address string) audience {
	lane := mailLane(address)
	to, known := a.byMail(address)
	if !known || slices.ContainsFunc(a, func(listed target) bool {
		return listed.lane == lane && listed.events.Has(status.EventApprovalRequested)
	}) {
		return nil
	}
	return audience{to}
}

// byMail reaches an approver through the first mail connection.
func (a audience) byMail(address string) (_ target, known bool) {
	i := slices.IndexFunc(a, func(to target) bool { return to.mailbox != "" })
	if i < 0 {
		return target{}, false
	}
	to := a[i]
	to.events, to.approver = nil, true
	to.mailbox, to.label, to.lane, to.place = address, address, mailLane(address), mailLane(address)
	return to, true
}

// find says how to reach a notice's recipient now, so that mending a list or a connection also mends the notices that wait.
func (a audience) find(notice models.Notice) (_ target, listed bool) {
	if notice.Approver {
		return a.byMail(notice.Label)
	}
	i := slices.IndexFunc(a, func(to target) bool { return to.lane == notice.Lane })
	if i < 0 { // a webhook of the workspace may have been given another address
		i = slices.IndexFunc(a, func(to target) bool { return to.recipient == notice.RecipientID && to.mailbox == "" })
	}
	if i < 0 {
		return target{}, false
	}
	return a[i], true
}
