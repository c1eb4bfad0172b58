package behaviour

import (
	"fmt"
	"testing"
	"time"

	"github.com/baton/baton/handlers/api"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

func TestEndpointResumesWhatIsSelectedAndNeverAllByMistake(t *testing.T) {
	inBothModes(t, func(r *rig) {
		v := r.visitor()
		r.office.route("send", func(c call) answer { return refused(map[bool]int{true: 503, false: 422}[c.ID > 4]) })
		r.publish(rows(6), "key: record.id", "concurrency: 1", "timeout: 1h", steps(post("send", "cost: 0.1")))
		run := r.run(status.RunFailed)
		resume := "POST " + pathOf(run) + "/resume"
		shown := decoded[api.Run](v.api("GET "+pathOf(run), "", 200).has(`"cost":0.6,`, `"resumable":true,"left_to_resume":6`, `"deadline":"2`))
		r.same("causes", []any{len(shown.Causes), shown.Causes[0].Count, shown.Causes[1].Examples}, "[2 4 [4 5]]")
		v.api("GET "+pathOf(run)+"/records/4", "", 200).has(`"outcome_unknown":true`, `"cause":"`+shown.Causes[1].ID)
		v.api("GET "+pathOf(run)+"/records/0", "", 200).lacks("outcome_unknown")

		for _, body := range []string{
			`{"records":[]}`, `{"records":null}`, `{"records":[null]}`, `{"keys":null}`, `{"cause":""}`, `{"cause":null}`, `{"cause":"x"}`,
			`{"record":[1]}`, `{"records":["1"]}`, `[1]`, fmt.Sprintf(`{"records":[1],"cause":%q}`, shown.Causes[0].ID),
		} {
			v.api(resume, body, 422)
		}
		v.api(resume, `{"keys":["9"]}`, 409)

		r.office.reject("send")
		var last models.Run
		for _, c := range []struct {
			body  string
			taken int
		}{{`{"records":[0],"keys":["2"]}`, 2}, {fmt.Sprintf(`{"cause":%q}`, shown.Causes[0].ID), 2}, {"", 2}} {
			last = r.await(v.api(resume, c.body, 201).has(`"source_run_id":"`+run.ID.String()).job(), status.RunSucceeded)
			r.same("records taken by "+c.body, last.Total, c.taken)
		}
		v.api(resume, "{}", 409)
		v.api("GET "+pathOf(run), "", 200).has(`"resumable":false,"left_to_resume":0`, `"tried_again_in":["`+last.ID.String())
		v.api("GET "+pathOf(run)+"/records?key=6", "", 200).has(`"resumed_in":"` + last.ID.String())
		r.same("sent", r.office.ids("send"), "[1 1 2 2 3 3 4 4 5 5 6 6]")
	})
}

func TestEndpointsTieParentsAndChildren(t *testing.T) {
	inBothModes(t, func(r *rig) {
		v := r.visitor()
		r.publishAs("child", "callable: true", steps(`{id: note, log: hi}`))
		r.publish(steps(`{id: now, run_process: {process: child}}`, `{id: later, schedule_process: {process: child, at: 1h}}`))
		run := r.run(status.RunSucceeded)
		first := decoded[api.List[api.Child]](v.api("GET "+pathOf(run)+"/children?limit=1", "", 200))
		child := first.Items[0]
		r.same("the child", []any{len(first.Items), child.Awaited, child.Run.Status, child.Run.ParentRunID, *child.Run.ParentIndex}, []any{1, true, "succeeded", run.ID, 0})
		v.api("GET "+pathOf(run)+"/children?cursor="+first.NextCursor, "", 200).
			has(`"status":"scheduled"`, `"version":1`, `"parent_run_id":"`+run.ID.String(), `"awaited":false,"run":null`, `"next_cursor":""`)
		v.api("GET "+pathOf(run)+"/records/0", "", 200).has(`"child_job_id":"` + child.ID)
		v.api("GET "+pathOf(run), "", 200).has(`"parent_run_id":"","parent_index":null`, `"causes":[]`, `"cost":0,`)
	})
}

func TestEndpointsListAndAnswerApprovals(t *testing.T) {
	inBothModes(t, func(r *rig) {
		v := r.visitor()
		list := func(query string) api.List[api.Approval] {
			return decoded[api.List[api.Approval]](v.api("GET /approvals"+query, "", 200))
		}
		r.publishAs("other", steps(`{id: ask, approval: {message: Theirs, approvers: [finance@example.com]}}`))
		r.await(v.api("POST /jobs", `{"process":"other"}`, 201).job(), status.RunWaiting)
		r.publish(rows(3), "key: record.id", "concurrency: 1", steps(`{id: ask, approval: {message: "Pay {{ record.id }}?", expires: 1h}}`))
		job := r.schedule()
		run := r.await(job, status.RunWaiting)
		v.api("GET "+pathOf(run), "", 200).has(`"waiting_for":[{"reason":"Waiting for approval","records":3,"sampled":false,"until":"2`)

		theirs := list("?limit=1")
		v.api("POST /approvals/"+theirs.Items[0].ID+"/approve", "", 403).has("finance@example.com")
		open := list("?cursor=" + theirs.NextCursor).Items
		r.same("open", []any{len(open), open[0].Message, len(list("?process=sample").Items), len(list("?run=" + run.ID.String()).Items)}, "[3 Pay 1? 3 3]")
		must(r.Control.PauseRun(r.ctx, admin, run.ID))
		v.api("POST /approvals/"+open[0].ID+"/approve", "", 200).has(`"status":"approved"`, `"approvers":[]`)
		v.api("POST /approvals/"+open[0].ID+"/reject", "", 409)
		v.api("POST /approvals/"+open[1].ID+"/reject", `{"coment":"x"}`, 422)
		v.api("POST /approvals/"+open[1].ID+"/reject", `{"comment":"Too much"}`, 200).has(`"comment":"Too much"`)

		// The paused run cannot close the third.
		r.travel(2 * time.Hour)
		v.api("GET /approvals/"+open[2].ID, "", 200).has(`"status":"expired"`)
		for query, want := range map[string]int{"": 1, "?status=expired": 1, "?status=approved": 1, "?status=withdrawn": 0, "?status=all": 4} {
			r.same("approvals"+query, len(list(query).Items), want)
		}
		for _, query := range []string{"status=closed", "process=ghost", "run=ghost"} {
			v.api("GET /approvals?"+query, "", 422)
		}
	})
}

func TestEndpointsFindAndForgetKeys(t *testing.T) {
	inBothModes(t, func(r *rig) {
		v := r.visitor()
		r.publish(rows(12), "key: record.id", "once: true", steps(post("send")))
		r.run(status.RunSucceeded)
		keys := decoded[api.List[api.Key]](v.api("GET /processes/sample/keys?q=1&limit=3", "", 200))
		r.same("keys", []string{keys.Items[0].Key, keys.Items[2].Key, string(keys.Items[2].Status)}, "[1 11 completed]")
		v.api("GET /processes/sample/keys?q=1&cursor="+keys.NextCursor, "", 200).has(`"key":"12"`).lacks(`"key":"11"`, `"key":"2"`)
		v.api("POST /processes/sample/keys/forget", `{"key":"11"}`, 200)
		v.api("POST /processes/sample/keys/forget", `{"key":"11"}`, 404)
		r.same("handled again", r.run(status.RunSucceeded).Completed, 1)
	})
}
