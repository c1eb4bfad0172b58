package accounts_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/baton/baton/models/accounts"
	"github.com/baton/baton/models/database"
	"github.com/baton/baton/models/fault"
)

const (
	email    = "admin@example.com"
	password = "plain words will do"
	home     = "192.0.2.1"
)

type world struct {
	*accounts.Accounts
	dir string
	now time.Time
}

func empty(t *testing.T) *world {
	w := &world{dir: t.TempDir(), now: time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)}
	db := must(database.OpenSQLite(t.Context(), w.dir))
	t.Cleanup(func() { db.Close() })
	w.Accounts = accounts.New(db, func() time.Time { return w.now })
	return w
}

func setUp(t *testing.T) (w *world, session string) {
	w = empty(t)
	return w, must(w.CompleteSetup(t.Context(), must(w.SetupToken(t.Context())), email, password))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errOf[T any](_ T, err error) error { return err }

func expect(t *testing.T, err error, code fault.Code, text string) {
	t.Helper()
	if fault.CodeOf(err) != code || err != nil && !strings.Contains(err.Error(), text) {
		t.Fatalf("got %q: %v; want %q with %q", fault.CodeOf(err), err, code, text)
	}
}

func TestSetupMakesOneAdminAndEndsEveryLink(t *testing.T) {
	w, ctx := empty(t), t.Context()
	first, second := must(w.SetupToken(ctx)), must(w.SetupToken(ctx))
	expect(t, w.CheckSetup(ctx, ""), fault.Forbidden, "restart Baton")
	expect(t, errOf(w.CompleteSetup(ctx, "wrong", email, password)), fault.Forbidden, "link")
	expect(t, errOf(w.CompleteSetup(ctx, first, "Admin <a@example.com>", password)), fault.Invalid, "not an e-mail address")
	expect(t, errOf(w.CompleteSetup(ctx, first, email, "short")), fault.Invalid, "at least 12")
	expect(t, errOf(w.CompleteSetup(ctx, first, email, strings.Repeat("x", 257))), fault.Invalid, "at most 256")

	user := must(w.SessionUser(ctx, must(w.CompleteSetup(ctx, first, " Admin@Example.com ", password))))
	if user.Email != email || user.Actor() != (accounts.Actor{UserID: user.ID, Name: email, Role: accounts.Admin}) {
		t.Errorf("the first user is %+v", user)
	}
	expect(t, w.CheckSetup(ctx, first), fault.Conflict, "set up already")
	expect(t, errOf(w.CompleteSetup(ctx, second, "other@example.com", password)), fault.Conflict, "set up already")
	if token := must(w.SetupToken(ctx)); token != "" {
		t.Errorf("a store with a user gave the set-up token %q", token)
	}
}

func TestLinksAndSessionsExpire(t *testing.T) {
	w, ctx := empty(t), t.Context()
	stale := must(w.SetupToken(ctx))
	w.now = w.now.Add(24 * time.Hour)
	expect(t, w.CheckSetup(ctx, stale), fault.Forbidden, "expired")

	session := must(w.CompleteSetup(ctx, must(w.SetupToken(ctx)), email, password))
	w.now = w.now.Add(accounts.SessionLifetime - time.Second)
	must(w.SessionUser(ctx, session))
	w.now = w.now.Add(time.Second)
	if err := errOf(w.SessionUser(ctx, session)); !errors.Is(err, accounts.ErrSignedOut) {
		t.Errorf("an expired session gave %v", err)
	}
}

func TestUnknownAddressGetsTheAnswersOfAWrongPassword(t *testing.T) {
	w, _ := setUp(t)
	for try := range 6 {
		known, unknown := errOf(w.SignIn(t.Context(), email, "wrong", home)), errOf(w.SignIn(t.Context(), "nobody@example.com", password, home))
		if known == nil || unknown == nil || known.Error() != unknown.Error() || errors.Is(known, accounts.ErrThrottled) != (try == 5) {
			t.Fatalf("attempt %d: %v; %v", try+1, known, unknown)
		}
	}
}

func TestGuessesMadeAtOnceStopAtTheLimitUntilTheWindowEnds(t *testing.T) {
	w, _ := setUp(t)
	ctx, codes := t.Context(), make(chan fault.Code, 12)
	var guesses sync.WaitGroup
	for i := range cap(codes) {
		guesses.Go(func() { codes <- fault.CodeOf(errOf(w.SignIn(ctx, email, "wrong", fmt.Sprintf("2001:db8::%x", i)))) })
	}
	guesses.Wait()
	checked := 0
	for range cap(codes) {
		if <-codes == fault.Invalid {
			checked++
		}
	}
	if checked != 5 {
		t.Errorf("%d guesses from one /64 were checked, want 5", checked)
	}
	w.now = w.now.Add(14 * time.Minute)
	expect(t, errOf(w.SignIn(ctx, email, password, "2001:db8::1")), fault.Forbidden, "try again in 1 min")
	w.now = w.now.Add(time.Minute)
	for range 6 { // a right password uses up nothing
		must(w.SignIn(ctx, "ADMIN@example.com ", password, "2001:db8::1"))
	}
}

func TestStrangersCannotLockAUserOutOfAKnownAddress(t *testing.T) {
	w, _ := setUp(t)
	must(w.SignIn(t.Context(), email, password, home))
	for i := range 20 {
		expect(t, errOf(w.SignIn(t.Context(), email, "wrong", fmt.Sprintf("198.51.100.%d", i))), fault.Invalid, "wrong")
	}
	expect(t, errOf(w.SignIn(t.Context(), email, password, "203.0.113.1")), fault.Forbidden, "too many attempts")
	must(w.SignIn(t.Context(), email, password, home))
}

func TestOneAddressCannotTryManyAccounts(t *testing.T) {
	w, _ := setUp(t)
	for i := range 50 {
		expect(t, errOf(w.SignIn(t.Context(), fmt.Sprintf("user%d@example.com", i), password, home)), fault.Invalid, "wrong")
	}
	expect(t, errOf(w.SignIn(t.Context(), email, password, home)), fault.Forbidden, "too many attempts")
	must(w.SignIn(t.Context(), email, password, "192.0.2.2"))
}

func TestSignOutEndsOnlyThatSession(t *testing.T) {
	w, first := setUp(t)
	second := must(w.SignIn(t.Context(), email, password, home))
	expect(t, w.SignOut(t.Context(), first), "", "")
	expect(t, errOf(w.SessionUser(t.Context(), first)), fault.Forbidden, "signed out")
	must(w.SessionUser(t.Context(), second))
}

func TestChangingThePasswordEndsEarlierSessions(t *testing.T) {
	w, old := setUp(t)
	ctx := t.Context()
	actor := must(w.SessionUser(ctx, old)).Actor()
	expect(t, errOf(w.ChangePassword(ctx, actor, "wrong", "a good new password")), fault.Invalid, "current password")
	expect(t, errOf(w.ChangePassword(ctx, actor, password, "short")), fault.Invalid, "at least")
	must(w.SessionUser(ctx, old))

	must(w.SessionUser(ctx, must(w.ChangePassword(ctx, actor, password, "caf\u00e9 around the corner"))))
	expect(t, errOf(w.SessionUser(ctx, old)), fault.Forbidden, "signed out")
	expect(t, errOf(w.SignIn(ctx, email, password, home)), fault.Invalid, "wrong")
	must(w.SignIn(ctx, email, "cafe\u0301 around the corner", home))
}

func TestTimezoneMustBeAKnownZone(t *testing.T) {
	w, session := setUp(t)
	actor := must(w.SessionUser(t.Context(), session)).Actor()
	expect(t, w.SetTimezone(t.Context(), actor, "Asia/Tokyo"), "", "")
	for _, zone := range []string{"Local", "Europe/Nowhere"} {
		expect(t, w.SetTimezone(t.Context(), actor, zone), fault.Invalid, zone)
	}
	expect(t, w.SetTimezone(t.Context(), accounts.Actor{Role: accounts.Admin}, "UTC"), fault.Forbidden, "signed-in user")
	if zone := must(w.SessionUser(t.Context(), session)).Timezone; zone != "Asia/Tokyo" {
		t.Errorf("the zone is %q", zone)
	}
}

func TestDemoLinkWorksForADayAndForNothingElse(t *testing.T) {
	w, ctx := empty(t), t.Context()
	setup := must(w.SetupToken(ctx))
	expect(t, errOf(w.Enter(ctx, setup)), fault.Forbidden, "link")
	token := must(w.DemoToken(ctx))
	for range 2 {
		if user := must(w.SessionUser(ctx, must(w.Enter(ctx, token)))); user.Email != accounts.DemoEmail || user.Role != accounts.Admin {
			t.Errorf("the link let in %+v", user)
		}
	}
	expect(t, errOf(w.SessionUser(ctx, token)), fault.Forbidden, "signed out")
	expect(t, errOf(w.SignIn(ctx, accounts.DemoEmail, "", home)), fault.Invalid, "wrong")
	expect(t, w.CheckSetup(ctx, setup), fault.Conflict, "set up already")
	w.now = w.now.Add(24 * time.Hour)
	expect(t, errOf(w.Enter(ctx, token)), fault.Forbidden, "expired")
}

func TestDemoLinkIsRefusedOnAStoreInUse(t *testing.T) {
	w, _ := setUp(t)
	expect(t, errOf(w.DemoToken(t.Context())), fault.Conflict, "set up already")
}

func TestStoreHoldsNoSecretAsItIs(t *testing.T) {
	w := empty(t)
	token := must(w.SetupToken(t.Context()))
	session := must(w.CompleteSetup(t.Context(), token, email, password))
	var stored []byte
	for _, file := range must(filepath.Glob(filepath.Join(w.dir, "baton.db*"))) {
		stored = append(stored, must(os.ReadFile(file))...)
	}
	for text, want := range map[string]bool{email: true, "$argon2id$": true, token: false, session: false, password: false} {
		if bytes.Contains(stored, []byte(text)) != want {
			t.Errorf("the store holds %q: %v, want %v", text, !want, want)
		}
	}
}
