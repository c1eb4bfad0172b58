package expression

import (
	"strings"
	"testing"
	"time"
)

func compiling(source string) error {
	_, err := Compile(source)
	return err
}

func TestFormatDate(t *testing.T) {
	checkValues(t, `
		[formatDate(record.due, "DD/MM/YYYY"), formatDate(record.due, "d.M.yy"), formatDate(record.due, "dddd, Do MMMM YYYY")] => ["01/02/2027","1.2.27","Monday, 1st February 2027"]
		formatDate(record.due, "YYYY-MM-DD HH:mm Z", "America/New_York") => "2027-02-01 00:00 -05:00"
		formatDate(now(), "ddd D MMM [at] h:mm a z", "Pacific/Auckland") => "Mon 1 Feb at 1:00 am NZDT"
		formatDate("2027-07-01T09:05:07.25+02:00", "H:mm:ss.SSS ZZ") => "9:05:07.250 +0200"
		formatDate("2027-07-01 09:00:00", "DD.MM. HH:mm") => "01.07. 09:00"
		[formatDate(now(), "yyyy-MM-dd'T'HH:mm:ssZ"), formatDate(now(), "YYYYMMDDTHHmmss_1 [Mon] 2006年")] => ["2027-01-31T12:00:00Z","20270131T120000_1 Mon 2006年"]
		[year(now()), month(now()), day(now()), weekday(now()), hour(now(), "Asia/Tokyo"), weekday(record.due, "America/Lima")] => [2027,1,31,7,21,1]
		[today(), today("Pacific/Auckland"), dateOf("2027-01-31T23:30:00Z", "Europe/Paris")] => ["2027-01-31","2027-02-01","2027-02-01"]`)
}

func TestParseDate(t *testing.T) {
	checkValues(t, `
		[parseDate("03/04/2027", "DD/MM/YYYY"), parseDate(" 3/4/27 ", "MM/DD/YY"), parseDate(20270131, "YYYYMMDD")] => ["2027-04-03","2027-03-04","2027-01-31"]
		[parseDate("31-JAN-2027", "DD-MMM-YYYY"), parseDate("Monday,  1st february 2027", "dddd, Do MMMM YYYY"), parseDate("02/2027", "MM/YYYY")] => ["2027-01-31","2027-02-01","2027-02-01"]
		parseDate("1.7.2027 9:00", "DD.MM.YYYY HH:mm") => "2027-07-01T09:00:00"
		parseDate("1.7.2027 9:00", "DD.MM.YYYY HH:mm", "Europe/Berlin") => "2027-07-01T07:00:00Z"
		parseDate("7/1/2027 12:30:01.500\u202fam -04:00", "M/D/YYYY h:mm:ss.SSS A Z") => "2027-07-01T04:30:01.5Z"
		[date("31/01/2027", "DD/MM/YYYY"), date("31/01/2027", "DD/MM/YYYY", "Asia/Tokyo")] => ["2027-01-31T00:00:00Z","2027-01-30T15:00:00Z"]`)
	checkErrors(t, `
		parseDate("2027-01-31", "DD/MM/YYYY") => "2027-01-31" does not fit the pattern "DD/MM/YYYY"
		parseDate("31/01/27", "DD/MM/YYYY") => does not fit
		parseDate("2027111", "YYYYMMDD") => does not fit
		parseDate("29/02/2027", "DD/MM/YYYY") => does not exist
		parseDate("01/31/2027", "DD/MM/YYYY") => does not exist
		parseDate("Tue 01/02/2027", "ddd DD/MM/YYYY") => does not exist
		parseDate("31/01", "DD/MM") => needs a year and a month
		parseDate("2027-01 CST", "YYYY-MM z") => cannot be read
		parseDate(nil, "DD/MM/YYYY") => needs text, not an empty value`, evaluating(t))
}

func TestAddingKeepsToTheCalendar(t *testing.T) {
	checkValues(t, `
		map([1, 13, -2, 2, 0], addMonths("2027-01-31", #)) => ["2027-02-28","2028-02-29","2026-11-30","2027-03-31","2027-01-31"]
		[addYears("2028-02-29", 1), addWeeks(record.due, -1), addDays(record.due, "30"), addDays(record.due, 1, "America/Lima")] => ["2029-02-28","2027-01-25","2027-03-03","2027-02-02"]
		[addMonths(now(), 1), addDays("2027-01-31 09:00", 1)] => ["2027-02-28T12:00:00Z","2027-02-01T09:00:00"]
		addMonths("2027-03-01T00:30:00+01:00", 1) => "2027-03-31T23:30:00Z"
		[daysBetween("2027-01-01", now()), daysBetween(record.due, "2027-01-31T23:59:00Z"), daysBetween("0001-01-01", "9999-12-31")] => [30,-1,3652058]
		daysBetween(record.due, "2027-01-31T23:59:00Z", "Europe/Paris") => 0`)
}

func TestClockChanges(t *testing.T) {
	checkValues(t, `
		addDays("2027-03-27T08:00:00Z", 1, "Europe/Berlin") => "2027-03-28T07:00:00Z"
		addDays(date("2027-10-30 09:00", "", "Europe/Berlin"), 1) - date("2027-10-30T07:00:00Z") => "1d1h"
		[addDays("2027-03-13 02:30", 1, "America/New_York"), addDays("2027-03-27 02:30", 1, "Europe/Berlin")] => ["2027-03-14T07:30:00Z","2027-03-28T01:30:00Z"]
		[date("2027-11-07 01:30", "", "America/New_York"), date("2027-10-31 02:30", "", "Europe/Berlin")] => ["2027-11-07T05:30:00Z","2027-10-31T00:30:00Z"]
		addDays("2027-10-31T01:30:00Z", 0, "Europe/Berlin") => "2027-10-31T01:30:00Z"
		[startOfDay("2018-11-04", "America/Sao_Paulo"), endOfDay("2018-11-03", "America/Sao_Paulo")] => ["2018-11-04T03:00:00Z","2018-11-04T02:59:59.999Z"]
		endOfDay("2019-02-16", "America/Sao_Paulo") => "2019-02-17T02:59:59.999Z"
		daysBetween("2027-03-27T23:00:00Z", "2027-03-28T22:00:00Z", "Europe/Berlin") => 1`)
}

func TestAnOffsetIsNeverTakenForTheHostsZone(t *testing.T) {
	host := time.Local
	t.Cleanup(func() { time.Local = host })
	time.Local, _ = time.LoadLocation("Europe/Berlin")
	checkValues(t, `addDays("2027-03-27T09:00:00+01:00", 1) => "2027-03-28T08:00:00Z"`)
}

func TestStartsAndEnds(t *testing.T) {
	checkValues(t, `
		[startOfDay(now()), endOfDay(record.due), startOfDay(now(), "Pacific/Auckland")] => ["2027-01-31T00:00:00Z","2027-02-01T23:59:59.999Z","2027-01-31T11:00:00Z"]
		[startOfWeek(today()), endOfWeek(today()), startOfWeek(record.due), endOfWeek(now())] => ["2027-01-25","2027-01-31","2027-02-01","2027-01-31T23:59:59.999Z"]
		[startOfMonth("2028-02-10"), endOfMonth("2028-02-10"), endOfMonth(record.due, "Europe/Berlin")] => ["2028-02-01","2028-02-29","2027-02-28T22:59:59.999Z"]
		[startOfQuarter("2027-05-31"), endOfQuarter("2027-05-31"), startOfYear("2027-12-31"), endOfYear("2027-01-01 09:00")] => ["2027-04-01","2027-06-30","2027-01-01","2027-12-31T23:59:59.999"]`)
}

func TestUnixTime(t *testing.T) {
	checkValues(t, `
		[toUnix("1970-01-02"), toUnix("1970-01-02", "Europe/Paris"), toUnix("1969-12-31T23:59:59.5Z"), toUnixMillis("2001-09-09T01:46:40.123Z")] => [86400,82800,-1,1000000000123]
		[fromUnix(1e9), fromUnix("1000000000.25"), fromUnix(-0.5), fromUnixMillis(1000000000123)] => ["2001-09-09T01:46:40Z","2001-09-09T01:46:40.25Z","1969-12-31T23:59:59.5Z","2001-09-09T01:46:40.123Z"]`)
}

func TestDatesWrittenAsTextCompareAsTimes(t *testing.T) {
	checkValues(t, `
		[record.due > today(), record.due == "2027-02-01T00:00:00Z", today() < now(), record.due - today()] => [true,true,true,"1d"]
		["2027-01-31T09:00:00+01:00" < "2027-01-31T08:30:00Z", "2027-01-31T09:00:00.5Z" > "2027-01-31T09:00:00Z"] => [true,true]
		["2027-01-31 10:00" > "2027-01-31T09:00:00", "2027-01-31 10:00" > today(), "2027-01-31 12:00" == now()] => [true,true,false]
		max("2027-01-31T09:00:00+01:00", "2027-01-31T08:30:00Z") => "2027-01-31T08:30:00Z"
		["1234-56-78" < "1234-56-79", "1234-56-78" == "1234-56-78", now() == "soon", now() > "Sat, 30 Jan 2027 09:00:00 GMT"] => [true,true,false,true]`)
}

func TestWorkingDays(t *testing.T) {
	checkValues(t, `
		[isWorkingDay(today()), isWorkingDay("2027-07-05"), isWorkingDay("2027-07-05", "us"), isWorkingDay(now(), "weekdays", "Pacific/Auckland")] => [false,true,false,true]
		[addWorkingDays("2027-12-24", 1, "GB"), addWorkingDays("2027-03-30", -1, "de"), addWorkingDays(today(), 1), addWorkingDays(today(), 0)] => ["2027-12-29","2027-03-25","2027-02-01","2027-01-31"]
		addWorkingDays("2027-03-25T08:00:00Z", 1, "de", "Europe/Berlin") => "2027-03-30T07:00:00Z"
		[workingDaysBetween("2026-12-31", "2027-12-31", "us"), workingDaysBetween(record.due, "2027-01-25"), workingDaysBetween(now(), today())] => [249,-5,0]`)
}

func TestWrongDatesAreErrors(t *testing.T) {
	checkErrors(t, `
		addDays(record.name, 1) => addDays(): "Café 12" is not a date or time
		addDays(record.none, 1) => needs a date or time, not an empty value
		addDays(now(), 1.5) => needs a whole number
		addDays(now(), 1, record.none) => needs a time zone
		addYears(now(), 2000000000) => outside the years
		addDays(today(), -2000000000) => outside the years
		year(1800000000) => fromUnix() reads Unix time
		fromUnix(1800000000000) => fromUnixMillis() reads milliseconds
		fromUnixMillis(1e300) => outside the years
		toUnix("2027-01-31 09:00") => has no time zone
		formatDate("2027-01-31 09:00", "HH:mm Z") => has no time zone
		"2027-01-31 09:00" < "2027-01-31T10:00:00Z" => has no time zone
		now() - "2027-01-31 09:00" => has no time zone
		"31/01/2027" < now() => parseDate(
		now() - "7d" => duration("7d")
		today() + 30 => addDays(date, n)
		addWorkingDays(now(), 2000000000) => at most 100 years
		map(1..9999, workingDaysBetween("1950-01-01", now())) => too much`, evaluating(t))
}

func TestWrittenPatternsAndNamesAreCheckedBeforeAnyRecord(t *testing.T) {
	checkErrors(t, `
		formatDate(now(), "dd/mm/yyyy") => write MM for the month
		formatDate(now(), "YYYY-mm-DD HH:mm") => write MM for the month
		formatDate(now(), "HH:MM") => write mm for the minute
		formatDate(now(), "hh:mm") => add A for AM or PM
		formatDate(now(), "%d/%m/%Y") => "%" means nothing
		formatDate(now(), "DD of MMMM") => put words in [brackets]
		formatDate(now(), "2006-01-02") => write it like DD/MM/YYYY
		date(record.due, "YYY") => "YYY" means nothing
		today("Berlin") => today(): needs a time zone such as Europe/Berlin, not the text "Berlin"
		today("Local") => needs a time zone
		today("") => needs a time zone
		addDays("31/01/2027", 1) => parseDate(
		isWorkingDay(now(), "usa") => there is no holiday calendar "usa"; choose from
		record.due < today => write today()`, compiling)
}

func TestOtherNamesForAFunctionLeadToIt(t *testing.T) {
	checkErrors(t, `
		add_business_days(1) => did you mean "addWorkingDays"?
		NETWORKDAYS(1) => did you mean "workingDaysBetween"?
		start_of_month(1) => did you mean "startOfMonth"?
		toCents(1) => did you mean "toMinorUnits"?
		addMonth(1) => did you mean "addMonths"?`, compiling)
	for name, others := range guesses {
		if _, ok := functions[name]; !ok {
			t.Errorf("%s is no function", name)
		}
		for other := range strings.FieldsSeq(others) {
			checkErrors(t, other+`(1) => did you mean "`+name+`"?`, compiling)
		}
	}
}

func BenchmarkHelpers(b *testing.B) {
	for name, source := range map[string]string{
		"compare":        `record.due < "2027-03-01"`,
		"formatDate":     `formatDate(record.due, "DD/MM/YYYY", "Europe/Berlin")`,
		"parseDate":      `parseDate("31/01/2027", "DD/MM/YYYY")`,
		"addWorkingDays": `addWorkingDays(record.due, 30, "de")`,
		"formatMoney":    `formatMoney(record.amount, "EUR", "de")`,
		"parseMoney":     `parseMoney("1.234,50 €", "de")`,
		"table":          `table(record.lines)`,
		"exactCase":      `record.amount`,
		"otherCase":      `record.Amount`,
	} {
		b.Run(name, func(b *testing.B) {
			s := sampleScope(b)
			e, _ := Compile(source)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := e.Eval(s); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
