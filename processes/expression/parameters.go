package expression

import lru "github.com/hashicorp/golang-lru/v2"

// parameter turns an argument into what its function works with, or says why it cannot.
type parameter func(any) (any, error)

func param[T any](convert func(any) (T, error)) parameter {
	return func(v any) (any, error) { return convert(v) }
}

// taking makes a function whose arguments pass through its parameters. Those past least may be left out.
func taking(least int, run func(*Scope, []any) (any, error), parameters ...parameter) function {
	return function{least: least, most: len(parameters), parameters: parameters, run: func(s *Scope, args []any) (_ any, err error) {
		for i := range args {
			if args[i], err = parameters[i](args[i]); err != nil {
				return nil, err
			}
		}
		return run(s, args)
	}}
}

// arg gives what a parameter made, or zero for an argument that was left out.
func arg[T any](args []any, i int) (v T) {
	if i < len(args) {
		v, _ = args[i].(T)
	}
	return v
}

// named is a parameter for text that is slow to look up and the same for most records, such as a zone's name.
func named[T any](wanted string, load func(string) (T, error)) parameter {
	recent, _ := lru.New[string, any](256) // Only a size below 1 fails.
	return func(v any) (any, error) {
		name, ok := v.(string)
		if !ok || len(name) > 200 {
			return nil, needs(wanted, v)
		}
		if loaded, ok := recent.Get(name); ok {
			return loaded, nil
		}
		loaded, err := load(name)
		if err == nil {
			recent.Add(name, loaded)
		}
		return loaded, err
	}
}
