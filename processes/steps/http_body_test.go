package steps_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestValuesStayDataInEveryKindOfBody(t *testing.T) {
	base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprint(w, "?", r.URL.RawQuery, " ", string(body))
	})
	typed := func(kind, body string) string { return "headers: {content-type: '" + kind + "'}, body: '" + body + "'" }
	for fields, want := range map[string]string{
		typed("Application/JSON; charset=utf-8", `{"a\"": "<{{ record.note }}>", "b": {{ record.id }}, "c": {{ record.none }}, "d": {{ toJSON(record.note) }}}`): `? {"a\"": "<a\"\r\nb>", "b": 9007199254740993, "c": null, "d": "a\"\r\nb"}`,

		typed("application/json", `{"a": {{ "1, " + toJSON("b") + ": 2" }}}`): "put quotes around it",
		typed("application/json", `{{ toJSON([record.amount]) }}`):            "? [0.1]",
		typed("application/soap+xml", `<a>{{ "R&D <b>" }}</a>`):               "? <a>R&amp;D &lt;b&gt;</a>",
		typed("application/x-www-form-urlencoded", `a={{ "1&b=2" }}`):         "? a=1%26b%3D2",

		`body: 'a {{ "<&>" }}'`: "? a <&>",
		`form: "{{ record }}"`:  "? amount=0.1&id=9007199254740993&note=a%22%0D%0Ab",
		`form: "{{ [1] }}"`:     "must give names with values",
		`query: '{{ {b: [1, 2], "a&": record.amount} }}', ok: 404`: "?a%26=0.1&b=1&b=2 ",
	} {
		output, err := parseStep(t, `http: {method: POST, url: "{{ vars.base }}", `+fields+"}").Run(t.Context(), newCall(t, base))
		if got := field(output, "body"); got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s\ngot %s, %v\nwant %s", fields, got, err, want)
		}
	}
}
