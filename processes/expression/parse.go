package expression

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/parser/lexer"
)

const maxSourceBytes = 64 << 10

// parse returns the tree and each number literal as written, by position.
func parse(source string) (ast.Node, map[int]string, error) {
	if len(source) > maxSourceBytes {
		return nil, nil, errors.New("the expression is longer than 64 KiB")
	}
	tokens, err := lexer.Lex(file.NewSource(source))
	if err != nil {
		return nil, nil, syntaxError(source, err, nil)
	}
	masked, numbers, added := mask([]rune(source), tokens)
	tree, err := parser.Parse(string(masked))
	if err != nil {
		return nil, nil, syntaxError(source, err, added)
	}
	return tree.Node, numbers, nil
}

// mask makes what the parser is shown, and says where it added a character. The parser would round or refuse
// long numbers, so a 0 stands for each. It would take the object in map(list, {a: .b}) for a block, so that gets brackets.
func mask(source []rune, tokens []lexer.Token) (masked []rune, numbers map[int]string, added []int) {
	numbers = map[int]string{}
	var bracketed []bool // for each { that is open
	copyTo := func(end int, add ...rune) {
		masked = append(masked, source[len(masked)-len(added):end]...)
		for _, r := range add {
			added, masked = append(added, len(masked)), append(masked, r)
		}
	}
	for i, token := range tokens {
		switch {
		case token.Kind == lexer.Number:
			numbers[token.From+len(added)] = token.Value
			copy(source[token.From:token.To], []rune("0"+strings.Repeat(" ", len(token.Value))))
		case token.Is(lexer.Bracket, "{"):
			isArgument := i > 0 && (tokens[i-1].Is(lexer.Operator, ",") || tokens[i-1].Is(lexer.Bracket, "("))
			isObject := i+2 < len(tokens) && tokens[i+2].Is(lexer.Operator, ":")
			if bracketed = append(bracketed, isArgument && isObject); isArgument && isObject {
				copyTo(token.From, '(')
			}
		case token.Is(lexer.Bracket, "}") && len(bracketed) > 0:
			if bracketed[len(bracketed)-1] {
				copyTo(token.To, ')')
			}
			bracketed = bracketed[:len(bracketed)-1]
		}
	}
	copyTo(len(source))
	return masked, numbers, added
}

func syntaxError(source string, err error, added []int) error {
	reason := err.Error()
	if cause, ok := errors.AsType[*file.Error](err); ok {
		before, _ := slices.BinarySearch(added, cause.From)
		cause.From -= before
		reason = plainReason([]rune(source), cause)
	}
	return fmt.Errorf("cannot read the expression `%s`: %s", Excerpt(source, 80), Excerpt(reason, 160))
}

func plainReason(source []rune, cause *file.Error) string {
	switch message := cause.Message; {
	case message == "unexpected token EOF", message == "unexpected end of expression":
		return "it ends too soon"
	case message == `unexpected token Operator("=")`:
		return "write == to compare"
	case strings.ContainsAny(string(source), "“”„‘’") && (message == "literal not terminated" || strings.ContainsAny(message, "“”„‘’")):
		return `it has a curly quote; type a straight one, " or '`
	case message == "literal not terminated":
		return "a closing quote is missing"
	case strings.HasPrefix(message, "unexpected token") && 0 <= cause.From && cause.From < len(source):
		return fmt.Sprintf("something is wrong at character %d, where it reads %q", cause.From+1, Excerpt(string(source[cause.From:]), 20))
	default:
		return message
	}
}
