package expression

import (
	"errors"
	"fmt"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/parser/lexer"
)

const maxSourceBytes = 64 << 10

// parse returns the tree and each number literal as written, by position. The
// parser would round or refuse long numbers, so it is shown a 0 in their place.
func parse(source string) (ast.Node, map[int]string, error) {
	if len(source) > maxSourceBytes {
		return nil, nil, errors.New("the expression is longer than 64 KiB")
	}
	tokens, err := lexer.Lex(file.NewSource(source))
	if err != nil {
		return nil, nil, syntaxError(source, err)
	}
	masked := []rune(source)
	numbers := map[int]string{}
	for _, token := range tokens {
		if token.Kind == lexer.Number {
			numbers[token.From] = token.Value
			copy(masked[token.From:token.To], []rune("0"+strings.Repeat(" ", len(token.Value))))
		}
	}
	tree, err := parser.Parse(string(masked))
	if err != nil {
		return nil, nil, syntaxError(source, err)
	}
	return tree.Node, numbers, nil
}

func syntaxError(source string, err error) error {
	reason := err.Error()
	if cause, ok := errors.AsType[*file.Error](err); ok {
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
	case message == "literal not terminated":
		return "a closing quote is missing"
	case strings.HasPrefix(message, "unexpected token") && 0 <= cause.From && cause.From < len(source):
		return fmt.Sprintf("something is wrong at character %d, where it reads %q", cause.From+1, Excerpt(string(source[cause.From:]), 20))
	default:
		return message
	}
}
