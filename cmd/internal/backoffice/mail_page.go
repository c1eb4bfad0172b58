package backoffice

import (
	_ "embed"
	"encoding/base64"
	"html/template"
	"net/http"
	"slices"
	"strings"

	"github.com/baton/baton/cmd/internal/mailbox"
)

//go:embed mail_page.html
var mailPage string

type shownMail struct {
	*mailbox.Letter
	To string
}

// showMail lists the mail that the Site has kept, newest first.
func (s *Site) showMail(w http.ResponseWriter, _ *http.Request) {
	var mail []shownMail
	for _, message := range slices.Backward(s.Mail.Messages()) {
		letter, err := message.Read()
		if err != nil {
			letter = &mailbox.Letter{Subject: "A message that cannot be read", Text: err.Error()}
		}
		mail = append(mail, shownMail{letter, strings.Join(message.To, ", ")})
	}
	page := template.Must(template.New("mail").Funcs(template.FuncMap{"download": download}).Parse(mailPage))
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	// A message's frame inherits this, so it loads nothing from anywhere.
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'")
	_ = page.Execute(w, mail) // fails only when the caller has gone
}

func download(content []byte) template.URL {
	return template.URL("data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(content))
}
