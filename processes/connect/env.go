// Package connect owns the way out of Baton: connections with their rate limits and tokens, the
// HTTP client that a worker's steps and sources share, and the building of requests from a process file.
package connect

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"syscall"
	"time"
)

const (
	// maxIdle lets a run at the highest concurrency keep all of its connections.
	maxIdle = 1000
	// idleTimeout is under the 5 s after which many servers close a connection,
	// since a changing request that meets a closing one is not sent again.
	idleTimeout  = 4 * time.Second
	maxRedirects = 10
)

// Env is what the steps and sources of one worker share.
type Env struct {
	// Now and Sleep are the clock for Retry-After, the pauses between attempts, rate limits and tokens.
	Now   func() time.Time
	Sleep func(ctx context.Context, length time.Duration) error
	// Stall is how long a source may send nothing before the attempt is given up.
	Stall time.Duration

	// FilesDir is the folder that local files must stay inside.
	FilesDir string
	// AllowCommands permits the command step.
	AllowCommands bool
	// Dialer refuses link-local addresses. Every connection to another machine is made with it.
	Dialer *net.Dialer
	// Limiter holds rate limits across workers. It is nil where there is only one.
	Limiter Limiter

	pooled, fresh *http.Client
	pools         *pools
	job           *binding
}

// NewEnv returns an Env on the system's clock.
func NewEnv() *Env {
	dialer := &net.Dialer{Timeout: 30 * time.Second, Control: guard}
	pooled := &http.Transport{
		DialContext:            dialer.DialContext,
		ForceAttemptHTTP2:      true,
		MaxIdleConns:           4 * maxIdle,
		MaxIdleConnsPerHost:    maxIdle,
		IdleConnTimeout:        idleTimeout,
		TLSHandshakeTimeout:    30 * time.Second,
		MaxResponseHeaderBytes: 1 << 20,
	}
	fresh := pooled.Clone()
	fresh.DisableKeepAlives = true
	return &Env{
		Now: time.Now, Sleep: sleep, Stall: 2 * time.Minute, Dialer: dialer, pools: &pools{open: map[poolKey]io.Closer{}}, job: &binding{},
		pooled: &http.Client{Transport: pooled, CheckRedirect: checkRedirect},
		fresh:  &http.Client{Transport: fresh, CheckRedirect: checkRedirect},
	}
}

// Close drops the idle connections.
func (e *Env) Close() {
	e.pooled.CloseIdleConnections()
	e.pools.close()
}

func sleep(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// refusal is Baton's own decision not to go on; another attempt would end the same way.
type refusal string

func (r refusal) Error() string { return string(r) }

// guard sees each address after name resolution, so no name or redirect gets
// round it. Cloud hosts hand out their credentials on the addresses it refuses.
func guard(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return fmt.Errorf("reading the address to dial: %w", err)
	}
	ip := target.Addr().Unmap().WithZone("")
	if ip.IsLinkLocalUnicast() || ip.IsLinkLocalMulticast() || ip == netip.MustParseAddr("fd00:ec2::254") {
		return refusal(ip.String() + " is a link-local or cloud metadata address, which Baton refuses")
	}
	return nil
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	first, last := via[0], via[len(via)-1]
	if len(via) > maxRedirects {
		return refusal(fmt.Sprintf("redirected more than %d times", maxRedirects))
	}
	if next.Method != last.Method && next.Response.StatusCode == http.StatusMovedPermanently {
		return refusal(fmt.Sprintf("it has moved (301) to %s://%s%s, and following that would drop the %s; use the new address",
			next.URL.Scheme, next.URL.Host, next.URL.EscapedPath(), last.Method))
	}
	next.Header.Del("Referer")
	elsewhere := func(r *http.Request) bool { return !sameOrigin(r.URL, first.URL) }
	if elsewhere(next) || slices.ContainsFunc(via, elsewhere) {
		dropCredentials(next.Header)
	}
	return nil
}

func isRefusal(err error) bool {
	var r refusal
	return errors.As(err, &r)
}
