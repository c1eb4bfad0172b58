package api_test

import "testing"

func TestTheProcessFilesSchemaIsServed(t *testing.T) {
	start(t).expect("GET /process-schema.json", "", 200, `"$schema"`, `"period_minutes"`, `"schedule_process"`)
}
