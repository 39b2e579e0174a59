package endpoint_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/oauth/oauthtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

const returnURL = "https://app.example/back?from=toolroom"

// A team is an install with the endpoint e, at which each person has their own login, and the
// prompt orders, which calls its tool once for each message. Its admin has connected as "admin".
type team struct {
	*Install
	t      *testing.T
	issuer *oauthtest.Server
	admin  *browser

	mu       sync.Mutex
	calls    []string          // who has made each call that reached the server
	sessions map[string]string // who has used each MCP session
}

func mcpKind(t *testing.T, m middleware) string {
	server := mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{{Name: "getOrder", ReadOnly: true}}, Middleware: m})
	return fmt.Sprintf(`"kind": "mcp", "url": %q`, server.URL)
}

// startTeam returns a team whose endpoint is behind an authorization server.
func startTeam(t *testing.T, in *Install, start kind) *team {
	t.Helper()
	m := &team{Install: in, t: t, issuer: oauthtest.Start(t, oauthtest.Options{}), sessions: map[string]string{}}
	guard := func(next http.Handler) http.Handler { return m.issuer.Guard(m.record(m.issuer.PersonOf, next)) }
	in.Do("POST /endpoints", `{"name": "e", %s, "auth": {"type": "oauth", "per_person": true}}`, start(t, guard))
	m.admin = m.join("admin", "admin")
	m.connect(m.admin, "admin")
	m.addPrompt()
	return m
}

// startKeyTeam returns a team whose endpoint takes the bearer token key-of-NAME from anyone but "revoked".
func startKeyTeam(t *testing.T, in *Install, start kind) *team {
	t.Helper()
	m := &team{Install: in, t: t, sessions: map[string]string{}}
	personOf := func(r *http.Request) string {
		return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer key-of-")
	}
	guard := func(next http.Handler) http.Handler {
		next = m.record(personOf, next)
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if person := personOf(r); person == "" || person == "revoked" {
				w.Header().Set("WWW-Authenticate", "Bearer")
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			next.ServeHTTP(w, r)
		})
	}
	in.Do("POST /endpoints", `{"name": "e", %s, "auth": {"type": "bearer", "per_person": true}}`, start(t, guard))
	m.admin = m.join("admin", "admin")
	m.admin.giveKey("admin")
	m.addPrompt()
	return m
}

func (m *team) addPrompt() {
	m.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if req.Last().Role == "tool" {
			return Says("Done.")
		}
		return Calls(`getOrder {"id": 7}`)
	})
	m.Do("POST /prompts", Prompt(`"name": "orders"`, Bind("e")))
}

// record notes who calls, and fails the test if two people use one session.
func (m *team) record(personOf func(*http.Request) string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // next fails on whatever is missing
		r.Body = io.NopCloser(bytes.NewReader(body))
		person := personOf(r)
		m.mu.Lock()
		if bytes.Contains(body, []byte(`"tools/call"`)) || strings.HasPrefix(r.URL.Path, "/orders/") {
			m.calls = append(m.calls, person)
		}
		if session := r.Header.Get("Mcp-Session-Id"); session != "" {
			if first, used := m.sessions[session]; used && first != person {
				m.t.Errorf("%s has used the session of %s", person, first)
			}
			m.sessions[session] = person
		}
		m.mu.Unlock()
		next.ServeHTTP(w, r)
	})
}

// wasCalledBy checks who has reached the server since the last check, in any order.
func (m *team) wasCalledBy(people ...string) {
	m.t.Helper()
	m.mu.Lock()
	defer m.mu.Unlock()
	if slices.Sort(m.calls); !slices.Equal(m.calls, slices.Sorted(slices.Values(people))) {
		m.t.Errorf("the server was called by %q, want %q", m.calls, people)
	}
	m.calls = nil
}

// A browser keeps the cookies that it is given.
type browser struct{ Client }

func (m *team) join(name string, roles ...string) *browser {
	return &browser{m.Join(name+"@example.com", roles...)}
}

func (m *team) stranger() *browser { return &browser{m.Anonymous()} }

func (b *browser) visit(request, body string) Reply {
	b.TB.Helper()
	reply := b.Send(request, body)
	if cookie, err := http.ParseSetCookie(reply.Header.Get("Set-Cookie")); err == nil {
		b.Cookie = strings.TrimPrefix(b.Cookie+"; "+cookie.Name+"="+cookie.Value, "; ")
	}
	return reply
}

// use does what the page behind a login_url does, with more JSON members.
func (b *browser) use(loginURL string, members ...string) Reply {
	b.TB.Helper()
	_, link, _ := strings.Cut(loginURL, "/connect#")
	return b.visit("POST /login-links/use", "{"+strings.Join(append(members, fmt.Sprintf(`"link": %q`, link)), ", ")+"}")
}

func (b *browser) comeBack(callback *url.URL) Reply {
	b.TB.Helper()
	return b.visit("GET /"+callback.RequestURI(), "")
}

func (b *browser) giveKey(person string) {
	b.TB.Helper()
	b.Do("PUT /connections/e", `{"secret": "key-of-%s"}`, person).Has("status", "connected").Lacks("key-of")
}

// authorize follows a link to the authorization server, signs in there, and returns the callback.
func (m *team) authorize(b *browser, person, loginURL string) *url.URL {
	m.t.Helper()
	return m.issuer.SignInAs(m.t, person, b.use(loginURL).Has("redirect_url", "~"+m.issuer.URL).Field("redirect_url"))
}

// connect does what a member does on the page of their connections.
func (m *team) connect(b *browser, person string) {
	m.t.Helper()
	address := b.visit("POST /connections/e/oauth/start", "").Has("authorization_url", "~"+m.issuer.URL).Field("authorization_url")
	isPage(m.t, b.comeBack(m.issuer.SignInAs(m.t, person, address)), http.StatusOK, "Connected")
}

func isPage(t *testing.T, page Reply, status int, text string) {
	t.Helper()
	if page.Status != status || !strings.Contains(page.Body, text) {
		t.Fatalf("want %d with %q, got %d\n%s", status, text, page.Status, page.Body)
	}
}

// application returns a client with a delegate token that the admin has made.
func (m *team) application(roles ...string) Client {
	m.t.Helper()
	made := m.admin.Do("POST /tokens", `{"name": "app", "roles": %s, "delegate": true, "return_url": %q}`, Roles(roles...), returnURL)
	return Client{TB: m.t, URL: m.URL, Token: made.Field("token")}
}

// codeIn returns the code in an address, which must be the application's.
func codeIn(t *testing.T, address string) string {
	t.Helper()
	u, err := url.Parse(address)
	if err != nil || u.Host != "app.example" || u.Query().Get("from") != "toolroom" || u.Query().Get("code") == "" {
		t.Fatalf("the browser was sent to %q", address)
	}
	return u.Query().Get("code")
}

// fetchCode plays an application's user who follows a link and signs in as person.
func (m *team) fetchCode(person, loginURL string) string {
	m.t.Helper()
	b := m.stranger()
	return codeIn(m.t, b.comeBack(m.authorize(b, person, loginURL)).Header.Get("Location"))
}

func confirm(app Client, query, code, user string) Reply {
	app.TB.Helper()
	return app.Send("POST /user-connections/confirm"+query, fmt.Sprintf(`{"code": %q, "on_behalf_of": %q}`, code, user))
}

// order runs the prompt, on behalf of a user if one is named.
func order(c Client, user ...string) Reply {
	c.TB.Helper()
	return c.Do("POST /runs?wait=1m", `{"prompt": "orders", "on_behalf_of": %q}`, strings.Join(user, ""))
}

// linkOf returns the login_url of a run, which must wait for a login.
func linkOf(run Reply) string {
	return run.Has("status", "waiting", "tool_calls.0.status", "needs_login", "tool_calls.0.login_url", "~/connect#").Field("tool_calls.0.login_url")
}
