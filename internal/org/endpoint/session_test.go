package endpoint_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

func TestA401ForAnOldSessionCostsNoLogin(t *testing.T) {
	t.Parallel()
	in := Start(t)
	var latest, forgotten atomic.Value
	restarting := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			session := r.Header.Get("Mcp-Session-Id")
			if session == forgotten.Load() {
				http.Error(w, "Unauthorized: Session not found", http.StatusUnauthorized)
				return
			}
			if r.Method == http.MethodPost {
				latest.Store(session)
			}
			next.ServeHTTP(w, r)
		})
	}
	signedIn(t, in, func(t *testing.T, m middleware) string {
		return fmt.Sprintf(`"kind": "mcp", "url": %q`, mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{{Name: "pay"}}, Middleware: m}).URL)
	}, restarting)
	in.Try("e", "pay", `{}`).Has("status", "ok")

	forgotten.Store(latest.Load())
	in.Try("e", "pay", `{}`).Has("status", "ok")
	in.Get("/endpoints/e").Has("auth.needs_login", "false")
}

func TestALoadBalancersCookieJoinsTheEndpointsOwn(t *testing.T) {
	t.Parallel()
	in := Start(t)
	var cookies atomic.Value
	server := mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{{Name: "pay"}}, Middleware: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			cookies.Store(r.Header.Get("Cookie"))
			http.SetCookie(w, &http.Cookie{Name: "node", Value: "b"})
			next.ServeHTTP(w, r)
		})
	}})
	in.Do("POST /endpoints", `{"name": "e", "kind": "mcp", "url": %q, "headers": {"Cookie": "login=made-up"}}`, server.URL)
	in.Try("e", "pay", `{}`).Has("status", "ok")
	if got := cookies.Load(); got != "login=made-up; node=b" {
		t.Errorf("the server got the cookies %q", got)
	}
}
