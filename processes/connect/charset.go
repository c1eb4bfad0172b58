package connect

import (
	"io"
	"mime"
	"net/http"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decoder turns an answer's body into UTF-8, going by its BOM or else its stated charset.
func Decoder(header http.Header) transform.Transformer {
	if _, parameters, err := mime.ParseMediaType(header.Get("Content-Type")); err == nil {
		if charset, err := htmlindex.Get(parameters["charset"]); err == nil && charset != unicode.UTF8 {
			return unicode.BOMOverride(charset.NewDecoder())
		}
	}
	return unicode.BOMOverride(transform.Nop)
}

// Peek returns the start of a body, for an error message. A read error only makes it shorter.
func Peek(body io.Reader) string {
	var start strings.Builder
	_, _ = io.CopyN(&start, body, 16<<10)
	return start.String()
}
