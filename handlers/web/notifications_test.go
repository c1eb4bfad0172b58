package web_test

import (
	"testing"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/status"
)

func TestNoticesStayTextAndOfferOnlyWhatTheRoleMay(t *testing.T) {
	const markup = `"><img src=x>`
	s := start(t)
	s.publish("books", "Books")
	recipient := models.Recipient{ID: models.NewID(), Name: markup, Host: "hooks.example.com", SealedURL: []byte("sealed")}
	notice := models.Notice{
		ID: models.NewID(), Process: "books", Lane: "a", Label: markup, Status: status.NoticeFailed, Attempts: 10, Error: markup,
		MadeAt: 1, DueAt: models.Never, Content: models.Content{Subject: markup, Path: "/"},
	}
	must(0, s.Store.Write(s.Context(), func(tx *models.Tx) error {
		must(0, tx.SaveRecipient(recipient))
		return tx.AddNotices([]models.Notice{notice})
	}))
	edit, retry := "/settings/recipients/"+recipient.ID.String(), "/notices/"+notice.ID.String()+"/retry"
	for _, path := range []string{"/", "/processes/books", "/settings", "/notices", edit, edit + "/remove", retry} {
		s.get(path).is(200, "&lt;img src=x&gt;").lacks("<img", "ZgotmplZ")
	}
	s.get("/notices?status=sent").is(200, "No notices match")
	s.post("/settings/recipients/new", "type", "email", "to", "ops@example.com").is(422, "Tick at least one event", `value="ops@example.com"`, "needs a mail server")

	s.become(accounts.Editor)
	for _, path := range []string{"/settings/recipients/new", edit, edit + "/test", edit + "/remove"} {
		s.get(path).is(403, "admin role")
		s.post(path).is(403, "admin role")
	}
	s.become(accounts.Viewer)
	s.get("/").is(200, "cannot be delivered").lacks("/retry", "/drop")
	s.get("/notices").is(200, "Given up").lacks("/retry", "/settings")
	s.post(retry).is(403, "operator role")
}
