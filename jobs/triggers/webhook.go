package triggers

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/baton/baton/jobs"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
	"github.com/baton/baton/processes/expression"
)

// HookPath is where a webhook's URL leads; its token follows.
const HookPath = "/hooks/"

const (
	// storeTime is how long a sender waits for a silent store before it is told to try again.
	storeTime = 8 * time.Second
	// A refusal that repeats is put on record this often.
	refusalPause = time.Minute
	shownKey     = 200
)

// A webhook that is off does not answer 410, which makes some senders end their subscription for good.
var (
	errUnknown = fault.Errorf(fault.NotFound, "there is no webhook at this URL; it may have been renewed or deleted")
	errOff     = fault.Errorf(fault.Forbidden, "this webhook is switched off, so the event was not taken")
)

func digestOf(data []byte) []byte {
	sum := sha256.Sum256(data)
	return sum[:]
}

func (t *Triggers) issueToken(hook *models.Webhook) {
	token := []byte(rand.Text())
	hook.TokenDigest, hook.SealedToken = digestOf(token), t.Box.Seal(token)
}

// Receive takes a request to a webhook's URL, and returns its job once that is durable. A repeated key gives the job
// that it gave before. The body is read only for a webhook that is on. No error holds the token.
func (t *Triggers) Receive(ctx context.Context, token string, header http.Header, body func() ([]byte, error)) (models.Job, error) {
	d := &delivery{tokenDigest: digestOf([]byte(token)), event: models.TriggerEvent{JobID: models.NewID(), At: t.Now()}}
	if err := t.intake.find(ctx, d); err != nil {
		return models.Job{}, err
	}
	err := t.open(d, header, body)
	if err == nil {
		err = t.intake.submit(ctx, d)
	}
	if code := fault.CodeOf(err); code == fault.Invalid || code == fault.Forbidden || code == fault.Conflict {
		t.noteRefusal(ctx, d.hook, err)
	}
	return d.job, err
}

// open checks a request, and fills in the delivery from it.
func (t *Triggers) open(d *delivery, header http.Header, read func() ([]byte, error)) error {
	if !d.hook.Active {
		return errOff
	}
	body, err := read()
	if err != nil {
		return err
	}
	if err := t.verify(d.hook.Webhook, header, body); err != nil {
		return err
	}
	if d.payload, err = payloadOf(header, body); err != nil {
		return invalid("%w", err)
	}
	// Without a key, the job's own id makes the write safe to repeat.
	cause := d.event.JobID[:]
	if key := header.Get(d.hook.KeyHeader); key != "" {
		// The payload is compared, not the body: a form with files has new boundaries each time.
		cause, d.event.Name, d.event.Digest = digestOf([]byte(key)), models.Message(expression.Excerpt(key, shownKey)), digestOf(d.payload)
	}
	d.uniqueKey = append(append([]byte("hook "), d.hook.ID[:]...), cause...)
	return nil
}

func (t *Triggers) verify(hook models.Webhook, header http.Header, body []byte) error {
	if hook.SignatureHeader == "" {
		return nil
	}
	signature := header.Get(hook.SignatureHeader)
	if signature == "" {
		return fault.Errorf(fault.Forbidden, "this webhook takes only signed requests, and this one has no %s header", hook.SignatureHeader)
	}
	secret, err := t.Box.Open(hook.SealedSecret)
	if err != nil {
		return fmt.Errorf("reading a webhook's secret: %w", err)
	}
	mac := hmac.New(sha256.New, secret)
	mac.Write(body)
	if !hmac.Equal(decodeSignature(signature), mac.Sum(nil)) {
		return fault.Errorf(fault.Forbidden, "%s is not the HMAC-SHA256 of this body under the webhook's secret, in hex or base64", hook.SignatureHeader)
	}
	return nil
}

// decodeSignature tells hex from base64 by its length. What is neither comes out as no digest.
func decodeSignature(text string) (digest []byte) {
	if scheme, rest, _ := strings.Cut(text, "="); strings.EqualFold(scheme, "sha256") {
		text = rest
	}
	var err error
	switch text = strings.TrimRight(text, "="); {
	case len(text) == hex.EncodedLen(sha256.Size):
		digest, err = hex.DecodeString(text)
	case strings.ContainsAny(text, "-_"):
		digest, err = base64.RawURLEncoding.DecodeString(text)
	default:
		digest, err = base64.RawStdEncoding.DecodeString(text)
	}
	if err != nil {
		return nil
	}
	return digest
}

// noteRefusal shows on the trigger why a request was refused, since few senders tell anyone.
func (t *Triggers) noteRefusal(ctx context.Context, hook models.StoredTrigger, refusal error) {
	problem := models.Message(models.ErrorText(refusal))
	if problem == hook.Problem && t.Now() < hook.ProblemAt.Add(refusalPause) {
		return
	}
	_ = jobs.Within(ctx, storeTime, func(ctx context.Context) error { // the sender is told either way
		return t.Store.Write(ctx, func(tx *models.Tx) error {
			hook, err := tx.LockTrigger(hook.ID)
			if err != nil {
				return err
			}
			hook.Problem, hook.ProblemAt = problem, tx.Now()
			return tx.SaveTrigger(&hook)
		})
	})
}
