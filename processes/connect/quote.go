package connect

import (
	"cmp"
	"encoding/base64"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/baton/baton/processes/expression"
)

var (
	secretName = regexp.MustCompile(`(?i)auth|cookie|token|secret|passw|signature|api.?key|^key$`)
	markup     = regexp.MustCompile(`(?is)<style.*?</style>|<script.*?</script>|<[^>]*>`)
)

// Quote gives a short line of what a server said, without any credential of the request that it echoes.
func (e *Env) Quote(request *http.Request, text string) string {
	text = text[:min(len(text), 64<<10)]
	if v, err := expression.Decode([]byte(text)); err == nil {
		text = cmp.Or(messageIn(v), text)
	}
	text = e.Mask().With(Credentials(request)...).Text(text) // before the cut, which would leave part of a secret unrecognised
	if strings.HasPrefix(strings.TrimSpace(text), "<") {
		text = markup.ReplaceAllString(text, " ")
	}
	return expression.Excerpt(text, 300)
}

// Credentials lists what a request's headers and query hold that looks like a credential.
func Credentials(request *http.Request) []string {
	var found []string
	for _, set := range []map[string][]string{request.Header, request.URL.Query()} {
		for name, values := range set {
			if secretName.MatchString(name) {
				found = append(found, values...)
			}
		}
	}
	if _, token, ok := strings.Cut(request.Header.Get("Authorization"), " "); ok {
		found = append(found, token)
		if pair, err := base64.StdEncoding.DecodeString(token); err == nil {
			_, password, _ := strings.Cut(string(pair), ":")
			found = append(found, string(pair), password)
		}
	}
	for _, cookie := range request.Cookies() {
		found = append(found, cookie.Value)
	}
	return found
}

// messageNames are where servers put the cause of an error, from the general to the particular.
var messageNames = []string{
	"error", "fault", "title", "message", "msg", "errormessage", "errormessages", "errordescription", "description", "reason", "detail", "details", "errors",
}

// messageIn finds the server's own words in a JSON body, or gives "".
func messageIn(v any) string {
	var parts []string
	switch v := v.(type) {
	case string:
		return strings.TrimSpace(v)
	case []any:
		for _, item := range v {
			parts = appendNew(parts, messageIn(item))
		}
		return strings.Join(parts, "; ")
	case map[string]any:
		byName := map[string]any{}
		for name, value := range v {
			byName[strings.ReplaceAll(strings.ToLower(name), "_", "")] = value
		}
		for _, name := range messageNames {
			parts = appendNew(parts, messageOrFields(byName[name]))
		}
		if field, ok := v["field"].(string); ok && len(parts) > 0 {
			parts = slices.Insert(parts, 0, field)
		}
	}
	return strings.Join(parts, ": ")
}

// messageOrFields also reads the mistakes of a form, as in {"email": ["is taken"]}.
func messageOrFields(v any) string {
	fields, isObject := v.(map[string]any)
	if message := messageIn(v); message != "" || !isObject {
		return message
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if message := messageIn(fields[name]); message != "" {
			parts = append(parts, name+": "+message)
		}
	}
	return strings.Join(parts, "; ")
}

func appendNew(parts []string, part string) []string {
	if part == "" || slices.Contains(parts, part) {
		return parts
	}
	return append(parts, part)
}
