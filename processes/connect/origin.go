package connect

import (
	"cmp"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// origin is an address's scheme, host and port, spelt one way.
func origin(u *url.URL) string {
	port := "443"
	if u.Scheme == "http" {
		port = "80"
	}
	return u.Scheme + "://" + net.JoinHostPort(strings.ToLower(u.Hostname()), cmp.Or(u.Port(), port))
}

func sameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && (a.Host == b.Host || origin(a) == origin(b))
}

// isHome reports whether a request goes to the connection's own origin. A Host
// header counts too: behind a shared front end, it picks the server.
func (l *link) isHome(request *http.Request) bool {
	return l.home != nil && sameOrigin(request.URL, l.home) &&
		(request.Host == "" || sameOrigin(&url.URL{Scheme: l.home.Scheme, Host: request.Host}, l.home))
}

// harmless reports whether a header may go to another origin. Any other may be a credential.
func harmless(header string) bool {
	return slices.Contains([]string{"accept", "content-type", "user-agent", keyHeader}, strings.ToLower(header))
}

func dropCredentials(header http.Header) {
	for name := range header {
		if !harmless(name) {
			delete(header, name)
		}
	}
}

// header is the header that signs in. For OAuth2 its value is yet to come.
func (a *Auth) header() (name, value string) {
	switch a.Type {
	case "":
		return "", ""
	case Header:
		return http.CanonicalHeaderKey(a.Name), a.Value
	case Basic:
		return "Authorization", "Basic " + basicPair(a.Username, a.Password)
	default:
		return "Authorization", "Bearer " + a.Token
	}
}
