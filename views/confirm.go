package views

import (
	"fmt"
	"net/url"

	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// Confirm says what an action will do, and to how many, before it is done. Its form posts to the page's own path.
type Confirm struct {
	Frame
	Headline string
	// Subject is the process that the action is about.
	Subject models.Process
	Effects []string
	Button  string
	// Grave marks an action that ends something.
	Grave bool
	// Query is posted in the address, which keeps every byte of it.
	Query url.Values
}

// Action is where the form posts.
func (c Confirm) Action() string {
	return (&url.URL{Path: c.URL.Path, RawQuery: c.Query.Encode()}).RequestURI()
}

func (Confirm) template() string { return "confirm" }

// ConfirmRequeue says what a Requeue repeats and what becomes of the cycle.
func ConfirmRequeue(f Frame, run models.Run, process models.Standing) Confirm {
	effects := []string{fmt.Sprintf("A new run starts now on version %d, with the same payload, and fetches its records afresh.", process.Version)}
	switch {
	case run.Total == 0:
		effects = append(effects, "This run handled no records, so none of its work is repeated.")
	case process.Remembers:
		effects = append(effects, "Keys that were completed are skipped. The others are tried again, without repeating the changes that went through.")
	case run.Completed > 0:
		effects = append(effects, fmt.Sprintf("This run completed %s of %s. Any that the source returns again go through every step again.",
			number(run.Completed), count(run.Total, "record")))
	default:
		effects = append(effects, fmt.Sprintf("This run fetched %s and completed none. Any that the source returns again start from the first step, repeating steps that went through.",
			count(run.Total, "record")))
	}
	switch restarts := control.RestartsCycle(run, process.Process, process.Cycles); {
	case restarts && process.Paused:
		effects = append(effects, "It restarts the cycle, whose next run is held until the process is unpaused.")
	case restarts:
		effects = append(effects, "It restarts the cycle: the next run follows "+gap(process.Period)+" after this one finishes.")
	case process.LiveCycles() > 0:
		effects = append(effects, "It is a one-off. The process's cycle goes on as it is.")
	default:
		effects = append(effects, "It is a one-off, and starts no cycle.")
	}
	return Confirm{Frame: f, Headline: "Requeue this run?", Subject: process.Process, Effects: effects, Button: "Requeue"}
}

// ConfirmPauseRun says what pausing a run does.
func ConfirmPauseRun(f Frame, run models.Run, process models.Standing) Confirm {
	effects := []string{"Steps in flight finish, and no more start.", remaining(run) + " will wait until the run is unpaused."}
	if !run.CycleID.IsZero() {
		effects = append(effects, "The cycle's next run is not scheduled until this one has finished.")
	}
	return Confirm{Frame: f, Headline: "Pause this run?", Subject: process.Process, Effects: effects, Button: "Pause run"}
}

// ConfirmUnpauseRun says what unpausing a run does.
func ConfirmUnpauseRun(f Frame, run models.Run, process models.Standing) Confirm {
	effects := []string{remaining(run) + " will go on now. No finished step is repeated."}
	return Confirm{Frame: f, Headline: "Unpause this run?", Subject: process.Process, Effects: effects, Button: "Unpause run"}
}

// ConfirmStopRun says what stopping a run does.
func ConfirmStopRun(f Frame, run models.Run, process models.Standing) Confirm {
	effects := []string{"Steps in flight finish, and the run ends as Stopped. What it has done is not undone.", remaining(run) + " will not be handled."}
	if !run.CycleID.IsZero() {
		effects = append(effects, cycleStops)
	}
	return Confirm{Frame: f, Headline: "Stop this run?", Subject: process.Process, Effects: effects, Button: "Stop run", Grave: true}
}

const cycleStops = "Its cycle stops: no further run follows until someone uses Schedule a job or Requeue."

func remaining(run models.Run) string {
	if run.Phase == models.Fetching {
		return "The records that it is fetching"
	}
	return fmt.Sprintf("%s of its %s", number(run.Pending()), count(run.Total, "record"))
}

// ConfirmCancelJob says what cancelling a job does. run is the one that a Run Records job continues.
func ConfirmCancelJob(f Frame, job models.Job, run models.Run, process models.Process) Confirm {
	effects := []string{"The run due " + f.Due(job.RunAt).Exact + " will not start."}
	if job.Kind == status.RunRecords {
		effects = []string{"The run that this job continues ends as Stopped.", remaining(run) + " will not be handled."}
	}
	if !job.CycleID.IsZero() {
		effects = append(effects, cycleStops)
	}
	return Confirm{Frame: f, Headline: "Cancel this job?", Subject: process, Effects: effects, Button: "Cancel job", Grave: true}
}

// ConfirmDismiss says what dismissing a stopped cycle does.
func ConfirmDismiss(f Frame, process models.Process) Confirm {
	effects := []string{"It leaves Needs attention; the failed run stays in History.", "The cycle stays stopped until someone uses Schedule a job or Requeue."}
	return Confirm{Frame: f, Headline: "Dismiss this stopped cycle?", Subject: process, Effects: effects, Button: "Dismiss"}
}

// ConfirmPause says what pausing a process does.
func ConfirmPause(f Frame, process models.Standing) Confirm {
	held := "It has no cycle now. One that is started will be held until the process is unpaused."
	if n := process.LiveCycles(); n > 0 {
		held = "This holds its " + count(n, "cycle") + ": no next run starts until the process is unpaused."
	}
	effects := []string{held, "A run under way finishes, and one-off jobs still run."}
	return Confirm{Frame: f, Headline: "Pause this process?", Subject: process.Process, Effects: effects, Button: "Pause"}
}

// ConfirmUnpause says what unpausing a process does.
func ConfirmUnpause(f Frame, process models.Standing) Confirm {
	effects := []string{"This releases " + count(process.Held, "held job") + "."}
	switch {
	case process.Period == 0:
	case process.LiveCycles() == 0:
		effects = append(effects, "It has no cycle. Use Schedule a job to start one.")
	default:
		effects = append(effects, "No cycle runs at once: it keeps its due time if that is still ahead, and otherwise is due "+gap(process.Period)+" from now.")
	}
	return Confirm{Frame: f, Headline: "Unpause this process?", Subject: process.Process, Effects: effects, Button: "Unpause"}
}

// ConfirmStop says what Stop everything does.
func ConfirmStop(f Frame, process models.Standing, jobs int, runs []models.Run) Confirm {
	pending := 0
	for _, run := range runs {
		pending += run.Pending()
	}
	effects := []string{
		fmt.Sprintf("This pauses the process, cancels %s and ends %s.", count(jobs, "scheduled job"), count(process.LiveCycles(), "cycle")),
		fmt.Sprintf("It stops %s under way, leaving %s unhandled. Steps in flight finish.", count(len(runs), "run"), count(pending, "record")),
		"To start again, unpause the process and use Schedule a job.",
	}
	return Confirm{Frame: f, Headline: "Stop everything?", Subject: process.Process, Effects: effects, Button: "Stop everything", Grave: true}
}
