package api_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/baton/baton/handlers/api"
	"github.com/baton/baton/models/accounts"
)

func bearer(base, token string) string {
	return fmt.Sprintf(`{"type": "http", "base_url": %q, "auth": {"type": "bearer", "token": %q}}`, base, token)
}

// picky accepts one token, and repeats any other in its refusal.
func picky(t *testing.T, token string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if sent := r.Header.Get("Authorization"); sent != "Bearer "+token {
			http.Error(w, fmt.Sprintf(`{"error": "%s is unknown"}`, sent), http.StatusUnauthorized)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestNoEndpointReturnsASecretAndTheStoreHoldsNoneInTheClear(t *testing.T) {
	f := start(t)
	base := picky(t, "another")
	for secret, auth := range map[string]string{
		"auth.token":         `{type: bearer, token: plum-4471}`,
		"auth.password":      `{type: basic, username: ann, password: plum-4471}`,
		"auth.value":         `{type: header, name: Authorization, value: Token plum-4471}`,
		"auth.client_secret": `{type: oauth2, token_url: "` + base + `", client_id: baton, client_secret: plum-4471}`,
	} {
		seen := f.expect("PUT /connections/erp", "type: http\nbase_url: "+base+"\nauth: "+auth, 200, `"secrets":["`+secret+`"]`, `"saved_by":"caller@example.com"`) +
			f.expect("GET /connections/erp", "", 200, base) + f.expect("GET /connections", "", 200, base) +
			f.expect("POST /connections/erp/test", "", 200, `"ok":false`, "answered 401") +
			string(must(f.store.Read(t.Context()).Connection("erp")).Sealed)
		if strings.Contains(seen, "plum") || strings.Contains(seen, "YW5uOnBsdW0") {
			t.Errorf("%s shows in %s", secret, seen)
		}
	}
}

func TestTheOtherTypesAreCheckedTestedAndKeepTheirSecrets(t *testing.T) {
	f := start(t)
	closed := httptest.NewServer(nil)
	closed.Close()
	address := strings.TrimPrefix(closed.URL, "http://")
	host := "host: " + strings.Replace(address, ":", ", port: ", 1)
	for settings, broken := range map[string]string{
		"{type: sql, driver: postgres, dsn: 'postgres://ann:plum-4471@" + address + "/shop'}": "{type: sql, driver: oracle}",
		"{type: sql, driver: mysql, dsn: 'ann:plum-4471@tcp(" + address + ")/shop'}":          "{type: sql, driver: mysql, dsn: 'ann:plum-4471@tcp('}",
		"{type: smtp, " + host + ", from: a@example.com, username: ann, password: plum-4471}": "{type: smtp, host: h, tls: maybe}",
		"{type: sftp, " + host + ", username: ann, password: plum-4471}":                      "{type: sftp, host: h, username: ann, private_key: plum-4471}",
	} {
		shown := f.expect("PUT /connections/erp", settings, 200, address)
		seen := shown + f.expect("PUT /connections/erp", shown, 200, `"secrets":["`) +
			f.expect("POST /connections/erp/test", "", 200, `"ok":false`, "refused") + f.expect("PUT /connections/new", broken, 422)
		if strings.Contains(seen, "plum") {
			t.Errorf("the secret shows in %s", seen)
		}
	}
}

func TestAnAnswerCanBeSentBackAndKeepsItsSecretForItsOwnAddressOnly(t *testing.T) {
	f := start(t)
	base := picky(t, "plum-4471")
	shown := f.expect("PUT /connections/erp", bearer(base, "plum-4471"), 200)
	f.expect("PUT /connections/erp", strings.Replace(shown, `"type":"http"`, `"type":"http","rate_limit":"100/s"`, 1), 200, "100/s")
	f.expect("PUT /connections/erp", bearer(base+"/v2", ""), 200)
	f.expect("PUT /connections/erp", bearer(picky(t, "plum-4471"), ""), 422, "the address has changed", "auth.token")
	f.expect("POST /connections/erp/test", "", 200, `"ok":true`, "/v2 answered 200")
	f.expect("PUT /connections/other", shown, 422, "keeps its name")
	f.expect("PUT /connections/other", bearer(base, ""), 422, `needs \"auth.token\"`)
	f.expect("PUT /connections/erp", `{"type": "http", "baseurl": "x"}`, 422, `did you mean \"base_url\"?`)
	f.expect("PUT /connections/a%20b", bearer(base, "plum"), 422, "letters, digits")
	f.expect("POST /connections/other/test", "", 404)
}

func TestAConnectionInUseIsNotDeleted(t *testing.T) {
	f := start(t)
	for _, name := range []string{"erp", "crm", "bank"} {
		f.expect("PUT /connections/"+name, bearer("https://example.com", "plum-4471"), 200, `"used_by":[]`)
	}
	f.publish("sync", "name: sync\nsource: {http: {connection: erp, url: /a}}\nsteps: [{id: a, http: {connection: crm, url: /b}}]")
	f.publish("books", "name: books\nsteps: [{id: a, http: {connection: erp}}]")
	f.expect("PUT /processes/drafted", "name: drafted\nsteps: [{id: a, http: {connection: bank}}]", 200)

	f.role = accounts.Editor
	page := parse[api.List[api.StoredConnection]](f.expect("GET /connections?limit=2", "", 200, `"name":"bank"`, `"used_by":["sync"]`))
	f.expect("GET /connections?cursor="+page.NextCursor, "", 200, `"items":[{"name":"erp"`, `"used_by":["books","sync"]`, `"next_cursor":""`)

	f.role = accounts.Admin
	f.expect("DELETE /connections/erp", "", 409, "used by books, sync")
	f.expect("DELETE /connections/bank", "", 204)
	f.expect("DELETE /connections/bank", "", 404)
	f.publish("sync", "name: sync\nsteps: [{id: a, log: hi}]")
	f.expect("DELETE /connections/crm", "", 204)
	f.expect("GET /connections/crm", "", 404)
}
