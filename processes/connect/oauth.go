package connect

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
	"golang.org/x/sync/singleflight"
)

const (
	tokenTime = 30 * time.Second
	// renewEarly is the most by which a token is renewed before its time; a short-lived one, by a tenth of its life.
	renewEarly = 30 * time.Second
	// doubtTime is how long no token is asked for once the credentials were refused, or a token that replaced a
	// refused one has only been refused itself. Each record would otherwise ask, and the client might be locked out.
	doubtTime = 10 * time.Second
	// tokensKept bounds the earlier tokens that stay masked.
	tokensKept = 64
)

// tokens gets a worker's OAuth2 tokens for one connection, one at a time.
type tokens struct {
	config  *clientcredentials.Config
	current atomic.Pointer[grant]
	renewal singleflight.Group
	count   atomic.Int64
	// denial is the last refusal of the credentials, which stands until deniedUntil. Only a renewal touches them.
	denial      *Error
	deniedUntil time.Time

	mu   sync.Mutex
	kept []string
}

// grant is one token.
type grant struct {
	// header is the value for Authorization.
	header string
	// renewAt is zero when the server named no lifetime.
	renewAt time.Time
	// standsUntil is set for a token that replaced a refused one.
	standsUntil time.Time
	accepted    atomic.Bool
}

func newTokens(a Auth) *tokens {
	params := url.Values{}
	for name, value := range a.Params {
		params.Set(name, value)
	}
	return &tokens{config: &clientcredentials.Config{
		ClientID: a.ClientID, ClientSecret: a.ClientSecret, TokenURL: a.TokenURL, Scopes: a.Scopes, EndpointParams: params,
	}}
}

// Close is for Pooled; tokens hold nothing open.
func (*tokens) Close() error { return nil }

func (t *tokens) issued() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.kept)
}

func (g *grant) serves(now time.Time, refused *grant) bool {
	return g != nil && g != refused && (g.renewAt.IsZero() || now.Before(g.renewAt))
}

// worthRenewing reports whether another token may help, now that this one has been refused.
func (g *grant) worthRenewing(now time.Time) bool {
	return g.accepted.Load() || !now.Before(g.standsUntil)
}

// get returns a token other than the refused one, if there is one. All who need a new
// token share one request and its outcome, and none of them cancels it for the others.
func (t *tokens) get(ctx context.Context, e *Env, refused *grant) (*grant, error) {
	for {
		if g := t.current.Load(); g.serves(e.Now(), refused) {
			return g, nil
		}
		outcome := t.renewal.DoChan("", func() (any, error) {
			if g := t.current.Load(); g.serves(e.Now(), refused) {
				return g, nil
			}
			return t.renew(context.WithoutCancel(ctx), e, refused != nil)
		})
		select {
		case <-ctx.Done():
			return nil, t.failure(e, ctx.Err())
		case result := <-outcome:
			if result.Err != nil {
				return nil, result.Err
			}
			if g, _ := result.Val.(*grant); g != refused {
				return g, nil
			}
		}
	}
}

func (t *tokens) renew(ctx context.Context, e *Env, afterRefusal bool) (*grant, error) {
	if e.Now().Before(t.deniedUntil) {
		return nil, t.denial
	}
	// The body may hold the secret, so it follows no redirect.
	client := &http.Client{Transport: e.fresh.Transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, oauth2.HTTPClient, client), tokenTime)
	defer cancel()
	token, err := t.config.Token(ctx)
	if err != nil {
		failure := t.failure(e, err)
		if failure.Lasting {
			t.denial, t.deniedUntil = failure, e.Now().Add(doubtTime)
		}
		return nil, failure
	}
	g := &grant{header: "Bearer " + token.AccessToken}
	if !token.Expiry.IsZero() {
		life := time.Until(token.Expiry) // the library reads the system's clock
		g.renewAt = e.Now().Add(life - min(life/10, renewEarly))
	}
	if afterRefusal {
		g.standsUntil = e.Now().Add(doubtTime)
	}
	t.mu.Lock()
	t.kept = append(t.kept[max(0, len(t.kept)+1-tokensKept):], token.AccessToken)
	t.mu.Unlock()
	t.count.Add(1)
	t.current.Store(g)
	return g, nil
}

// failure has no Status, since the request that needed the token was not sent:
// a 400 from the token's server is not the fetch's own.
func (t *tokens) failure(e *Env, err error) *Error {
	address, _ := parseURL(t.config.TokenURL) // it has been checked
	request := &http.Request{Method: http.MethodPost, URL: address}
	f := e.Broken(request, err)
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		f = e.Refused("", request, refusal.Response, string(refusal.Body))
		f.Lasting = f.Status < http.StatusInternalServerError && f.Status != http.StatusTooManyRequests && f.Status != http.StatusRequestTimeout
	}
	f.Status, f.Unsent, f.message = 0, true, fmt.Sprintf("getting an OAuth2 token: %s", f.message)
	return f
}
