package engine

import (
	"maps"
	"slices"
	"strings"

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

// reveal undoes conceal, and hides from here on what was hidden then.
func (v *veil) reveal(shown, sealed []byte) (any, error) {
	if shown == nil {
		return nil, nil
	}
	masked, err := expression.Decode(shown)
	if err != nil || sealed == nil {
		return masked, err
	}
	json, err := v.of.Box.Open(sealed)
	if err != nil {
		return nil, err
	}
	if json, err = models.Unpack(json); err != nil {
		return nil, err
	}
	data, err := expression.Decode(json)
	_, credentials := v.taint.JSON(json)
	v.taint = v.taint.With(credentials...).WithValues(appendHidden(nil, masked, data)...)
	return data, err
}

// revealJSON is reveal for data that is wanted as JSON.
func (v *veil) revealJSON(shown, sealed []byte) ([]byte, error) {
	if sealed == nil {
		return shown, nil
	}
	data, err := v.reveal(shown, sealed)
	if err != nil {
		return nil, err
	}
	return expression.Encode(data)
}

// appendHidden adds the values of data that are masked in how it is shown.
func appendHidden(values []string, shown, data any) []string {
	switch shown := shown.(type) {
	case string:
		if strings.Contains(shown, connect.Masked) && shown != data {
			values = appendValues(values, data)
		}
	case []any:
		items, _ := data.([]any)
		for i := range min(len(shown), len(items)) {
			values = appendHidden(values, shown[i], items[i])
		}
	case map[string]any:
		fields, _ := data.(map[string]any)
		for name, value := range shown {
			values = appendHidden(values, value, fields[name])
		}
	}
	return values
}

// hideValues hides the values in a secret step's output from here on.
func (v *veil) hideValues(output any) { v.taint = v.taint.WithValues(appendValues(nil, output)...) }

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
