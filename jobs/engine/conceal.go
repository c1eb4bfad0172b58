package engine

import (
	"maps"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/baton/baton/models"
	"github.com/baton/baton/processes/connect"
	"github.com/baton/baton/processes/expression"
)

// maxTaint bounds how many values of one secret output are looked for in what follows it.
const maxTaint = 100

// veil keeps secrets out of what is stored to be shown. Steps always get the real values.
type veil struct {
	of *owner
	// taint hides what secret steps and credential headers have given so far.
	taint *connect.Mask
}

func (v *veil) mask() *connect.Mask { return v.of.env.Mask().And(v.taint) }

// message makes an error or log message fit to be stored.
func (v *veil) message(text string) string { return models.Message(v.mask().Text(text)) }

func (v *veil) hide(secrets ...string) { v.taint = v.taint.With(secrets...) }

// conceal returns JSON as it is to be shown and, where that differs, the real thing encrypted.
func (v *veil) conceal(json []byte, secret bool) (shown, sealed []byte, err error) {
	shown, credentials := v.mask().JSON(json)
	v.hide(credentials...)
	if secret {
		shown = []byte(`"` + connect.Masked + `"`)
	}
	if shown == nil {
		return json, nil, nil
	}
	packed, err := models.Pack(json)
	return shown, v.of.Box.Seal(packed), err
}

// reveal undoes conceal.
func (v *veil) reveal(shown, sealed []byte) (data any, err error) {
	if sealed != nil {
		if shown, err = v.of.Box.Open(sealed); err != nil {
			return nil, err
		}
		if shown, err = models.Unpack(shown); err != nil {
			return nil, err
		}
		_, credentials := v.taint.JSON(shown)
		v.hide(credentials...)
	}
	if shown == nil {
		return nil, nil
	}
	return expression.Decode(shown)
}

// hideValues hides the values in a secret step's output from here on.
func (v *veil) hideValues(output any) { v.hide(appendValues(nil, output)...) }

func appendValues(values []string, data any) []string {
	if len(values) >= maxTaint {
		return values
	}
	switch data := data.(type) {
	case string, decimal.Decimal:
		values = append(values, expression.Text(data))
	case []any:
		for _, item := range data {
			values = appendValues(values, item)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(data)) {
			// Every answer shares most of its headers; those that are credentials are hidden anyway.
			if name != "headers" {
				values = appendValues(values, data[name])
			}
		}
	}
	return values
}
