package api

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/status"
)

// LogEntry is something that happened in a run.
type LogEntry struct {
	At      *string      `json:"at" format:"date-time"`
	Level   status.Level `json:"level"`
	Process string       `json:"process"`
	RunID   string       `json:"run_id"`
	Step    string       `json:"step"`
	Key     string       `json:"key"`
	Message string       `json:"message"`
}

func logEntryOf(e models.LogEntry) LogEntry {
	return LogEntry{At: timeOf(e.At), Level: e.Level, Process: e.Process, RunID: e.RunID.String(), Step: e.Step, Key: e.Key, Message: e.Message}
}

type logLevel status.Level

func (logLevel) Schema(huma.Registry) *huma.Schema { return oneOf(status.Levels()) }

type logQuery struct {
	Process string   `query:"process"`
	Run     string   `query:"run"`
	Step    string   `query:"step"`
	Level   logLevel `query:"level"`
	Text    string   `query:"q" doc:"Keeps the entries whose message holds this text"`
	Paging
}

func (s *server) logRoutes() {
	handle(s, route{at: "GET /logs", role: accounts.Viewer, id: "listLogs", summary: "List log entries, newest first"}, s.listLogs)
}

func (s *server) listLogs(ctx context.Context, in *logQuery) (list List[LogEntry], err error) {
	read := s.Store.Read(ctx)
	if err := checkProcess(read, in.Process); err != nil {
		return list, err
	}
	filter := models.LogFilter{Process: in.Process, Step: in.Step, Level: status.Level(in.Level), Text: in.Text}
	if in.Run != "" {
		run, err := findRun(read, in.Run)
		if err != nil {
			return list, badFilter(err)
		}
		filter.RunID = run.ID
	}
	page, err := read.Log(filter, in.paging())
	return listOf(page, logEntryOf), err
}
