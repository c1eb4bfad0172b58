package expression

import (
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
)

func TestJSONKeepsEveryDigitAndSortsKeys(t *testing.T) {
	for input, want := range map[string]string{
		`{ "b": [1.10, -0.005, 9007199254740993, 1E2, 0.0, 1e300], "a": "<&>é" }`: `{"a":"<&>é","b":[1.10,-0.005,9007199254740993,100,0.0,1e300]}`,
		`{"a":1,"a":2,"":[],"\u0062":{}}`:                                         `{"":[],"a":2,"b":{}}`,
		`["\ud83d\ude00","\ud83d",true,null]`:                                     `["😀","�",true,null]`,
	} {
		v, err := Decode([]byte(input))
		if got, _ := Encode(v); err != nil || string(got) != want {
			t.Errorf("%s became %s, %v; want %s", input, got, err, want)
		}
	}
}

func TestBadJSONIsRefused(t *testing.T) {
	checkErrors(t, `
		{"a": => ends too soon
		[1, => ends too soon
		{"a":1} {} => more follows
		{1:2} => not valid JSON at byte 2
		[1,] => not valid JSON
		<html> => not valid JSON at byte 1
		1e999999999 => more than 400 digits
		0e-999999999 => more than 400 digits
		"`+"\xe9"+`" => not UTF-8
		`+strings.Repeat("9", 1<<20)+` => more than 400 digits
		`+strings.Repeat("[", 20000)+` => depth`,
		func(source string) error { _, err := Decode([]byte(source)); return err })
}

func TestNumbersSurviveTheStoreAndDivideBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(spread int32) decimal.Decimal {
		digits := new(big.Int).Lsh(big.NewInt(random.Int64()>>random.IntN(63)-500), random.UintN(3)*20)
		return decimal.NewFromBigInt(digits, random.Int32N(2*spread)-spread)
	}
	for range 3000 {
		a, b := draw(120), draw(20)
		json, _ := Encode(a)
		if back, err := Decode(json); err != nil || !equal(a, back) {
			t.Fatalf("%s was written as %s and read as %v, %v", a, json, back, err)
		}
		if got, err := quotient(a.Mul(b), b); !b.IsZero() && (err != nil || !got.Equal(a)) {
			t.Fatalf("%s * %s / %[2]s = %s, %v", a, b, got, err)
		}
	}
}

func TestPlainTurnsTimesIntoTextWithoutChangingItsInput(t *testing.T) {
	input := map[string]any{"at": []any{noon.In(time.FixedZone("", 3600)), 90 * time.Second}}
	want := map[string]any{"at": []any{"2027-01-31T12:00:00Z", "1m30s"}}
	if got := Plain(input); !isPlain(got) || !equal(got, want) || isPlain(input) {
		t.Errorf("got %v from %v", got, input)
	}
}

var invoice = []byte(`{"id":4711,"customer_id":12,"amount":1250.50,"currency":"EUR","email":"customer12@example.com","paid":false}`)

func BenchmarkDecode(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Decode(invoice); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkEncode(b *testing.B) {
	v, _ := Decode(invoice)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Encode(v); err != nil {
			b.Fatal(err)
		}
	}
}
