// Package sqltext reads users' SQL without a database: its tokens, its :name
// parameters, and whether it changes anything.
package sqltext

import (
	"fmt"
	"strings"

	"github.com/baton/baton/processes/expression"
)

// Dialect is a connection's driver.
type Dialect string

// The dialects.
const (
	MySQL    Dialect = "mysql"
	Postgres Dialect = "postgres"
	SQLite   Dialect = "sqlite"
)

// Kind is what sort of thing a Token is.
type Kind int

// The kinds of token.
const (
	Word       Kind = iota // a keyword, a bare name or digits
	QuotedName             // "a", `a` or [a]
	String
	Parameter   // :name
	Placeholder // the database's own: ?, $1, @a
	Symbol      // one character, :: or :=
	blank       // space or a comment
)

// Token is a stretch of a query.
type Token struct {
	Kind Kind
	// Text is as written, and Start is its offset in bytes.
	Text  string
	Start int
	// Depth counts the round brackets around it. A bracket is outside itself.
	Depth int
}

// Is reports whether the token is one of some keywords or symbols, in any letter case.
func (t Token) Is(texts ...string) bool {
	for _, text := range texts {
		if (t.Kind == Word || t.Kind == Symbol) && strings.EqualFold(t.Text, text) {
			return true
		}
	}
	return false
}

// Name returns what a Word, QuotedName or Parameter names, and "" for other tokens.
func (t Token) Name() string {
	switch t.Kind {
	case Word:
		return t.Text
	case Parameter:
		return t.Text[1:]
	case QuotedName:
		quote := t.Text[len(t.Text)-1:]
		return strings.ReplaceAll(t.Text[1:len(t.Text)-1], quote+quote, quote)
	default:
		return ""
	}
}

func (t Token) end() int { return t.Start + len(t.Text) }

// Tokens is a query without its spaces and comments.
type Tokens []Token

// At returns a token, or an empty one for an index out of range.
func (t Tokens) At(i int) Token {
	if i < 0 || i >= len(t) {
		return Token{Kind: blank}
	}
	return t[i]
}

// Tokenise splits a query where the database does. A general lexer will not do: to disagree
// about where a string or comment ends is to bind a value in the wrong place.
func Tokenise(dialect Dialect, query string) (tokens Tokens, err error) {
	depth := 0
	for at := 0; at < len(query); {
		kind, size := dialect.scan(query[at:], at > 0 && isWordByte(query[at-1]))
		if size < 0 {
			return nil, fmt.Errorf("the quote or comment that starts at %s is never closed", expression.Excerpt(query[at:], 30))
		}
		token := Token{Kind: kind, Text: query[at : at+size], Start: at, Depth: depth}
		switch at += size; {
		case kind == blank:
			continue
		case token.Is("("):
			depth++
		case token.Is(")"):
			depth--
			token.Depth--
		}
		tokens = append(tokens, token)
	}
	return tokens, nil
}

// scan measures the token that text starts with; the size is negative if it has no end.
func (d Dialect) scan(text string, afterWord bool) (kind Kind, size int) {
	if size := d.comment(text); size != 0 {
		return blank, size
	}
	switch c := text[0]; {
	case c <= ' ':
		return blank, 1
	case c == '\'', c == '"' && d == MySQL:
		return String, quoted(text, 1, d == MySQL)
	case c == '"', c == '`' && d != Postgres:
		return QuotedName, quoted(text, 1, false)
	case c == '[' && d == SQLite:
		return QuotedName, through(text, 1, "]")
	case d == Postgres && (strings.HasPrefix(text, "E'") || strings.HasPrefix(text, "e'")):
		return String, quoted(text, 2, true)
	case strings.HasPrefix(text, "::"), strings.HasPrefix(text, ":="):
		return Symbol, 2
	case c == ':' && !afterWord && wordSize(text[1:]) > 0 && !isDigit(text[1]): // not the slice a[1:n]
		return Parameter, 1 + wordSize(text[1:])
	case c == '?' && d != Postgres, d == SQLite && strings.IndexByte("$@:#", c) >= 0:
		return Placeholder, 1 + wordSize(text[1:])
	case c == '$' && d == Postgres:
		return dollar(text)
	case isWordByte(c):
		return Word, wordSize(text)
	default:
		return Symbol, 1
	}
}

// comment measures the comment that text starts with, if any.
func (d Dialect) comment(text string) int {
	dashes := strings.HasPrefix(text, "--")
	if d == MySQL {
		dashes = dashes && (len(text) == 2 || text[2] <= ' ') || text[0] == '#'
	}
	switch {
	case dashes:
		for i := range len(text) {
			if text[i] == '\n' || text[i] == '\r' && d == Postgres {
				return i
			}
		}
		return len(text)
	case !strings.HasPrefix(text, "/*"):
		return 0
	case d == MySQL && (strings.HasPrefix(text, "/*!") || strings.HasPrefix(text, "/*M!")):
		// MySQL runs what stands in these, so only the opening and its version number are passed over.
		return len(text) - len(strings.TrimLeft(text[strings.IndexByte(text, '!')+1:], "0123456789"))
	case d == Postgres:
		return nested(text)
	default:
		return through(text, 2, "*/")
	}
}

func nested(text string) int {
	depth := 0
	for i := 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			depth, i = depth+1, i+1
		case "*/":
			if depth, i = depth-1, i+1; depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

// quoted measures up to the quote that closes the one before from.
func quoted(text string, from int, backslashes bool) int {
	quote := text[from-1]
	for i := from; i < len(text); i++ {
		switch {
		case text[i] == '\\' && backslashes, text[i] == quote && i+1 < len(text) && text[i+1] == quote:
			i++
		case text[i] == quote:
			return i + 1
		}
	}
	return -1
}

// dollar measures PostgreSQL's $1 or $tag$text$tag$.
func dollar(text string) (Kind, int) {
	size := 1
	for size < len(text) && text[size] != '$' && isWordByte(text[size]) {
		size++
	}
	if !strings.HasPrefix(text[size:], "$") || isDigit(text[1]) {
		return Placeholder, size
	}
	return String, through(text, size+1, text[:size+1])
}

func through(text string, from int, end string) int {
	at := strings.Index(text[from:], end)
	if at < 0 {
		return -1
	}
	return from + at + len(end)
}

func wordSize(text string) (size int) {
	for size < len(text) && isWordByte(text[size]) {
		size++
	}
	return size
}

func isWordByte(c byte) bool {
	return c >= 0x80 || c == '_' || c == '$' || isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
