package sqldb

import (
	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/expression"
)

// Values works out the parameters, and finds what is wrong with them without a database.
func (q *Query) Values(env *connect.Env, scope *expression.Scope) (map[string]any, error) {
	_, statement, err := q.resolve(env)
	if err != nil {
		return nil, err
	}
	values, err := q.Params.Eval(scope)
	if err != nil {
		return nil, err
	}
	_, err = statement.Bind(values, func(int, any) (string, error) { return "", nil })
	return values, err
}
