package api_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/baton/baton/handlers/api"
	"github.com/baton/baton/jobs/control"
)

func TestAJobTakesAnUploadByItsID(t *testing.T) {
	f := start(t)
	f.publish("prices", "{name: prices, source: {file: {}}, steps: [{id: note, log: hi}]}")
	f.publish("listed", "{name: listed, source: {rows: [1]}, steps: [{id: note, log: hi}]}")
	id := parse[api.Upload](f.expect("POST /uploads?name=Prices%202027.csv", "id\n1\n", 201, `"name":"Prices 2027.csv"`, `"size":5`)).ID
	f.expect("POST /jobs", `{"process": "prices", "upload_id": "`+id+`"}`, 201, `"upload_id":"`+id+`"`)
	f.expect("POST /jobs", `{"process": "listed", "upload_id": "`+id+`"}`, 422, "come from rows")
	f.expect("POST /jobs", `{"process": "prices", "upload_id": "prices.csv"}`, 422, "POST /uploads")
	f.expect("POST /uploads", "id\n1\n", 422, "query.name")
	f.expect("POST /uploads?name=a.csv", "", 422, "empty")
	if answer := f.send("POST /uploads?name=a.csv", "--x", "multipart/form-data; boundary=x"); !strings.Contains(answer.Body.String(), "--data-binary") {
		t.Errorf("a form got %d %s", answer.Code, answer.Body)
	}
}

func TestAnUploadOverTheLimitIsRefusedUnread(t *testing.T) {
	request, answer := httptest.NewRequest(http.MethodPost, "/api/v1/uploads?name=a.csv", strings.NewReader("id\n")), httptest.NewRecorder()
	request.ContentLength = control.MaxUpload + 1
	start(t).router.ServeHTTP(answer, request)
	if unread := must(io.ReadAll(request.Body)); answer.Code != 413 || !strings.Contains(answer.Body.String(), "256 MiB") || len(unread) != 3 {
		t.Errorf("got %d %s, with %d bytes unread", answer.Code, answer.Body, len(unread))
	}
}
