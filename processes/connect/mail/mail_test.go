package mail

import (
	"strings"
	"testing"

	"github.com/baton/baton/processes/connect"
)

func TestCheckNamesTheMistake(t *testing.T) {
	for want, change := range map[string]func(*connect.Connection){
		"no scheme or port":        func(c *connect.Connection) { c.Host = "smtp.example.com:587" },
		"starttls, implicit or":    func(c *connect.Connection) { c.TLS = "ssl" },
		"tls must be implicit":     func(c *connect.Connection) { c.Port = 465 },
		"needs a username":         func(c *connect.Connection) { c.Password = "plum" },
		"from must be one address": func(c *connect.Connection) { c.From = "Accounts" },
	} {
		c := &connect.Connection{Host: "smtp.example.com", From: "Accounts <accounts@example.com>"}
		if err := Check(c); err != nil || address(c) != "smtp.example.com:587" {
			t.Fatalf("got %s, %v", address(c), err)
		}
		change(c)
		if err := Check(c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
