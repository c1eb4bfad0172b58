package timing

import "testing"

func TestCronInWords(t *testing.T) {
	for cron, want := range map[string]string{
		"0 9 * * MON-FRI":       "At 09:00 on weekdays",
		"@daily":                "At 00:00 every day",
		"@hourly":               "Every hour",
		"@yearly":               "At 00:00 on the 1st of January",
		"* * * * *":             "Every minute",
		"*/10 * * * * *":        "Every 10 seconds",
		"30 * * * * *":          "Every minute from 00:00:30 to 23:59:30",
		"15 30 9 * * *":         "At 09:30:15 every day",
		"*/15 * * * *":          "Every 15 minutes",
		"5/15 * * * *":          "Every 15 minutes from 00:05 to 23:50",
		"*/25 * * * *":          "At minutes 0, 25 and 50 of every hour",
		"30 * * * 1":            "Every hour at 30 minutes past on Mondays",
		"5,20 9-17 * * 1-5":     "At minutes 5 and 20 of hours 9 to 17 on weekdays",
		"*/15 9-17 * * 1-5":     "Every 15 minutes from 09:00 to 17:45 on weekdays",
		"*/30 9-11,14-17 * * *": "Every 30 minutes from 09:00 to 11:30 and from 14:00 to 17:30",
		"0 9-17 * * *":          "Every hour from 09:00 to 17:00",
		"0 */2 * * *":           "Every 2 hours",
		"0 */5 * * *":           "Every 5 hours from 00:00 to 20:00",
		"0 8,9,12,13 * * *":     "At 08:00, 09:00, 12:00 and 13:00 every day",
		"* 5 9 * * *":           "Every second of minute 5 of hour 9",
		"0 9 1,15 * *":          "At 09:00 on the 1st and 15th of each month",
		"0 9 31 * *":            "At 09:00 on the 31st of each month that has one",
		"0 9 30 1-3 *":          "At 09:00 on the 30th of each month from January to March that has one",
		"0 9 L 6-8 *":           "At 09:00 on the last day of each month from June to August",
		"0 9 15,L-1 * *":        "At 09:00 on the 15th and the 2nd to last day of each month",
		"0 9 LW * *":            "At 09:00 on the last weekday of each month",
		"0 9 15W * *":           "At 09:00 on the weekday nearest the 15th of each month",
		"0 9 1 */3 *":           "At 09:00 on the 1st of January, April, July and October",
		"0 9 * 6-8 *":           "At 09:00 every day from June to August",
		"0 9 * * 0,6":           "At 09:00 on Saturdays and Sundays",
		"0 9 * 12 0-4":          "At 09:00 on Sundays to Thursdays in December",
		"0 9 * * 2#2,2#4":       "At 09:00 on the 2nd and 4th Tuesday of each month",
		"0 9 * * 5L":            "At 09:00 on the last Friday of each month",
		"0 9 * * 1#5":           "At 09:00 on the 5th Monday of each month that has one",
		"0 9 * * 1,5#5":         "At 09:00 on Mondays and on the 5th Friday of each month",
		"0 9 13 3 5":            "At 09:00 on the 13th of March and on Fridays in March",
		"0 9 */2 * 1":           "At 09:00 on the odd days of each month, but only on Mondays",
		"0 9 1-7 * */7":         "At 09:00 on the 1st to 7th of each month, but only on Sundays",
		"0 9 1-31 * 1":          "At 09:00 every day",
	} {
		if got := rule(t, Spec{Cron: cron}, nil).Describe(); got != want {
			t.Errorf("%s: got %q, want %q", cron, got, want)
		}
	}
}

func TestWorkingDaysInWords(t *testing.T) {
	bavaria := country(t, "de-by")
	on := func(day int, c *Calendar) *Rule { return rule(t, Spec{Workday: &Workday{day, "09:00"}}, c) }
	for want, r := range map[string]*Rule{
		"At 09:00 on weekdays":                                                     on(0, nil),
		"At 09:00 on working days (Germany, Bavaria)":                              on(0, bavaria),
		"At 09:00 on the 3rd working day of each month (Office)":                   on(3, custom(t, Custom{})),
		"At 09:00 on the last working day of each month":                           on(-1, nil),
		"At 09:00 on the 2nd to last working day of each month":                    on(-2, nil),
		"At 09:00 on the 20th working day of each month":                           on(20, nil),
		"At 09:00 on the 21st working day of each month that has one":              on(21, nil),
		"Every hour on working days in December (Germany, Bavaria)":                rule(t, Spec{Cron: "0 * * 12 *"}, bavaria),
		"At 00:00 on the 1st of each month, except on days off (Germany, Bavaria)": rule(t, Spec{Cron: "@monthly"}, bavaria),
	} {
		if got := r.Describe(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
