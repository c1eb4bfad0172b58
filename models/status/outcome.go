package status

import "time"

// BadRequestGap is the least time between a fetch that got HTTP 400 and the next try.
const BadRequestGap = time.Hour

// Ending is how a run's work came to an end.
type Ending int

// The ways a run ends.
const (
	// WorkedThrough means that every record reached a final status.
	WorkedThrough Ending = iota
	// Broke covers a failed fetch and anything else that failed the run as a whole.
	Broke
	// BadRequest means that the fetch got HTTP 400.
	BadRequest
	// TimedOut means that the run went past its timeout.
	TimedOut
	// Stopped means that a person stopped the run.
	Stopped
)

// Facts are what a run's outcome depends on. Period and ContinueOnFailure are
// the settings published when the run finishes.
type Facts struct {
	Ending            Ending
	Total, Failed     int
	Period            time.Duration
	ContinueOnFailure bool
	InCycle           bool
	Origin            Origin
	// SecondTry marks the one further try that a run outside a cycle gets after a 400.
	SecondTry bool
}

// Outcome is a run's final status and what follows it.
type Outcome struct {
	Status Run
	// Next is the time from the run's finish to the next run; 0 means none.
	Next time.Duration
}

// Decide is the outcome table.
func Decide(f Facts) Outcome {
	outcome := Outcome{Status: RunSucceeded}
	switch {
	case f.Ending == Stopped:
		return Outcome{Status: RunStopped}
	case f.Ending == BadRequest && f.mayRetry():
		return Outcome{Status: RunRetryScheduled, Next: max(BadRequestGap, f.Period)}
	case f.Ending != WorkedThrough, f.Total > 0 && f.Failed == f.Total:
		outcome.Status = RunFailed
	case f.Failed > 0:
		outcome.Status = RunPartial
	}
	if f.InCycle && (outcome.Status != RunFailed || f.ContinueOnFailure) {
		outcome.Next = f.Period
	}
	return outcome
}

func (f Facts) mayRetry() bool {
	return f.Period > 0 && (f.InCycle || !f.SecondTry && f.Origin != FromParent && f.Origin != FromTest)
}
