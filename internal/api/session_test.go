package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

func credentials(email, password string) string {
	return fmt.Sprintf(`{"email": %q, "password": %q}`, email, password)
}

func setupToken(t *testing.T, in *Install) string {
	t.Helper()
	token, err := in.Auth.SetupToken(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return token
}

func TestSetUpWorksOnceWithTheLatestLink(t *testing.T) {
	t.Parallel()
	in := Start(t, OnSQLite, func(o *app.Options) { o.AdminToken = "" })
	stale := setupToken(t, in)
	in.Restart()
	token, visitor := setupToken(t, in), in.Anonymous()
	const setup = `{"token": %q, "email": %q, "name": %q, "password": %q}`
	try := func(token, email, name, password string) Reply {
		return visitor.Send("POST /setup", fmt.Sprintf(setup, token, email, name, password))
	}

	visitor.Get("/setup").Has("needed", "true").Lacks(token)
	try(stale, "admin@example.com", "Admin", Password).Refused(http.StatusForbidden, "token: ")
	try("", "admin@example.com", "Admin", Password).Refused(http.StatusForbidden, "token: ")
	for field, reply := range map[string][]Reply{
		"email":    {try(token, "admin", "Admin", Password), try(token, "Admin <admin@example.com>", "Admin", Password)},
		"name":     {try(token, "admin@example.com", " ", Password), try(token, "admin@example.com", "A\nB", Password)},
		"password": {try(token, "admin@example.com", "Admin", "1234567"), try(token, "admin@example.com", "Admin", strings.Repeat("x", 257))},
	} {
		for _, r := range reply {
			r.Refused(http.StatusUnprocessableEntity, field+": ").Has("errors.0.location", field)
		}
	}

	admin := visitor.Enter("POST /setup", setup, token, " Admin@Example.com ", "Admin", Password)
	admin.Get("/session").Has("person.email", "admin@example.com", "admin", "true", "token", Absent, "projects.#.roles", `[["admin"]]`)
	admin.Get("/audit").Has("items.0.actor.name", "admin@example.com", "items.0.action", "create", "items.0.target.kind", "person")
	visitor.Get("/setup").Has("needed", "false")
	try(token, "second@example.com", "Second", Password).Refused(http.StatusConflict, "set up already")
	if in.Restart(); setupToken(t, in) != "" {
		t.Error("there is a set-up link after the set-up")
	}
}

func TestTheAdminTokenTakesThePlaceOfSetUp(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Get("/session").Has("token.name", "TOOLROOM_ADMIN_TOKEN", "person", Absent, "admin", "true", "org.name", "default")
	in.Anonymous().Get("/setup").Has("needed", "false")
	in.Anonymous().Send("POST /setup", `{"token": ""}`).Refused(http.StatusConflict, "set up already")
}

func TestSignInAndOut(t *testing.T) {
	t.Parallel()
	in := Start(t)
	first := in.Join("owner@example.com", "owner")
	second := in.SignIn("OWNER@example.com", Password)
	second.Get("/session").Has("person.name", "Member", "admin", "false", "projects.#.name", `["default"]`, "projects.0.roles", `["owner"]`)
	_, secret, _ := strings.Cut(second.Cookie, "=")
	in.MustNotHold(secret)
	in.MustNotHold(Password)
	in.Send("GET /session", "", "Authorization: Bearer "+secret).Refused(http.StatusUnauthorized, "not valid")
	first.Send("GET /session", "", "Authorization: Bearer wrong").Refused(http.StatusUnauthorized, "not valid")

	if cleared := second.Do("DELETE /session", "").Header.Get("Set-Cookie"); !strings.Contains(cleared, "Max-Age=0") {
		t.Errorf("signing out set the cookie %q", cleared)
	}
	second.Send("GET /session", "").Refused(http.StatusUnauthorized, "sign in again")
	first.Get("/session")
	in.Exec(`UPDATE sessions SET expires_at = $1`, db.Time(new(db.Now())))
	first.Send("GET /session", "").Refused(http.StatusUnauthorized, "sign in again")
}

func TestPasswordChangeEndsOtherSessions(t *testing.T) {
	t.Parallel()
	in := Start(t)
	here, elsewhere := in.Join("tasker@example.com", "tasker"), in.SignIn("tasker@example.com", Password)
	neighbour := in.Join("viewer@example.com", "viewer")
	change := func(current, next string) Reply {
		return here.Send("POST /session/password", fmt.Sprintf(`{"current_password": %q, "new_password": %q}`, current, next))
	}
	change("a wrong guess", "another password").Refused(http.StatusUnprocessableEntity, "current_password: is wrong")
	change(Password, "short").Refused(http.StatusUnprocessableEntity, "new_password: ")
	elsewhere.Get("/session")

	change(Password, "caf\u00e9 au lait").Has("person.email", "tasker@example.com")
	here.Get("/session")
	neighbour.Get("/session")
	elsewhere.Send("GET /session", "").Refused(http.StatusUnauthorized, "sign in again")
	in.Anonymous().Send("POST /session", credentials("tasker@example.com", Password)).Refused(http.StatusUnauthorized, "wrong")
	in.SignIn("tasker@example.com", "cafe\u0301 au lait")
}

func TestWrongPasswordsAreLimitedAlikeForAnyEmail(t *testing.T) {
	t.Parallel()
	in := Start(t)
	owner, visitor := in.Join("owner@example.com", "owner"), in.Anonymous()
	for range 11 {
		in.SignIn("owner@example.com", Password) // a right one costs no attempt
	}
	guess := func(email string) (answers []string) {
		for range 11 {
			answers = append(answers, visitor.Send("POST /session", credentials(email, "a wrong guess")).Body)
		}
		return answers
	}
	known, unknown := guess("owner@example.com"), guess("nobody@example.com")
	if fmt.Sprint(known) != fmt.Sprint(unknown) || !strings.Contains(known[9], "401") || !strings.Contains(known[10], "429") {
		t.Errorf("an account gave\n%q\nand no account\n%q", known, unknown)
	}

	// The same limit holds wherever that password is asked for.
	for _, reply := range []Reply{
		visitor.Send("POST /session", credentials("Owner@example.com", Password)),
		visitor.Send("POST /invitations/accept", acceptance(in.Invite("owner@example.com", "viewer"), Password)),
		owner.Send("POST /session/password", `{"current_password": "a wrong guess"}`),
	} {
		if reply.Refused(http.StatusTooManyRequests, "try again").Header.Get("Retry-After") == "" {
			t.Error("there is no Retry-After")
		}
	}
	owner.Get("/prompts")
}

func TestCookieIsKeptFromScriptsAndPlainHTTP(t *testing.T) {
	t.Parallel()
	for publicURL, name := range map[string]string{"": "toolroom_session", "https://tools.example.com": "__Host-toolroom_session"} {
		in := Start(t, func(o *app.Options) { o.URL = publicURL })
		reply := in.Anonymous().Do("POST /invitations/accept", acceptance(in.Invite("owner@example.com", "owner"), Password))
		cookie, err := http.ParseSetCookie(reply.Header.Get("Set-Cookie"))
		if err != nil || cookie.Name != name || !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Secure != (publicURL != "") {
			t.Fatalf("behind %q the cookie is %v, %v", publicURL, cookie, err)
		}
		reply.Lacks(cookie.Value)
		in.SignIn("owner@example.com", Password).Get("/prompts")
	}
}

func TestOtherSitesPagesAreKeptOut(t *testing.T) {
	t.Parallel()
	in := Start(t, func(o *app.Options) { o.URL = "https://tools.example.com" })
	owner, signIn := in.Join("owner@example.com", "owner"), credentials("owner@example.com", Password)

	for _, header := range []string{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site", "Origin: https://other.example", "Origin: null"} {
		owner.Send("DELETE /prompts/weather", "", header).Refused(http.StatusForbidden, "another origin")
		in.Anonymous().Send("POST /session", signIn, header).Refused(http.StatusForbidden, "another origin")
	}
	for _, header := range []string{"Sec-Fetch-Site: same-origin", "Origin: " + in.URL, "Origin: https://tools.example.com"} {
		owner.Send("POST /tools", Tool("t"), header).Has("name", "t")
	}

	for _, host := range []string{"Host: other.example", "Host: tools.example.com.other.example:7420", "Host: localhost.other.example"} {
		owner.Send("GET /session", "", host).Refused(http.StatusForbidden, "--public-url")
		in.Anonymous().Send("GET //", "", host).Refused(http.StatusForbidden, "--public-url")
		in.Send("POST /session", signIn, host).Refused(http.StatusForbidden, "--public-url")
		in.Send("GET /session", "", host).Has("admin", "true") // a token may use any name, as may a prober
		in.Anonymous().Send("GET //readyz", "", host).Has("status", "ok")
	}
	for _, host := range []string{"Host: Tools.Example.com:443", "Host: localhost:7420", "Host: [::1]:7420", "Host: 192.0.2.1"} {
		owner.Send("GET /session", "", host).Has("person.email", "owner@example.com")
	}
}

func TestBodiesWithoutASignInAreSmall(t *testing.T) {
	t.Parallel()
	Start(t).Anonymous().Send("POST /session", credentials("owner@example.com", strings.Repeat("x", 17<<10))).
		Refused(http.StatusRequestEntityTooLarge, "without a sign-in")
}

func TestPagesStandBesideTheAPI(t *testing.T) {
	t.Parallel()
	in := Start(t)
	visitor := in.Anonymous()
	if page := visitor.Get("//prompts/weather").Lacks("__CSP_NONCE__"); !strings.HasPrefix(page.Header.Get("Content-Type"), "text/html") {
		t.Errorf("a view is served as %s", page.Header.Get("Content-Type"))
	}
	for _, request := range []string{"GET //api", "GET //api/v2/runs", "GET /nothing"} {
		in.Send(request, "").Refused(http.StatusNotFound, "no route")
		visitor.Send(request, "").Refused(http.StatusUnauthorized, "sign in")
	}
	// The popup arrives from another site, perhaps with no cookie, and must keep its opener.
	callback := visitor.Send("GET //oauth/callback?state=unknown", "", "Sec-Fetch-Site: cross-site")
	if !strings.Contains(callback.Body, "Not connected") || callback.Header.Get("Cross-Origin-Opener-Policy") != "" {
		t.Errorf("the callback gave %d %v %s", callback.Status, callback.Header, callback.Body)
	}
}
