package steps

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/baton/baton/processes/connect/files"
	"github.com/baton/baton/processes/expression"
)

// anyFile stands in Scope.Unwritten for whatever a program or a child would have written.
const anyFile = "*"

// leaveUnwritten notes a file that a step would have made.
func leaveUnwritten(scope *expression.Scope, name string) {
	if name = path.Clean(name); !slices.Contains(scope.Unwritten, name) {
		scope.Unwritten = append(slices.Clip(scope.Unwritten), name)
	}
}

// Preview gives the message's parts that are not empty, with {path, bytes} for each attachment.
func (e *Email) Preview(_ context.Context, call *Call) (any, error) {
	var attached []any
	connection, message, err := e.compose(call, func(name string) ([]byte, error) {
		content, err := files.ReadLocal(call.Env, name, maxAttached)
		shown := map[string]any{"path": name}
		switch unwritten := call.Scope.Unwritten; {
		case slices.Contains(unwritten, path.Clean(name)):
			shown["note"], content, err = "An earlier step would have written it", nil, nil
		case errors.Is(err, fs.ErrNotExist) && slices.Contains(unwritten, anyFile):
			shown["note"], err = "It is not there, but an earlier step may write it in a real run", nil
		default:
			shown["bytes"] = decimal.NewFromInt(int64(len(content)))
		}
		attached = append(attached, shown)
		return content, err
	})
	if err != nil {
		return nil, err
	}
	sent := map[string]any{"from": connection.From, "subject": message.Subject}
	for name, text := range map[string]string{"text": message.Text, "html": message.HTML} {
		if text != "" {
			sent[name] = text
		}
	}
	for name, list := range map[string][]any{
		"to": listOf(message.To), "cc": listOf(message.Cc), "bcc": listOf(message.Bcc), "reply_to": listOf(message.ReplyTo), "attachments": attached,
	} {
		if len(list) > 0 {
			sent[name] = list
		}
	}
	return sent, message.Check(connection, call.Env.Now())
}

// listOf makes data of texts.
func listOf(texts []string) []any {
	list := make([]any, len(texts))
	for i, text := range texts {
		list[i] = text
	}
	return list
}
