package status

import (
	"testing"
	"time"
)

func TestOutcomeTable(t *testing.T) {
	const period, day = 15 * time.Minute, 24 * time.Hour
	for name, c := range map[string]struct {
		facts Facts
		want  Outcome
	}{
		"no record failed":              {Facts{Total: 3, Period: period, InCycle: true}, Outcome{RunSucceeded, period}},
		"none fetched":                  {Facts{Period: period, InCycle: true}, Outcome{RunSucceeded, period}},
		"some failed":                   {Facts{Total: 3, Failed: 2, Period: period, InCycle: true}, Outcome{RunPartial, period}},
		"all failed":                    {Facts{Total: 3, Failed: 3, Period: period, InCycle: true}, Outcome{RunFailed, 0}},
		"all failed, continuing":        {Facts{Total: 3, Failed: 3, Period: period, InCycle: true, ContinueOnFailure: true}, Outcome{RunFailed, period}},
		"broke":                         {Facts{Ending: Broke, Total: 3, Period: period, InCycle: true}, Outcome{RunFailed, 0}},
		"broke, continuing":             {Facts{Ending: Broke, Period: period, InCycle: true, ContinueOnFailure: true}, Outcome{RunFailed, period}},
		"400, short period":             {Facts{Ending: BadRequest, Period: period, InCycle: true}, Outcome{RunRetryScheduled, time.Hour}},
		"400, long period":              {Facts{Ending: BadRequest, Period: day, InCycle: true}, Outcome{RunRetryScheduled, day}},
		"400 again in a cycle":          {Facts{Ending: BadRequest, Period: period, InCycle: true, SecondTry: true}, Outcome{RunRetryScheduled, time.Hour}},
		"400, no period":                {Facts{Ending: BadRequest, InCycle: true, ContinueOnFailure: true}, Outcome{RunFailed, 0}},
		"400 in a one-off":              {Facts{Ending: BadRequest, Period: period}, Outcome{RunRetryScheduled, time.Hour}},
		"second 400 in a one-off":       {Facts{Ending: BadRequest, Period: period, SecondTry: true, ContinueOnFailure: true}, Outcome{RunFailed, 0}},
		"400 in a child":                {Facts{Ending: BadRequest, Period: period, Origin: FromParent}, Outcome{RunFailed, 0}},
		"400 in a test":                 {Facts{Ending: BadRequest, Period: period, Origin: FromTest}, Outcome{RunFailed, 0}},
		"stopped":                       {Facts{Ending: Stopped, Period: period, InCycle: true, ContinueOnFailure: true}, Outcome{RunStopped, 0}},
		"a one-off starts no cycle":     {Facts{Total: 1, Period: period}, Outcome{RunSucceeded, 0}},
		"the period has been taken off": {Facts{Total: 1, InCycle: true}, Outcome{RunSucceeded, 0}},
	} {
		if got := Decide(c.facts); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
