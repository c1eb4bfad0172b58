package triggers

import (
	"cmp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
)

// The defaults and limits of a trigger's settings.
const (
	DefaultKeyHeader       = "Idempotency-Key"
	DefaultSignatureHeader = "X-Hub-Signature-256"
	DefaultQuiet           = 5 * time.Second
	MaxQuiet               = 24 * time.Hour
	// MaxName is the most characters in a title or a header's name.
	MaxName   = 100
	maxSecret = 1024
	maxPath   = 1024
)

// Settings are what can be changed in a trigger. A nil field is left as it is.
type Settings struct {
	Title  *string
	Active *bool
	// KeyHeader and Signing are for a webhook. An empty KeyHeader means the default.
	KeyHeader *string
	Signing   *Signing
	// QuietSeconds is for a folder watch.
	QuietSeconds *int
}

// Signing says whether a webhook's requests must carry an HMAC. An empty Header or Secret keeps the one that there is.
type Signing struct {
	On             bool
	Header, Secret string
}

func invalid(format string, args ...any) error { return fault.Errorf(fault.Invalid, format, args...) }

func (t *Triggers) apply(s Settings, trigger *models.StoredTrigger) error {
	if s.Title != nil {
		title := strings.TrimSpace(*s.Title)
		if utf8.RuneCountInString(title) > MaxName || strings.ContainsFunc(title, unicode.IsControl) {
			return invalid("a title has up to %d characters, on one line", MaxName)
		}
		trigger.Title = title
	}
	if s.Active != nil && *s.Active != trigger.Active {
		// A watch that is switched on again starts afresh, however long it had been failing.
		trigger.Active, trigger.Problem, trigger.ProblemAt = *s.Active, "", 0
	}
	if trigger.Type == models.FolderTrigger {
		return applyToWatch(s, &trigger.Watch)
	}
	return t.applyToWebhook(s, &trigger.Webhook)
}

func applyToWatch(s Settings, watch *models.Watch) error {
	switch most := int(MaxQuiet.Seconds()); {
	case s.KeyHeader != nil || s.Signing != nil:
		return invalid("idempotency_header and hmac are for a webhook, and this is a folder watch")
	case s.QuietSeconds == nil:
	case *s.QuietSeconds < 1 || *s.QuietSeconds > most:
		return invalid("the quiet time is %d seconds; it can be from 1 to %d", *s.QuietSeconds, most)
	default:
		watch.Quiet = time.Duration(*s.QuietSeconds) * time.Second
	}
	return nil
}

func (t *Triggers) applyToWebhook(s Settings, hook *models.Webhook) (err error) {
	if s.QuietSeconds != nil {
		return invalid("quiet_seconds is for a folder watch, and this is a webhook")
	}
	if s.KeyHeader != nil {
		if hook.KeyHeader, err = headerName(*s.KeyHeader, DefaultKeyHeader); err != nil {
			return err
		}
	}
	switch signing := s.Signing; {
	case signing == nil:
	case !signing.On:
		hook.SignatureHeader, hook.SealedSecret = "", nil
	case len(signing.Secret) > maxSecret:
		return invalid("the secret is over the limit of %d bytes", maxSecret)
	case signing.Secret == "" && hook.SignatureHeader == "":
		return invalid("checking signatures needs the secret that the sender signs with")
	default:
		if signing.Secret != "" {
			hook.SealedSecret = t.Box.Seal([]byte(signing.Secret))
		}
		hook.SignatureHeader, err = headerName(signing.Header, cmp.Or(hook.SignatureHeader, DefaultSignatureHeader))
	}
	return err
}

// headerName takes a name as it is copied from a sender's manual, with its colon.
func headerName(typed, otherwise string) (string, error) {
	name := cmp.Or(strings.TrimSuffix(strings.TrimSpace(typed), ":"), otherwise)
	if len(name) > MaxName || !httpguts.ValidHeaderFieldName(name) {
		return "", invalid("%.100q is not the name of a header; give the name alone, such as %s", typed, otherwise)
	}
	return name, nil
}
