package endpoint_test

import (
	"cmp"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

func TestAFailedTestNamesItsStageAndAFailedRefreshKeepsTheTools(t *testing.T) {
	t.Parallel()
	for stage, fault := range map[string]http.HandlerFunc{
		"sign_in":  func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) },
		"protocol": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Moved</html>") },
	} {
		t.Run(stage, func(t *testing.T) {
			t.Parallel()
			in := Start(t)
			var broken atomic.Bool
			server := mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{{Name: "a"}}, Middleware: func(next http.Handler) http.Handler {
				return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					if broken.Load() {
						fault(w, r)
					} else {
						next.ServeHTTP(w, r)
					}
				})
			}})
			in.Do("POST /endpoints", `{"name": "e", "kind": "mcp", "url": %q}`, server.URL)
			before := in.Get("/endpoints/e")
			broken.Store(true)

			if in.Do("POST /endpoints/e/test", "").Has("ok", "false", "stage", stage).Field("hint") == "" {
				t.Error("the test does not say what to try")
			}
			in.Send("POST /endpoints/e/refresh", "").Refused(422, strings.ReplaceAll(stage, "_", "-"))
			in.Send("PATCH /endpoints/e", fmt.Sprintf(`{"url": %q}`, server.URL+"?v=2")).Refused(422, strings.ReplaceAll(stage, "_", "-"))
			in.Get("/endpoints/e").Has("url", server.URL, "refreshed_at", before.Field("refreshed_at"), "failed_in", "discovery")
			in.Get("/endpoints/e/tools").Has("items.#.name", `["a"]`)
		})
	}
}

func TestStagesOfAnAPI(t *testing.T) {
	t.Parallel()
	in := Start(t)
	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	t.Cleanup(untrusted.Close)
	gone := httptest.NewServer(nil)
	gone.Close()
	for stage, url := range map[string]string{
		"address": gone.URL,
		"tls":     untrusted.URL,
		"sign_in": serve(t, mcptest.Require("X-Key", key)(http.NotFoundHandler())),
		"":        serve(t, http.NotFoundHandler()),
	} {
		in.Do("POST /endpoints", `{"name": "e%s", "kind": "http", "spec": %q}`, stage, Spec(url))
		in.Do("POST /endpoints/e"+stage+"/test", "").Has("ok", fmt.Sprint(stage == ""), "stage", cmp.Or(stage, Absent))
	}
}
