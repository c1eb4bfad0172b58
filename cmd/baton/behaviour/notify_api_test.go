package behaviour

import (
	"encoding/json"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/baton/baton/cmd/internal/mailbox"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

func TestAdminsSetRecipientsThroughTheAPIAndNoAnswerHoldsAWebhooksAddress(t *testing.T) {
	inBothModes(t, func(r *rig) {
		const secret = "T01/secret-token"
		r.AdminToken = strings.Repeat("t", 32)
		handler := must(r.Handler())
		send := func(at, body string, code int, parts ...string) (id, text string) {
			r.t.Helper()
			method, path, _ := strings.Cut(at, " ")
			request, response := httptest.NewRequest(method, "/api/v1"+path, strings.NewReader(body)), httptest.NewRecorder()
			request.Header.Set("Authorization", "Bearer "+r.AdminToken)
			handler.ServeHTTP(response, request)
			text = response.Body.String()
			r.same(at+" gives "+text, []any{response.Code, strings.Contains(text, "secret-token")}, []any{code, false})
			r.says(text, parts...)
			var fields struct{ ID string }
			_ = json.Unmarshal([]byte(text), &fields)
			return fields.ID, text
		}
		box := r.mailServer()
		send("POST /settings/recipients", `{"connection": "mial", "to": ["ops@example.com"]}`, 422, "did you mean")
		send("POST /settings/recipients", `{"connection": "mail"}`, 422, "of type smtp, but this recipient needs http")
		send("POST /settings/recipients", `{"url": "ftp://example.com/`+secret+`"}`, 422, "must start with http")
		mail, _ := send("POST /settings/recipients", `{"connection": "mail", "to": ["ops@example.com", "gone@example.com"], "events": ["stalled"]}`, 201)
		box.Refuse(func(_ mailbox.Stage, address string) int { return map[string]int{"gone@example.com": 550}[address] })
		send("POST /settings/recipients/"+mail+"/test", "", 200, `"ok":false`, "gone@example.com", "550", "accepted for ops@example.com")
		send("DELETE /connections/mail", "", 409, "workspace's notifications")

		hook, stored := send("POST /settings/recipients", `{"url": " `+r.office.URL+"/"+secret+`\n"}`, 201, `"host":"127.0.0.1:`, `"recovered"`)
		row := must(r.read().WorkspaceRecipient(must(models.ParseID("recipient", hook))))
		r.same("the address is stored in the clear", strings.Contains(row.URL+row.Host+string(row.SealedURL), secret), false)
		send("PUT /settings/recipients/"+hook, strings.Replace(stored, "{", `{"name": "Chat", `, 1), 200, `"name":"Chat"`)
		send("POST /settings/recipients/"+hook+"/test", "", 200, `"ok":true`)
		r.says(r.heardAt(secret, "test×1").Text, "A test from Baton")

		r.office.always(secret, answer{status: 410, body: `"/` + secret + ` is revoked"`})
		r.publish(failing)
		run := r.run(status.RunFailed)
		r.quiet()
		send("GET /notices?process=sample&status=pending", "", 200, `"to":"Chat"`, `"attempts":1`, "answered 410", run.ID.String())
		notice := r.notices()[0].ID.String()
		send("POST /notices/"+notice+"/retry", "", 200)
		r.quiet()
		send("POST /notices/"+notice+"/drop", "", 200, `"status":"dropped"`, `"attempts":2`, `"next_attempt_at":null`)
		send("DELETE /settings/recipients/"+hook, "", 204)
		send("PUT /settings/recipients/"+hook, stored, 404)
		_, listed := send("GET /settings/recipients", "", 200, mail)
		r.same("the removed one is listed", strings.Contains(listed, hook), false)
	})
}
