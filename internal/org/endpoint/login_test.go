package endpoint_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/oauth/oauthtest"
)

func beginSignIn(in *Install) string {
	in.TB.Helper()
	return in.Do("POST /endpoints/e/oauth/start", "").Field("authorization_url")
}

// comeBack is the browser's visit to the callback, which carries no token.
func comeBack(in *Install, callback *url.URL) Reply {
	in.TB.Helper()
	return Client{TB: in.TB, URL: in.URL}.Send("GET /"+callback.RequestURI(), "")
}

func signIn(in *Install, issuer *oauthtest.Server) {
	in.TB.Helper()
	if page := comeBack(in, issuer.SignIn(in.TB, beginSignIn(in))); page.Status != http.StatusOK {
		in.TB.Fatal(page.Body)
	}
}

// signedIn adds the endpoint e behind a new authorization server, and signs in.
func signedIn(t *testing.T, in *Install, start kind, outer ...middleware) *oauthtest.Server {
	t.Helper()
	issuer := oauthtest.Start(t, oauthtest.Options{Scopes: []string{"read"}})
	guard := func(handler http.Handler) http.Handler {
		handler = issuer.Guard(handler)
		for _, wrap := range outer {
			handler = wrap(handler)
		}
		return handler
	}
	in.Do("POST /endpoints", `{"name": "e", %s, "auth": {"type": "oauth"}}`, start(t, guard)).Has("auth.needs_login", "true")
	signIn(in, issuer)
	return issuer
}

func TestSigningIn(t *testing.T) {
	forEachKind(t, func(t *testing.T, in *Install, start kind) {
		var server tap
		signedIn(t, in, start, server.around)
		in.Restart()
		in.Get("/endpoints/e").Has("auth.needs_login", "false", "error", Empty)
		in.Try("e", "getOrder", `{"id": 7}`).Has("status", "ok")
		in.MustNotHold(strings.TrimPrefix(server.value("Authorization"), "Bearer "))

		in.Do("DELETE /endpoints/e/oauth", "")
		in.Get("/endpoints/e").Has("auth.needs_login", "true")
		in.Try("e", "getOrder", `{"id": 7}`).Has("status", "error", "error", "~an admin has to connect")
	})
}

func TestACallbackCountsOnceAndOnlyWithItsState(t *testing.T) {
	forEachKind(t, func(t *testing.T, in *Install, start kind) {
		issuer := oauthtest.Start(t, oauthtest.Options{})
		in.Do("POST /endpoints", `{"name": "e", %s, "auth": {"type": "oauth"}}`, start(t, issuer.Guard))
		says := func(page Reply, text string) {
			t.Helper()
			if !strings.Contains(page.Body, text) {
				t.Errorf("the page lacks %q:\n%s", text, page.Body)
			}
		}
		denial := issuer.Deny(t, beginSignIn(in))
		query := denial.Query()
		query.Set("error_description", "<b>No</b>")
		denial.RawQuery = query.Encode()
		refusal := comeBack(in, denial)
		says(refusal, "Not connected")
		says(refusal, "&lt;b&gt;No&lt;/b&gt;")
		callback := issuer.SignIn(t, beginSignIn(in))
		altered := *callback
		altered.RawQuery = strings.Replace(callback.RawQuery, "state=", "state=x", 1)
		says(comeBack(in, &altered), "unknown")
		in.Get("/endpoints/e").Has("auth.needs_login", "true")

		in.Restart()
		says(comeBack(in, callback), "Toolroom can now use e")
		says(comeBack(in, callback), "finished")
		in.Try("e", "getOrder", `{"id": 7}`).Has("status", "ok")
		if n := issuer.Registrations(); n != 1 {
			t.Errorf("the client was registered %d times", n)
		}
	})
}

func TestFiftyCallsWithAnExpiredTokenCauseOneRefresh(t *testing.T) {
	forEachKind(t, func(t *testing.T, in *Install, start kind) {
		issuer := signedIn(t, in, start)
		fifty := Calls(slices.Repeat([]string{`getOrder {"id": 7}`}, 50)...)
		in.Model(fifty, Says("Done."), fifty, Says("Done."))
		for refreshes := 1; refreshes <= 2; refreshes++ { // the second needs the rotated token to have been saved
			issuer.ExpireAccessTokens()
			in.Run(Bind("e")).Has(`tool_calls.#(status=="ok")#|#`, "50")
			if got := issuer.Refreshes(); got != refreshes {
				t.Fatalf("%d refreshes, want %d", got, refreshes)
			}
			in.Restart()
		}
	})
}

func TestProcessesShareOneRefresh(t *testing.T) {
	forEachKind(t, func(t *testing.T, in *Install, start kind) {
		processes := []*Install{in, in.StartPeer(), in.StartPeer()}
		issuer := signedIn(t, in, start)
		in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
			if req.Results() != nil {
				return Says("Done.")
			}
			return Calls(slices.Repeat([]string{`getOrder {"id": 7}`}, 5)...)
		})
		for refreshes := 1; refreshes <= 3; refreshes++ {
			issuer.ExpireAccessTokens()
			var runs sync.WaitGroup
			for _, process := range processes {
				runs.Go(func() { process.Run(Bind("e")).Has(`tool_calls.#(status=="ok")#|#`, "5") })
			}
			if runs.Wait(); issuer.Refreshes() != refreshes {
				t.Fatalf("%d refreshes, want %d", issuer.Refreshes(), refreshes)
			}
		}
	})
}

func TestARunWaitsForAnAdminToSignInAgain(t *testing.T) {
	for name, endLogin := range map[string]func(*oauthtest.Server){
		"revoked":     (*oauthtest.Server).RevokeLogins,
		"more scopes": func(s *oauthtest.Server) { s.RequireScopes("read", "write") },
		"forgotten":   func(s *oauthtest.Server) { s.ForgetClients(); s.ExpireAccessTokens() },
	} {
		t.Run(name, func(t *testing.T) {
			forEachKind(t, func(t *testing.T, in *Install, start kind) {
				issuer := signedIn(t, in, start)
				endLogin(issuer)
				in.Model(Calls(`getOrder {"id": 7}`), Says("Done."))
				path := in.Run(Bind("e")).Has("status", "waiting", "tool_calls.0.status", "needs_login").Path()
				in.Get("/endpoints/e").Has("auth.needs_login", "true")

				in.Restart()
				in.Get("/inbox/"+in.Get("/inbox?status=needs_login&endpoint=e").Field("items.0.id")).Has("call.status", "needs_login")
				signIn(in, issuer)
				in.Await(path, "status", "completed").Has("tool_calls.0.status", "ok")
				in.Get("/inbox").Has("total", "0")
			})
		})
	}
}

func TestDeletingAnEndpointEndsTheWaitForItsLogin(t *testing.T) {
	forEachKind(t, func(t *testing.T, in *Install, start kind) {
		signedIn(t, in, start).RevokeLogins()
		in.Model(Calls(`getOrder {"id": 7}`), Says("Done."))
		path := in.Run(Bind("e")).Has("status", "waiting").Path()
		in.Do("DELETE /endpoints/e", "")
		in.Await(path, "status", "completed").Has("tool_calls.0.error", "~deleted")
	})
}

func TestClientCredentialsNeedNobody(t *testing.T) {
	forEachKind(t, func(t *testing.T, in *Install, start kind) {
		issuer := oauthtest.Start(t, oauthtest.Options{NoRegistration: true})
		body := `{"name": "e", %s, "auth": {"type": "oauth", "grant": "client_credentials", "client_id": %q, "secret": %q}}`
		in.Do("POST /endpoints", body, start(t, issuer.Guard), oauthtest.ClientID, oauthtest.ClientSecret).Has("auth.needs_login", "false")
		for range 2 {
			in.Try("e", "getOrder", `{"id": 7}`).Has("status", "ok")
			issuer.RevokeLogins()
		}
		in.Send("POST /endpoints/e/oauth/start", "").Refused(409, "sign-in")
		in.MustNotHold(oauthtest.ClientSecret)

		in.Do("PATCH /endpoints/e", `{"auth": {"secret": "not the secret"}}`)
		in.Do("POST /endpoints/e/test", "").Has("ok", "false", "stage", "sign_in")
	})
}

func TestAClientThatTheAdminRegistered(t *testing.T) {
	forEachKind(t, func(t *testing.T, in *Install, start kind) {
		issuer := oauthtest.Start(t, oauthtest.Options{NoRegistration: true})
		in.Do("POST /endpoints", `{"name": "e", %s, "auth": {"type": "oauth"}}`, start(t, issuer.Guard))
		in.Send("POST /endpoints/e/oauth/start", "").Refused(422, "client")

		in.Do("PATCH /endpoints/e", `{"auth": {"client_id": %q, "secret": %q}}`, oauthtest.ClientID, oauthtest.ClientSecret)
		signIn(in, issuer)
		in.Try("e", "getOrder", `{"id": 7}`).Has("status", "ok")
		in.Send("PATCH /endpoints/e", fmt.Sprintf(`{"auth": {"authorization_url": "%s/a", "token_url": "%[1]s/t"}}`, StartBackend(t).URL)).
			Refused(422, "give the secret again")
		in.Do("PATCH /endpoints/e", `{"auth": {"remove_secret": true}}`).Has("auth.client_id", oauthtest.ClientID, "auth.secret_preview", Empty)
	})
}
