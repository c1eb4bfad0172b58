// Package status names the states of jobs, runs, records, steps and cycles,
// and holds the table that decides a run's outcome.
package status

// Job is where a job stands.
type Job string

// A job's statuses.
const (
	JobScheduled Job = "scheduled"
	JobRunning   Job = "running"
	JobDone      Job = "done"
	JobCancelled Job = "cancelled"
)

// Jobs lists every job status.
func Jobs() []Job { return []Job{JobScheduled, JobRunning, JobDone, JobCancelled} }

// Kind says whether a job starts a run or continues one.
type Kind string

// A job's kinds.
const (
	RunProcess Kind = "run_process"
	RunRecords Kind = "run_records"
)

// Kinds lists every kind of job.
func Kinds() []Kind { return []Kind{RunProcess, RunRecords} }

// Run is where a run stands.
type Run string

// A run's statuses. The first three are unfinished.
const (
	RunRunning        Run = "running"
	RunWaiting        Run = "waiting"
	RunPaused         Run = "paused"
	RunSucceeded      Run = "succeeded"
	RunPartial        Run = "partial"
	RunFailed         Run = "failed"
	RunRetryScheduled Run = "retry_scheduled"
	RunStopped        Run = "stopped"
	RunSkipped        Run = "skipped"
)

// Runs lists every run status.
func Runs() []Run {
	return append(Unfinished(), RunSucceeded, RunPartial, RunFailed, RunRetryScheduled, RunStopped, RunSkipped)
}

// Unfinished lists the statuses of a run that has no outcome yet.
func Unfinished() []Run { return []Run{RunRunning, RunWaiting, RunPaused} }

// Finished reports whether the status is an outcome.
func (r Run) Finished() bool { return r != RunRunning && r != RunWaiting && r != RunPaused }

// Record is where a record stands within its run.
type Record string

// A record's statuses.
const (
	RecordWaiting   Record = "waiting"
	RecordRunning   Record = "running"
	RecordDelayed   Record = "delayed"
	RecordCompleted Record = "completed"
	RecordFailed    Record = "failed"
	RecordSkipped   Record = "skipped"
)

// Records lists every record status.
func Records() []Record {
	return []Record{RecordWaiting, RecordRunning, RecordDelayed, RecordCompleted, RecordFailed, RecordSkipped}
}

// Final reports whether the record's run has done with it.
func (r Record) Final() bool { return r == RecordCompleted || r == RecordFailed || r == RecordSkipped }

// Step is where one step stands for one record.
type Step string

// A step's statuses.
const (
	StepWaiting   Step = "waiting"
	StepRunning   Step = "running"
	StepCompleted Step = "completed"
	StepWarning   Step = "warning"
	StepError     Step = "error"
	StepSkipped   Step = "skipped"
	StepContinued Step = "continued"
)

// Passed reports whether the record has got past the step, so that it must not run again.
func (s Step) Passed() bool { return s != StepWaiting && s != StepRunning && s != StepError }

// Cycle is where an interval chain stands.
type Cycle string

// A cycle's statuses.
const (
	CycleActive  Cycle = "active"
	CyclePaused  Cycle = "paused"
	CycleStopped Cycle = "stopped"
)

// Origin says what started a run.
type Origin string

// A run's origins.
const (
	FromManual      Origin = "manual"
	FromCycle       Origin = "cycle"
	FromSchedule    Origin = "schedule"
	FromTrigger     Origin = "trigger"
	FromParent      Origin = "parent"
	FromRequeue     Origin = "requeue"
	FromResume      Origin = "resume"
	FromRemediation Origin = "remediation"
	FromTest        Origin = "test"
)

// Origins lists every origin.
func Origins() []Origin {
	return []Origin{FromManual, FromCycle, FromSchedule, FromTrigger, FromParent, FromRequeue, FromResume, FromRemediation, FromTest}
}

// Level is how much a log entry matters.
type Level string

// A log entry's levels.
const (
	LevelInfo    Level = "info"
	LevelWarning Level = "warning"
	LevelError   Level = "error"
)

// Levels lists every log level.
func Levels() []Level { return []Level{LevelInfo, LevelWarning, LevelError} }

// Stage is the part of a run that a step belongs to.
type Stage string

// The stages. The steps of Before and After run once for the whole run.
const (
	Before     Stage = "before"
	EachRecord Stage = ""
	After      Stage = "after"
)

// Approval is where an approval stands.
type Approval string

// An approval's statuses. One is withdrawn when its run ends first.
const (
	ApprovalOpen      Approval = "open"
	ApprovalApproved  Approval = "approved"
	ApprovalRejected  Approval = "rejected"
	ApprovalExpired   Approval = "expired"
	ApprovalWithdrawn Approval = "withdrawn"
)

// Approvals lists every approval status.
func Approvals() []Approval {
	return []Approval{ApprovalOpen, ApprovalApproved, ApprovalRejected, ApprovalExpired, ApprovalWithdrawn}
}
