package expression

import (
	"strings"
	"testing"
	"unicode/utf8"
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

func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{"a {{ record.id }} b", `{{ {a: "}}"} }}`, "{{ record.lines | map(.n * 2.5) | sum() }}", "{{ record?.a[1:] ?? 1..3 }}"} {
		f.Add(seed)
	}
	s := sampleScope(f)
	f.Fuzz(func(t *testing.T, source string) {
		template, err := ParseTemplate(source)
		var text string
		if err == nil {
			text, err = template.Render(s)
		}
		if err != nil && (strings.Contains(err.Error(), "\n") || !utf8.ValidString(err.Error())) {
			t.Errorf("the error is not one line of text: %q", err)
		}
		if !strings.Contains(source, "{{") && text != source {
			t.Errorf("%q became %q", source, text)
		}
	})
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
