package definition

import (
	"reflect"

	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/expression"
)

// Mention is something that an expression in a field names.
type Mention struct {
	expression.Reference
	// Field is the field's name in the file; for one such as `log: hello`, the kind's.
	Field string
	// PerRecord comes of the tag sees:"record": the field is worked out for each of the run's records, with that record's steps.
	PerRecord bool
}

// Mentions lists what the step's expressions name.
func (s *Step) Mentions() []Mention {
	return mentionsIn(reflect.ValueOf(s), Mention{Field: s.KindName})
}

// Mentions lists what the source's expressions name.
func (s Source) Mentions() []Mention {
	return mentionsIn(reflect.ValueOf(s), Mention{Field: s.KindName})
}

// MentionsOf gives the references of one field.
func MentionsOf(field string, references []expression.Reference) []Mention {
	return Mention{Field: field}.each(references)
}

func (m Mention) each(references []expression.Reference) (all []Mention) {
	for _, m.Reference = range references {
		all = append(all, m)
	}
	return all
}

func mentionsIn(config reflect.Value, at Mention) (all []Mention) {
	if config.IsZero() {
		return nil
	}
	if written, ok := reflect.TypeAssert[interface{ References() []expression.Reference }](config); ok {
		return at.each(written.References())
	}
	switch config.Kind() {
	case reflect.Pointer, reflect.Interface:
		return mentionsIn(config.Elem(), at)
	case reflect.Slice:
		for i := 0; i < config.Len() && config.Type().Elem().Kind() == reflect.Struct; i++ {
			all = append(all, mentionsIn(config.Index(i), at)...)
		}
	case reflect.Struct:
		for _, f := range fieldsOf(config.Type()) {
			within := at
			if f.key != "" {
				within = Mention{Field: f.key, PerRecord: f.tag.Get("sees") == "record"}
			}
			all = append(all, mentionsIn(config.FieldByIndex(f.index), within)...)
		}
	}
	return all
}

// Needs lists the connections that the source names.
func (s Source) Needs() []connect.Need {
	if s.Kind == nil {
		return nil
	}
	return needsOf(s.Kind)
}

// Need is the connection that a recipient names; its name is empty if there is none.
func (r Recipient) Need() connect.Need {
	if len(r.To) > 0 {
		return connect.Need{Name: r.Connection, Type: connect.SMTP}
	}
	return connect.Need{Name: r.Connection, Type: connect.HTTP}
}
