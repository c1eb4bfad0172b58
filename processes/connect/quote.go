package connect

import (
	"cmp"
	"encoding/base64"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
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
	text = e.Mask().Text(text) // before the cut, which would leave part of a secret unrecognised
	for _, secret := range secrets(request) {
		text = strings.ReplaceAll(text, secret, "***")
	}
	if strings.HasPrefix(strings.TrimSpace(text), "<") {
		text = markup.ReplaceAllString(text, " ")
	}
	return expression.Excerpt(text, 300)
}

// secrets lists the request's credentials in the forms a server may echo them, longest first.
func secrets(request *http.Request) []string {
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
	for _, secret := range found {
		quoted := strconv.Quote(secret)
		found = append(found, escapeQuery(secret), quoted[1:len(quoted)-1], strings.ReplaceAll(secret, "/", `\/`))
	}
	// Masking every "1" for a cookie of that value would leave nothing readable.
	found = slices.DeleteFunc(found, func(secret string) bool { return len(secret) < 4 })
	slices.SortFunc(found, func(a, b string) int { return len(b) - len(a) })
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
