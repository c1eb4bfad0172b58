package report

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/definition"
	"github.com/baton/baton/processes/expression"
)

// mask hides the credentials that have been typed into a file. An expression that only fetches one stays.
func mask(file definition.Written) definition.Written {
	m := masker{variables: map[string]bool{}}
	for i := range file.Parts {
		m.field(&file.Parts[i], "")
	}
	variables := file.Get("variables").Parts
	for i := range variables {
		if m.variables[strings.ToLower(variables[i].Name)] {
			m.hide(&variables[i])
		}
	}
	for _, recipient := range file.Get("notify").Parts {
		for i, field := range recipient.Parts {
			if field.Name == "url" { // A webhook's path is its credential.
				recipient.Parts[i].Text = site.FindString(field.Text) + connect.Masked
			}
		}
	}
	return file
}

// masker collects the variables that credentials are made from.
type masker struct{ variables map[string]bool }

func (m masker) field(w *definition.Written, within string) {
	ownName := w.Doc == "" && !w.Kind
	switch {
	case ownName && (connect.IsSecretName(w.Name) || within == "query" && connect.IsSecretParameter(w.Name)),
		within == "headers" && (connect.IsSecretHeader(w.Name) || isToken(w.Text)):
		m.hide(w)
		return
	case w.Single:
		w.Text = m.text(w.Text)
	}
	for i := range w.Parts {
		m.field(&w.Parts[i], w.Name)
		if flag := w.Parts[max(i-1, 0)].Text; w.List && i > 0 && strings.HasPrefix(flag, "-") && (connect.IsSecretName(flag) || flag == "-u" || flag == "--user") {
			m.hide(&w.Parts[i])
		}
	}
}

func (m masker) hide(w *definition.Written) {
	for i := range w.Parts {
		m.hide(&w.Parts[i])
	}
	if w.Single && w.Text != "true" && w.Text != "false" {
		w.Text = m.secret(w.Text)
	}
}

var (
	scheme = regexp.MustCompile(`(?i)^((bearer|basic|token) +)?`)
	// quoted is text in an expression; that after a [ is a name.
	quoted = regexp.MustCompile("\\[?(\"(\\\\.|[^\"\\\\])*\"|'(\\\\.|[^'\\\\])*'|`[^`]*`)")
)

// secret hides all that is written out in a credential.
func (m masker) secret(text string) string {
	template, err := expression.ParseTemplate(text)
	if err != nil {
		return connect.Masked
	}
	for _, r := range template.References() {
		if r.Root == "vars" {
			m.variables[strings.ToLower(r.Name)] = true
		}
	}
	var out strings.Builder
	for _, part := range template.Parts() {
		if part.Expr.IsZero() {
			out.WriteString(hideLiteral(part.Text))
			continue
		}
		out.WriteString("{{ " + quoted.ReplaceAllStringFunc(part.Expr.String(), func(text string) string {
			if text[0] == '[' {
				return text
			}
			return text[:1] + hideLiteral(text[1:len(text)-1]) + text[:1]
		}) + " }}")
	}
	return out.String()
}

func hideLiteral(text string) string {
	start := scheme.FindString(text)
	if strings.Trim(text[len(start):], " :;=") == "" {
		return text
	}
	return start + connect.Masked
}

// value matches a stretch of text without certain characters, and any {{ }} in it.
func value(without string) string { return `((?:\{\{.*?\}\}|[^` + without + `])+)` }

// hiding is a way of writing a credential within a longer text. Its pattern has two groups: a name, and the value.
type hiding struct {
	pattern *regexp.Regexp
	secret  func(name string) bool
}

var (
	site    = regexp.MustCompile(`^(?i:https?://[^/?#]*/?)`)
	hook    = regexp.MustCompile(`(?i)https?://\S*(hook|/bot)\S*`)
	segment = regexp.MustCompile(`[\w:-]{20,}`)
	hidings = []hiding{
		{regexp.MustCompile(`(://[^/?#@\s:]*):` + value(`/?#\s`) + `@`), func(string) bool { return true }},
		{regexp.MustCompile(`(://)` + value(`/?#\s:`) + `@`), func(string) bool { return true }},
		{regexp.MustCompile(`[?&]([\w.-]+)=` + value(`&#\s"'<`)), connect.IsSecretParameter},
		{regexp.MustCompile(`(?:^|[\s;])([\w-]+)=` + `((?:\{\{.*?\}\}|[^&;\s=:])(?:\{\{.*?\}\}|[^&;\s])*)`), connect.IsSecretName},
		{regexp.MustCompile(`"([\w-]+)"\s*:\s*"((?:\{\{.*?\}\}|\\.|[^"\\])+)"`), connect.IsSecretName},
		{regexp.MustCompile(`<(?:\w+:)?(\w+)(?: [^<>]*)?>` + value(`<`)), connect.IsSecretName},
		{regexp.MustCompile(`^([\w-]+): *(.+)$`), connect.IsSecretName},
	}
)

// text hides the credentials within an address, a body or an argument.
func (m masker) text(text string) string {
	for _, h := range hidings {
		var out strings.Builder
		done := 0
		for _, at := range h.pattern.FindAllStringSubmatchIndex(text, -1) {
			if h.secret(text[at[2]:at[3]]) {
				out.WriteString(text[done:at[4]] + m.secret(text[at[4]:at[5]]))
				done = at[5]
			}
		}
		text = out.String() + text[done:]
	}
	return hook.ReplaceAllStringFunc(text, func(address string) string {
		start := site.FindString(address)
		return start + segment.ReplaceAllStringFunc(address[len(start):], func(part string) string {
			if isToken(part) {
				return connect.Masked
			}
			return part
		})
	})
}

func maskText(text string) string { return masker{variables: map[string]bool{}}.text(text) }

// isToken reports whether text is one long word of letters and digits, as keys are.
func isToken(text string) bool {
	return len(text) >= 20 && !strings.ContainsAny(text, " /{") && strings.ContainsFunc(text, unicode.IsDigit) && strings.ContainsFunc(text, unicode.IsLetter)
}
