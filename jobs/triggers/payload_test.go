package triggers

import (
	"net/http"
	"strings"
	"testing"
)

const (
	asJSON  = "application/json"
	asForm  = "application/x-www-form-urlencoded"
	asParts = "multipart/form-data; boundary=b"
)

func part(disposition, content string) string {
	return "--b\r\nContent-Disposition: form-data; " + disposition + "\r\n\r\n" + content + "\r\n"
}

func TestBodiesAsSendersPostThem(t *testing.T) {
	for _, c := range []struct{ kind, body, want string }{
		{asJSON, "", ""},
		{asForm, " \r\n", ""},
		{asJSON, "null", ""},
		{asJSON, "\uFEFF{\"b\": 9007199254740993,\r\n \"a\": 1.10}", `{"b":9007199254740993,"a":1.10}`},
		{asJSON + "; charset=iso-8859-1", "{\"a\": \"M\xfcller\"}", `{"a":"Müller"}`},
		{"", `[1, 2]`, `[1,2]`},
		{"text/plain", `{"a": 1}`, `{"a":1}`},
		{asForm, ` {"a": "x=1&y=+%"}`, `{"a":"x=1&y=+%"}`},
		{asForm, "b=004210&a=M%C3%BCller+%26+Co;x=%22&empty=&bare&\n", `{"b":"004210","a":"Müller & Co;x=\"","empty":"","bare":""}`},
		{asForm + "; charset=windows-1252", "a=M%FCller&b=%80", `{"a":"Müller","b":"€"}`},
		{asForm, "a=1&a=2&b[]=3", `{"a":["1","2"],"b":["3"]}`},
		{asForm, "data%5Bemail%5D=x&data[merges][NAME]=y&0=z", `{"data":{"email":"x","merges":{"NAME":"y"}},"0":"z"}`},
		{asForm, "a[1][id]=2&a[0][id]=1&b[7]=x&c[=y", `{"a":[{"id":"1"},{"id":"2"}],"b":{"7":"x"},"c[":"y"}`},
		{asForm, "a[][id]=1&a[][n]=x&a[][id]=2&a[][n]=y&b[]=1&b[]=2", `{"a":[{"id":"1","n":"x"},{"id":"2","n":"y"}],"b":["1","2"]}`},
		{asForm, "payload=%7B%22id%22%3A+7%7D", `{"id":7}`},
		{asForm, "payload=%7B%7D&token=t", `{"payload":"{}","token":"t"}`},
		{asForm, "payload=heavy", `{"payload":"heavy"}`},
		{asParts, part(`name="a[b]"`, "x\r\ny") + part(`name="f"; filename="a.pdf"`+"\r\nContent-Type: application/pdf", "\xff\x00") + "--b--\r\n",
			`{"a":{"b":"x\r\ny"},"f":{"name":"a.pdf","type":"application/pdf","size":2,"base64":"/wA="}}`},
		{asParts, "--b--\r\n", ""},
	} {
		got, err := payloadOf(http.Header{"Content-Type": {c.kind}}, []byte(c.body))
		if string(got) != c.want || err != nil || c.want == "" && got != nil {
			t.Errorf("%q: got %s, %v; want %s", c.body, got, err, c.want)
		}
	}
}

func TestABodyThatCannotBeReadIsRefusedWithItsCause(t *testing.T) {
	for _, c := range []struct{ kind, body, cause string }{
		{asJSON, `{"a": 1`, "ends too soon"},
		{asJSON, `{} {}`, "more follows"},
		{asJSON, "a=1", "not valid JSON at byte 1"},
		{asJSON, "\"\xfc\"", "not UTF-8"},
		{asJSON, strings.Repeat("[", 20_000), "depth"},
		{asForm, `{"a": "x=1"`, "ends too soon"},
		{asForm, "hello there", "takes JSON or a form"},
		{asForm, `<order id="1"/>`, "takes JSON or a form"},
		{asForm, "a=100%", "%25"},
		{asForm, "a=M%FCller", "charset"},
		{asForm, "a=1&a[b]=2", "clashes"},
		{asForm, "a[b]=2&a=1", "clashes"},
		{asForm, "payload=%7Bid", "payload field is not valid JSON"},
		{asForm, strings.Repeat("a[]=1&", maxFields+1), "10000 fields"},
		{asParts, part(`name="a"`, "x"), "does not end"},
		{asParts, part(`name="a"`, "x") + "--b\r\nno header\r\n\r\n--b--", "reading the multipart form"},
		{asParts, part(`name="a"`, "x") + "--b\r\n", "multipart form"},
		{asParts, "not a form", "multipart form"},
		{asParts, part(`name="f"; filename="a"`, strings.Repeat("x", 8<<20)) + "--b--", "too large"},
	} {
		got, err := payloadOf(http.Header{"Content-Type": {c.kind}}, []byte(c.body))
		if err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.60q: got %.60s, %v; want %q", c.body, got, err, c.cause)
		}
	}
	if _, err := payloadOf(http.Header{"Content-Encoding": {"gzip"}}, []byte("\x1f\x8b")); err == nil || !strings.Contains(err.Error(), "uncompressed") {
		t.Errorf("a compressed body: %v", err)
	}
}
