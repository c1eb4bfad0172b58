package expression

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// guesses are what spreadsheets, SQL and other languages call each function, where spelling alone would not lead to it.
var guesses = map[string]string{
	"now":                "currenttime currenttimestamp utcnow getdate time",
	"today":              "currentdate curdate yesterday tomorrow",
	"date":               "datetime totime timezone tz",
	"parseDate":          "todate strtodate strptime datevalue dateparse parsetime readdate",
	"formatDate":         "format dateformat strftime formattime formatdatetime tochar monthname dayname intimezone totimezone",
	"dateOf":             "dateonly datepart",
	"day":                "dayofmonth",
	"weekday":            "dayofweek isoweekday",
	"duration":           "addhours addminutes addseconds hours minutes seconds days interval",
	"addDays":            "dateadd adddate datesub plusdays minusdays subdays subtractdays daysago",
	"addMonths":          "edate plusmonths minusmonths submonths subtractmonths",
	"daysBetween":        "datediff datedif diffdays daysdiff dayssince daysuntil differenceindays",
	"startOfDay":         "midnight beginningofday startof datetrunc",
	"startOfMonth":       "beginningofmonth firstdayofmonth firstofmonth monthstart",
	"endOfMonth":         "eomonth lastday lastdayofmonth monthend endof",
	"toUnix":             "unix unixtime unixtimestamp unixseconds timestamp totimestamp epoch toepoch",
	"toUnixMillis":       "unixmilli unixmillis unixms tounixms millis tomillis epochmillis",
	"fromUnix":           "fromunixtime fromtimestamp fromepoch fromseconds",
	"fromUnixMillis":     "fromunixms frommillis frommilliseconds fromepochmillis",
	"isWorkingDay":       "isbusinessday isworkday isweekday isweekend isholiday isbankday",
	"addWorkingDays":     "addbusinessdays addworkdays workday nextworkingday nextbusinessday nextworkday previousworkingday",
	"workingDaysBetween": "businessdaysbetween workdaysbetween networkdays countworkingdays countbusinessdays workingdays businessdays workdays",
	"roundMoney":         "roundcurrency roundbank bankersround roundhalfeven roundup rounddown",
	"formatMoney":        "money currency formatcurrency tocurrency formatamount dollar",
	"formatNumber":       "numberformat tofixed fixed formatdecimal tolocalestring",
	"parseMoney":         "parsenumber parseamount parsecurrency numbervalue",
	"toMinorUnits":       "cents tocents minor tominor minorunits topence",
	"fromMinorUnits":     "fromcents fromminor majorunits tomajorunits frompence",
	"table":              "htmltable totable formattable",
	"number":             "tonumber parsefloat decimal",
	"string":             "str tostring text",
	"mean":               "avg average",
}

func suggestFunction(name string) string {
	typed := strings.ToLower(strings.ReplaceAll(name, "_", ""))
	for function, others := range guesses {
		if slices.Contains(strings.Fields(others), typed) {
			return fmt.Sprintf("; did you mean %q?", function)
		}
	}
	known := slices.AppendSeq(slices.Collect(maps.Keys(functions)), maps.Keys(loops))
	return Suggest(typed, known)
}
