package catalog

import (
	"context"
	"slices"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/definition"
)

// RecipientRow is a checked recipient as a new row.
func RecipientRow(process string, recipient definition.Recipient) models.Recipient {
	row := models.Recipient{ID: models.NewID(), Process: process, Connection: recipient.Connection, To: models.Addresses(recipient.To), URL: recipient.URL}
	for _, event := range recipient.Events {
		row.Events = append(row.Events, status.Event(event))
	}
	return row
}

// RecipientNeed is the connection that a recipient names. It is none of a run's needs, so no run fails for want of it.
func RecipientNeed(recipient models.Recipient) connect.Need {
	return definition.Recipient{Connection: recipient.Connection, To: definition.Names(recipient.To)}.Need()
}

// publishRecipients copies a version's notify into rows, so that neither a notice nor a page has to parse its file.
func publishRecipients(tx *models.Tx, version models.Version, recipients []definition.Recipient) error {
	if err := tx.DeleteRecipientsOf(version.Process); err != nil {
		return err
	}
	for _, recipient := range recipients {
		row := RecipientRow(version.Process, recipient)
		row.SavedAt, row.SavedBy = version.PublishedAt, version.PublishedBy
		if err := tx.SaveRecipient(row); err != nil {
			return err
		}
	}
	return tx.HurryNotices(models.NoticeFilter{Process: version.Process, Statuses: []status.Notice{status.NoticePending}})
}

// MissingForNotices lists the connections without which notices cannot be sent: those about one process
// or, for an empty name, about any. In UsedBy, models.Workspace stands for the workspace's recipients.
func (c *Catalog) MissingForNotices(ctx context.Context, process string) ([]Missing, error) {
	recipients, err := c.store.Read(ctx).RecipientsWithConnections()
	if err != nil {
		return nil, err
	}
	used := uses{}
	for _, recipient := range recipients {
		if process == "" || recipient.Process == process || recipient.Process == models.Workspace {
			used.add(RecipientNeed(recipient), recipient.Process)
		}
	}
	return c.missing(ctx, used)
}

// MailAndHTTP lists the connections that a recipient can be reached through, by name.
func (c *Catalog) MailAndHTTP(ctx context.Context) (found []connect.Need, err error) {
	for paging := (models.Paging{Limit: models.MaxLimit}); ; {
		rows, err := c.store.Read(ctx).Connections(paging)
		for _, row := range rows.Items {
			if kind := c.show(row, nil).Type; slices.Contains([]string{connect.SMTP, connect.HTTP}, kind) {
				found = append(found, connect.Need{Name: row.Name, Type: kind})
			}
		}
		if paging.Cursor = rows.Next; err != nil || rows.Next == "" {
			return found, err
		}
	}
}
