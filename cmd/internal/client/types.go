package client

import (
	"encoding/json"
	"time"

	"github.com/baton/baton/models/status"
)

// These types are written from the API's contract, not shared with the server,
// so that a test notices when a field is renamed. A null time is the zero time.

// Process is a named definition and the state of its cycles.
type Process struct {
	Name              string    `json:"name"`
	Version           int       `json:"version"`
	Paused            bool      `json:"paused"`
	PeriodMinutes     float64   `json:"period_minutes"`
	ContinueOnFailure bool      `json:"continue_on_failure"`
	NextRunAt         time.Time `json:"next_run_at"`
	LastRun           *Run      `json:"last_run"`
	Cycles            []Cycle   `json:"cycles"`
}

// Cycle is an interval chain.
type Cycle struct {
	ID     string       `json:"id"`
	Status status.Cycle `json:"status"`
	Reason string       `json:"reason"`
}

// NewJob is a request to schedule a job.
type NewJob struct {
	Process string `json:"process"`
	// RunAt is now when zero.
	RunAt   time.Time `json:"run_at,omitzero"`
	Payload any       `json:"payload,omitempty"`
	// Cycle is "move", "parallel" or "none", for a process that has a cycle.
	Cycle string `json:"cycle,omitempty"`
}

// Job is work due at a time.
type Job struct {
	ID      string      `json:"id"`
	Kind    status.Kind `json:"kind"`
	Process string      `json:"process"`
	Status  status.Job  `json:"status"`
	RunAt   time.Time   `json:"run_at"`
	CycleID string      `json:"cycle_id"`
	RunID   string      `json:"run_id"`
}

// Run is one execution of a process.
type Run struct {
	ID         string        `json:"id"`
	Process    string        `json:"process"`
	Version    int           `json:"version"`
	Origin     status.Origin `json:"origin"`
	Status     status.Run    `json:"status"`
	StartedAt  time.Time     `json:"started_at"`
	FinishedAt time.Time     `json:"finished_at"`
	Error      string        `json:"error"`
	Cost       json.Number   `json:"cost"`
	Counts     Counts        `json:"counts"`
}

// Counts says how a run's records stand.
type Counts struct {
	Total     int `json:"total"`
	Completed int `json:"completed"`
	Failed    int `json:"failed"`
	Skipped   int `json:"skipped"`
	Pending   int `json:"pending"`
}

// Record is one fetched item within a run.
type Record struct {
	Index  int             `json:"index"`
	Key    string          `json:"key"`
	Status status.Record   `json:"status"`
	Input  json.RawMessage `json:"input"`
	Error  string          `json:"error"`
	Steps  []Step          `json:"steps"`
}

// Step is one step's result for one record.
type Step struct {
	ID         string          `json:"id"`
	Status     status.Step     `json:"status"`
	Attempts   int             `json:"attempts"`
	DurationMS float64         `json:"duration_ms"`
	Output     json.RawMessage `json:"output"`
	Error      string          `json:"error"`
}

// NewSchedule is a request for a calendar schedule, with a Cron or a Workday.
type NewSchedule struct {
	Process  string    `json:"process"`
	Cron     string    `json:"cron,omitempty"`
	Workday  *Workday  `json:"workday,omitempty"`
	Calendar string    `json:"calendar,omitempty"`
	Timezone string    `json:"timezone,omitempty"`
	StartsAt time.Time `json:"starts_at,omitzero"`
}

// Workday is a time of day on one working day of each month or, with no Day, on all.
type Workday struct {
	Day  int    `json:"day,omitempty"`
	Time string `json:"time"`
}

// Schedule is a calendar rule that starts runs.
type Schedule struct {
	ID        string    `json:"id"`
	NextRunAt time.Time `json:"next_run_at"`
}
