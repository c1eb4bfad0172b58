package expression

import (
	"strings"
	"testing"
	"time"
)

var noon = time.Date(2027, 1, 31, 12, 0, 0, 0, time.UTC)

func sampleScope(t testing.TB) *Scope {
	t.Helper()
	record, err := Decode([]byte(`{"id":9007199254740993,"amount":19.90,"name":"Café 12","ref":"004210","none":null,
		"due":"2027-02-01","address":{"city":"Town"},"lines":[{"k":"b","n":0.1},{"k":"a","n":0.2},{"k":"b","n":10}]}`))
	if err != nil {
		t.Fatal(err)
	}
	return &Scope{Record: record, Vars: map[string]any{"fee": number(2)}, Now: func() time.Time { return noon }}
}

func evaluate(source string, s *Scope) (any, error) {
	e, err := Compile(source)
	if err != nil {
		return nil, err
	}
	return e.Eval(s)
}

// checkValues takes lines of `expression => JSON`.
func checkValues(t *testing.T, table string) {
	t.Helper()
	s := sampleScope(t)
	for line := range strings.Lines(strings.TrimSpace(table)) {
		source, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		v, err := evaluate(source, s)
		if got, _ := Encode(v); err != nil || string(got) != want {
			t.Errorf("%s = %s, %v; want %s", source, got, err, want)
		}
	}
}

// checkErrors takes lines of `expression => part of the message`.
func checkErrors(t *testing.T, table string, run func(source string) error) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(table)) {
		source, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		if err := run(source); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: got %v, want one line with %q", source, err, want)
		}
	}
}

func evaluating(t *testing.T) func(string) error {
	return func(source string) error {
		e, err := Compile(source)
		if err != nil {
			t.Fatal(err)
		}
		_, err = e.Eval(sampleScope(t))
		return err
	}
}

func TestArithmeticIsExact(t *testing.T) {
	checkValues(t, `
		0.1 + 0.2 == 0.3 => true
		record.id + 2 => 9007199254740995
		record.id == 9007199254740992 => false
		9223372036854775807 + 1 => 9223372036854775808
		123456789012345678901234567890.000000000000000000001 - 1 => 123456789012345678901234567889.000000000000000000001
		len("é") + 1_000 + 0x10 + 1e3 + .5 => 2017.5
		record.amount => 19.90
		-record.amount => -19.90
		record.amount * vars.fee => 39.8
		100 * 1.2 => 120
		7 / 2 => 3.5
		1 / 1073741824 => 0.000000000931322574615478515625
		2 / 3 => 0.66666666666666666667
		1e30 / 1e-5 == 1e35 => true
		0 / 7 => 0
		5.5 % 2 => 1.5
		-7 % 3 => -1
		1.1 ** 2 => 1.21
		2 ^ 64 => 18446744073709551616
		2 ** -2 => 0.25
		9 ** 0.5 => 3
		round(1000 * (1 + 0.05 / 12) ** 360, 2) => 4467.74
		1 < 2 < 3 => true
		[round(1.005, 2), round(2.5), round(-2.5), round(1250, -2), round(1, 999999999), round(1, -999999999)] => [1.01,3,-3,1300,1,0]
		[floor(-1.5), ceil(1.01), int(-1.9), int(" 42.7"), float("0.10"), abs(-0.3), number(record.ref)] => [-2,2,-1,42,0.10,0.3,4210]
		string(record.id) => "9007199254740993"`)
}

func TestListsAndObjectsCompareNumbersByValue(t *testing.T) {
	checkValues(t, `
		[1.0, {a: 2}] == [1, {a: 2.00}] => true
		[5 == "5", nil == null, [1] != [1, 2], {a: nil} == {b: nil}, [1] == {}] => [false,true,true,false,false]
		[1.50 in [1.5], [1] in [[1.0]], 4 not in 1..3, "city" in record.address] => [true,true,true,true]
		sum(record.lines, .n) => 10.3
		[sum([]), sum([0.1, 0.2]), max(1, [10, 9]), min([2, 10]), mean([1, 2]), median([3, 10, 2]), median(1, 2)] => [0,0.3,10,2,1.5,3,1.5]
		[sort([10, 9, 9.5]), sort(["a", "b"], "desc")] => [[9,9.5,10],["b","a"]]
		sortBy(record.lines, .k, "desc") | map(.n) => [0.1,10,0.2]
		uniq([1, 1.0, "1", [10], [1e1], 0, 0.0]) => [1,"1",[10],0]
		groupBy([1, 1.0, 2], #) => {"1":[1,1.0],"2":[2]}
		groupBy([1, 2, 3], # % 2)[1] => [1,3]
		[record.lines[-1].n, record.lines[1.0].k, (1..5)[1:-1], record.name[:4], [1][5:], 3..1] => [10,"a",[2,3,4],"Café",[],[]]
		{12: 1, "a": 2, (1 + 2): 3} => {"12":1,"3":3,"a":2}
		fromJSON(toJSON(record)).id => 9007199254740993`)
}

func TestFunctions(t *testing.T) {
	checkValues(t, `
		[all([], false), any(1..3, # > 2), none(1..3, # > 2), one(1..3, # > 2), count([true, false])] => [true,true,false,true,1]
		[find(1..5, # > 2), findLast(1..5, # < 3), find([], true), findIndex(1..5, # == 2), findLastIndex(1..5, # > 9)] => [3,2,null,1,-1]
		map(1..2, let outer = #; map(1..2, outer * 10 + # + #index)) => [[11,13],[21,23]]
		map(1..2, {n: # * 1.5, to: map([7], {"m": # + 10})}) | map({a: .n, b: .to[0].m, c: 3}) => [{"a":1.5,"b":17,"c":3},{"a":3,"b":17,"c":3}]
		[map([1], {# + 1}), map([1], {# > 0 ? 2 : 3}), merge({a: 1}, {b: 2}).b] => [[2],[2],2]
		map(1..2, sum(1..3) + #) => [7,8]
		[reduce(1..4, #acc * #), reduce([], #acc + #, 5), filter(1..4, # % 2 == 0)] => [24,5,[2,4]]
		[upper(record.name), lower("AB"), trim(" a "), trim("-a-", "-"), trimPrefix("ab", "a"), trimSuffix("ab", "b")] => ["CAFÉ 12","ab","a","a","b","a"]
		[split("a,b,c", ","), split("a,b,c", ",", 2), splitAfter("a,b", ","), join([1, "a"], "-")] => [["a","b","c"],["a","b,c"],["a,","b"],"1-a"]
		[replace("aa", "a", "b"), repeat("ab", 2), indexOf(record.name, "1"), lastIndexOf("a", "b"), len(record.name)] => ["bb","abab",5,-1,7]
		[record.name contains "f", "ab" startsWith "a", "ab" endsWith "a", record.ref matches "^0+", "a" matches lower("B")] => [true,true,false,true,false]
		[hasPrefix("ab", "a"), hasSuffix("ab", "a"), fromBase64(toBase64("é"))] => [true,false,"é"]
		[first([]), last([1, 2]), get(record, "nope"), take(1..5, 2), reverse(1..2), flatten([1, [[2]]]), concat([1], [2])] => [null,2,null,[1,2],[2,1],[1,2],[1,2]]
		[keys({b: 1, a: 2}), values({b: 1, a: 2}), fromPairs(toPairs({a: 1})), merge({a: 1}, {a: 2, b: 3})] => [["a","b"],[2,1],{"a":1},{"a":2,"b":3}]
		map([1, 1.5, "", nil, [], {}, true, now()], type(#)) => ["int","float","string","nil","array","map","bool","time"]
		[true ? 1 : 1 / 0, false && 1 / 0 > 0, true or 1 / 0 > 0, not true] => [1,false,true,false]
		if 1 > 2 { "a" } else { "b" } => "b"`)
}

func TestTimeArithmetic(t *testing.T) {
	checkValues(t, `
		date(record.due) + duration("7d") => "2027-02-08T00:00:00Z"
		record.due - duration("1d12h") => "2027-01-30T12:00:00Z"
		[date(record.due) - now(), duration("90m") * 2, duration("1w") / 2, -duration("1.5s")] => ["12h","3h","3d12h","-1.5s"]
		(now() - "2027-01-01") / duration("1d") => 30.5
		[record.due > now(), now() == "2027-01-31T13:00:00+01:00", duration("1h") < "2h"] => [true,true,true]
		date("31.01.2027", "02.01.2006") => "2027-01-31T00:00:00Z"
		date("2027-07-01 09:00", "", "Europe/Berlin") => "2027-07-01T07:00:00Z"`)
}

func TestOnlyQuestionMarksAllowAMissingField(t *testing.T) {
	checkValues(t, `
		[record?.nope, record.nope?.a, record.none?.a.b, record?.nope.a[0], record.lines?.[7], record.none?.[1:]] => [null,null,null,null,null,null]
		[record.nope ?? 1, record.nope.a.b ?? 2, record.a ?? record.b ?? 3, record.lines[9].n ?? 4, record.ref ?? 5] => [1,2,3,4,"004210"]
		[record.none, steps.a.body ?? false] => [null,false]`)
	checkErrors(t, `
		record.amout => record has no field "amout" (it has address, amount, due, id, lines, name, none, ref); did you mean "amount"?
		record.address.zip => record.address has no field "zip" (it has city)
		record.nope.a?.b => no field "nope"
		record?.address.zip => no field "zip"
		record.a ?? record.b => no field "b"
		upper(record.nope) ?? "" => no field "nope"
		record.lines[record.nope] ?? 1 => no field "nope"
		record.none.a => record.none is empty (nil), so it has no field "a"
		record.lines[3] => record.lines has no item 3
		record.lines.n => record.lines is a list
		map(record.lines, .x) => the item has no field "x" (it has k, n)
		steps.lookup => step "lookup" has no output here (no step has any)`, evaluating(t))
}

func TestWrongValuesAreErrors(t *testing.T) {
	checkErrors(t, `
		1 / 0 => 1 / 0: division by zero
		1 % 0.0 => division by zero
		0 ** -1 => division by zero
		duration("1h") / 0 => division by zero
		(-1) ** 0.5 => not a number
		record.ref > 5 => cannot compare the text "004210" and the number 5; number(…)
		record.ref + 1 => cannot add
		2 * record.ref => cannot multiply
		record.none < 1 => an empty value (nil)
		-record.ref => needs a number
		sum([1, "2"]) => needs a number, not the text "2"
		max(1, "2") => cannot compare
		sort([1, "2", 3]) => cannot compare
		sort([1], "down") => "asc" or "desc"
		max([]) => the list is empty
		number("1,5") => not a number
		number(".-5") => not a number
		1 && true => needs true or false, not the number 1
		1 in "1" => a list or an object
		filter(record, true) => filter(): needs a list, not an object
		upper(1) => upper(): needs text
		date("2027-02-30") => not a date or time
		date("2027-02-03 10:00") => has no time zone
		date("2027-02-03", "", record.name) => a time zone
		date("9999-12-31") + duration("2d") => outside the years
		now() - date("0001-01-01") => 292 years
		duration("999999d") => 292 years`, evaluating(t))
}

func TestWorkIsBounded(t *testing.T) {
	checkErrors(t, `
		1..999999999 => a range holds at most
		1..1e30 => a smaller number
		9 ** 999999999 => more than 400 digits
		reduce(1..99, #acc * #acc, 9) => more than 400 digits
		number("1e999999999") => more than 400 digits
		fromJSON("[1e-999999999]") => more than 400 digits
		repeat("ab", 2000000000) => too much
		let s = repeat("a", 100000); replace(s, "a", s) => too much
		join(1..10000, repeat("a", 100000)) => too much
		reduce(1..99, #acc + #acc, "a") => too much
		reduce(1..99, [#acc, #acc], 1) => too much
		let l = 1..2000; all(l, all(l, all(l, true))) => too much`, evaluating(t))
}

func TestMistakesAreRefusedBeforeAnyRecord(t *testing.T) {
	checkErrors(t, `
		recrod.id => unknown name "recrod"; did you mean "record"?
		amount > 5 => start from record
		$env => unknown name
		rond(1) => unknown function "rond"; did you mean "round"?
		round() => round() takes 1 to 2 values, not 0
		record.amount.String() => no methods
		now().Year() => no methods
		map([], #acc) => unknown name "#acc"
		1e999999999 => more than 400 digits
		record.a = 1 => write == to compare
		record.a + => ends too soon
		1 25 => at character 3, where it reads "25"
		map([], {a: 1}) 25 => at character 17, where it reads "25"
		record.a == “paid” => a curly quote
		record.a == "paid” => a curly quote
		"a => closing quote
		"a" matches "(" => bad pattern
		{{ record.id }} => leave out the {{ }}
		`+strings.Repeat("(", 40)+"true"+strings.Repeat(" ?: true)", 40)+" => more than 10000 parts",
		func(source string) error { _, err := Compile(source); return err })
}

func TestConditionMustBeTrueOrFalse(t *testing.T) {
	checkErrors(t, "record.none => needs true or false\nrecord.ref => needs true or false", func(source string) error {
		e, _ := Compile(source)
		_, err := e.Bool(sampleScope(t))
		return err
	})
}

func TestWhen(t *testing.T) {
	for v, want := range map[any]time.Time{
		nil: {}, "": {}, " ": {},
		noon:                          noon,
		time.Hour:                     noon.Add(time.Hour),
		"7d":                          noon.AddDate(0, 0, 7),
		"-15m":                        noon.Add(-15 * time.Minute),
		"2027-01-31":                  noon.Add(-12 * time.Hour),
		"2027-01-31T13:00:00.5+01:00": noon.Add(500 * time.Millisecond),
	} {
		if got, err := When(v, noon); err != nil || !got.Equal(want) {
			t.Errorf("When(%v) = %v, %v; want %v", v, got, err, want)
		}
	}
	for v, want := range map[any]string{"soonish": "a duration (15m, 7d)", "2027-01-31 09:00": "no time zone", number(5): "the number 5", true: "not true"} {
		if _, err := When(v, noon); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("When(%v): got %v, want %q", v, err, want)
		}
	}
}

func BenchmarkEval(b *testing.B) {
	s := sampleScope(b)
	e, _ := Compile("record.amount * 1.2")
	b.ReportAllocs()
	for b.Loop() {
		if _, err := e.Eval(s); err != nil {
			b.Fatal(err)
		}
	}
}
