package expression

import (
	"testing"
)

func TestTemplates(t *testing.T) {
	s := sampleScope(t)
	s.Steps = map[string]any{"note": "{{ 1 + 1 }}"}
	for source, want := range map[string]string{
		"":                                   `""`,
		"plain }} text":                      `"plain }} text"`,
		"{{ record.amount }}":                `19.90`,
		"{{record.none}}":                    `null`,
		" {{ record.amount }}":               `" 19.90"`,
		"{{ 1 }}{{ 2 }}":                     `"12"`,
		"a{{ record.none }}b{{ [1, true] }}": `"ab[1,true]"`,
		"{{ {a: {b: now()}}}}":               `{"a":{"b":"2027-01-31T12:00:00Z"}}`,
		`{{ "{{" }} {{ '}}\'' }}`:            `"{{ }}'"`,
		"is {{ steps.note }}":                `"is {{ 1 + 1 }}"`,
	} {
		template, err := ParseTemplate(source)
		if err != nil {
			t.Fatal(err)
		}
		v, err := template.Tree().Eval(s)
		if got, _ := Encode(v); err != nil || string(got) != want || !isPlain(v) {
			t.Errorf("%s gave %s, %v; want %s", source, got, err, want)
		}
	}
}

func TestBrokenTemplatesAreRefused(t *testing.T) {
	checkErrors(t, `
		a {{ record.id => lacks its closing }}
		{{ record.id } => lacks its closing }}
		{{ }} => empty
		a {{ recrod }} => did you mean "record"`,
		func(source string) error { _, err := ParseTemplate(source); return err })
}

func BenchmarkRender(b *testing.B) {
	s := sampleScope(b)
	template, _ := ParseTemplate("Invoice {{ record.id }} for {{ record.name }}")
	b.ReportAllocs()
	for b.Loop() {
		if _, err := template.Render(s); err != nil {
			b.Fatal(err)
		}
	}
}
