package web_test

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/baton/baton/handlers/bodylimit"
	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/processes/catalog"
)

// withFile is Schedule a job with a file ahead of the other fields, which are given as names and values in turn.
func withFile(name, content string, fields ...string) *http.Request {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	must(io.WriteString(must(form.CreateFormFile("file", name)), content))
	for i := 0; i < len(fields); i += 2 {
		must(0, form.WriteField(fields[i], fields[i+1]))
	}
	must(0, form.Close())
	request := httptest.NewRequest(http.MethodPost, "/jobs/new", &body)
	request.Header.Set("Content-Type", form.FormDataContentType())
	return request
}

func (s *site) publishWith(name, source string) {
	must(s.Catalog.SaveDraft(s.Context(), s.admin, catalog.Edit{Source: []byte("{name: " + name + ", source: " + source + ", steps: [{id: a, log: hi}]}"), Publish: true}))
}

func TestScheduleAJobOffersAFileWhereOneCanBeRead(t *testing.T) {
	s := start(t)
	s.publishWith("uploaded", "{file: {}}")
	s.publishWith("folder", "{file: {path: in/*.csv}}")
	s.publishWith("listed", "{rows: [1]}")
	s.get("/jobs/new?process=uploaded").is(200, `name="file" data-limit="268435456" required`)
	s.get("/jobs/new?process=folder").is(200, `name="file" data-limit="268435456">`, "in place of <code>in/*.csv</code>")
	s.get("/jobs/new?process=listed").is(200).lacks(`name="file"`)
	s.send(withFile("a.csv", "id\n1\n", "process", "listed")).is(422, "come from rows")
	s.send(withFile("", "", "process", "listed", "next", "/jobs")).leadsTo("/jobs")
}

func TestARefusedJobKeepsItsFileAndWhatWasTyped(t *testing.T) {
	s := start(t)
	s.publishWith("prices", "{file: {}}")
	s.send(withFile("empty.csv", "", "process", "prices", "payload", "[17]")).is(422, "empty.csv is empty", "[17]")

	large := strings.Repeat("1\n", bodylimit.Default/2+1)
	page := s.send(withFile("<b>.csv", large, "process", "prices", "payload", "[17", "run_at", "2027-03-01T09:00", "next", "/history")).
		is(422, "The payload", "[17", "2027-03-01T09:00", "&lt;b&gt;.csv", "10 MiB", `name="next" value="/history"`)
	id := regexp.MustCompile(`name="upload" value="(.+?)"`).FindStringSubmatch(page.Body.String())[1]
	s.send(withFile("", "", "process", "prices", "upload", id)).leadsTo("/")
	s.send(withFile("other.csv", "id\n1\n", "process", "prices", "upload", id)).leadsTo("/")
	jobs := s.scheduledJobs()
	kept, other := must(s.read().Upload(jobs[0].UploadID)), must(s.read().Upload(jobs[1].UploadID))
	if kept.ID.String() != id || kept.Size != int64(len(large)) || other.Name != "other.csv" {
		t.Errorf("the jobs have %+v and %+v", kept, other)
	}
}

func TestAFormThatIsTooLargeOrCutShortSchedulesNothing(t *testing.T) {
	s := start(t)
	s.publishWith("prices", "{file: {path: a.csv}}")
	tooLarge := withFile("a.csv", "id\n1\n", "process", "prices")
	tooLarge.ContentLength = control.MaxUpload + 1<<20
	s.send(tooLarge).is(413, "256 MiB")
	whole := must(io.ReadAll(withFile("a.csv", "id\n1\n", "process", "prices", "run_at", "2027-03-01T09:00").Body))
	boundary, _, _ := strings.Cut(string(whole[2:]), "\r\n")
	for length := 1; length < len(whole)-len(boundary); length += 23 {
		request := httptest.NewRequest(http.MethodPost, "/jobs/new", io.MultiReader(bytes.NewReader(whole[:length]), iotest.ErrReader(io.ErrUnexpectedEOF)))
		request.Header.Set("Content-Type", "multipart/form-data; boundary="+boundary)
		s.send(request).is(422)
	}
	if jobs := s.scheduledJobs(); len(jobs) > 0 {
		t.Errorf("%d jobs were scheduled", len(jobs))
	}
}
