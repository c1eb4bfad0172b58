package connect

import (
	"net/http"
	"regexp"
	"strings"
)

var (
	credentialName = regexp.MustCompile(`(?i)(password|passwd|passphrase|secret|token|authorization|cookie|credentials?|signature|` +
		`(api|access|secret|private|subscription|auth|app|licen[cs]e)[-_ ]?key|(^|[-_ ])(pwd|pass|auth|sig|jwt))$`)
	credentialHeader = regexp.MustCompile(`(?i)key$|session`)
)

// IsSecretName reports whether a field, variable or parameter is named as credentials are.
func IsSecretName(name string) bool { return credentialName.MatchString(name) }

// IsSecretHeader is IsSecretName for a header, where less is needed to suspect one.
func IsSecretHeader(name string) bool {
	suspect := IsSecretName(name) || secretName.MatchString(name) || credentialHeader.MatchString(name)
	return suspect && !strings.HasSuffix(strings.ToLower(name), keyHeader)
}

// IsSecretParameter is IsSecretName for the query of an address.
func IsSecretParameter(name string) bool { return IsSecretName(name) || strings.EqualFold(name, "key") }

// SignInHeader names the header that a connection will add to a request, if it adds one.
func (e *Env) SignInHeader(connection string, request *http.Request) string {
	if l := e.job.links[connection]; l != nil && l.isHome(request) {
		return l.header
	}
	return ""
}
