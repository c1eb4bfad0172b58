package steps

import (
	"context"

	"github.com/baton/baton/processes/expression"
)

// Log writes a message to the run's log.
type Log struct {
	pure
	silent
	Message expression.Template `field:",whole" doc:"The message"`
}

// Run hands the message to call.Log.
func (l *Log) Run(_ context.Context, call *Call) (any, error) {
	message, err := l.Message.Render(call.Scope)
	if err == nil && call.Log != nil {
		call.Log(message)
	}
	return nil, err
}
