package endpoint_test

import (
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/testenv"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
)

func declaring(declared ...endpoint.Params) func(*app.Options) {
	return func(o *app.Options) { o.File.Endpoints = declared }
}

func TestADeclaredEndpointFollowsTheFile(t *testing.T) {
	t.Parallel()
	one := mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{{Name: "one"}}})
	two := mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{{Name: "two"}}})
	in := Start(t, declaring(endpoint.Params{Name: "e", Kind: endpoint.MCP, URL: one.URL}))
	id := in.Get("/endpoints/e").Has("source", "config", "tool_count", "1").Field("id")
	in.Send("PATCH /endpoints/e", `{"name": "f"}`).Refused(409, "config file")
	in.Send("DELETE /endpoints/e", "").Refused(409, "config file")
	in.Do("PATCH /endpoints/e", `{"active": false}`)

	in.Options.File.Endpoints[0].URL = two.URL
	in.Restart()
	in.Get("/endpoints/e").Has("id", id, "active", "false")
	in.Do("PATCH /endpoints/e", `{"active": true}`)
	in.Model(Calls("two {}"), Says("Done."))
	in.Run(Bind("e")).Has("tool_calls.0.status", "ok")

	in.Options.File.Endpoints = nil
	in.Restart()
	in.Send("POST /runs", `{"prompt": `+Prompt(Bind("e"))+`}`).Refused(422, "no longer declared")
	in.Do("DELETE /endpoints/e", "")

	in.MCP("e")
	declaring(endpoint.Params{Name: "e", Kind: endpoint.MCP, URL: one.URL})(&in.Options)
	in.Restart()
	if in.Get("/endpoints/e").Has("source", "api"); !strings.Contains(in.Logged(), "is ignored") {
		t.Error("the start did not warn of the clash")
	}
}

func TestADeclaredEndpointKeepsPeoplesKeysAndItsToolsFromStartToStart(t *testing.T) {
	t.Parallel()
	var seen tap
	server := mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{{Name: "one"}}, Middleware: seen.around})
	perPerson := endpoint.Auth{Scheme: endpoint.Scheme{Type: endpoint.Bearer, PerPerson: true}}
	in := Start(t, declaring(endpoint.Params{Name: "e", Kind: endpoint.MCP, URL: server.URL, Auth: perPerson}))
	in.Get("/endpoints/e").Has("auth.needs_login", "true", "error", Empty)
	admin := in.Join("admin@example.com", "admin")
	admin.Do("PUT /connections/e", `{"secret": "the admin's key"}`)

	in.Options.File.Endpoints[0].MaxConcurrency = 2
	in.Restart()
	in.Get("/endpoints/e").Has("auth.needs_login", "false", "tool_count", "1", "error", Empty)
	admin.URL = in.URL
	admin.Try("e", "one", `{}`).Has("status", "ok")
	seen.saw(t, "Authorization", "Bearer the admin's key")

	in.Options.File.Endpoints[0].URL = serve(t, http.NotFoundHandler())
	in.Restart()
	in.Get("/endpoints/e").Has("auth.needs_login", "true", "auth.connections", Absent)
}

func TestAServerThatIsDownAtTheStartIsDiscoveredAtItsFirstUse(t *testing.T) {
	t.Parallel()
	var up atomic.Bool
	server := mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{{Name: "a"}}, Middleware: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if up.Load() {
				next.ServeHTTP(w, r)
			} else {
				w.WriteHeader(http.StatusBadGateway)
			}
		})
	}})
	in := Start(t, declaring(endpoint.Params{Name: "e", Kind: endpoint.MCP, URL: server.URL}))
	in.Model(Calls("a {}"), Says("Done."))
	in.Get("/endpoints/e").Has("error", "~502")
	in.Send("POST /runs", `{"prompt": `+Prompt(Bind("e"))+`}`).Refused(422, "could not be discovered")

	up.Store(true)
	in.Run(Bind("e")).Has("tool_calls.0.status", "ok")
	in.Get("/endpoints/e").Has("error", Empty)
}

func TestACommandsCredentialsAreRedactedFromItsOutput(t *testing.T) {
	t.Parallel()
	shell, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("there is no sh")
	}
	var declared []endpoint.Params
	for i, given := range []endpoint.Process{
		{Args: []string{"--api-key", key}},
		{Args: []string{"--token=" + key}},
		{Args: []string{"--header", "Authorization: Bearer " + key}},
		{Args: []string{"-e", "GITHUB_PAT=" + key}},
		{Args: []string{"--dsn=postgres://shop:" + key + "@db.example/shop"}},
		{Args: []string{"https://notes.example/mcp?apiKey=" + key}},
		{Env: map[string]string{"SETTING": "postgres://shop:" + key + "@db.example/shop"}},
	} {
		given.Command, given.Args = shell, append([]string{"-c", `echo "cannot use $* $SETTING" >&2; exit 1`, "server"}, given.Args...)
		declared = append(declared, endpoint.Params{Name: fmt.Sprint("e", i), Kind: endpoint.MCP, Process: given})
	}
	in := Start(t, declaring(declared...))
	for _, declared := range declared {
		in.Get("/endpoints/"+declared.Name).Has("error", "~cannot use", "error", "~[redacted]").Lacks(key)
	}
	in.MustNotHold(key)
}

func TestACommandOnThePythonSDK(t *testing.T) {
	t.Parallel()
	script := filepath.Join(testenv.Root(t), "internal", "core", "tool", "mcptool", "testdata", "server.py")
	process := endpoint.Process{Command: testenv.Python(t, "mcp", "uvicorn"), Args: []string{script, "stdio"}, Env: map[string]string{"API_KEY": key}}
	in := Start(t, declaring(endpoint.Params{Name: "e", Kind: endpoint.MCP, Process: process}))
	in.Model(Calls(`forecast {"places": [{"city": "Oslo"}]}`, "radar {}"), Says("Done."))
	in.Run(Bind("e")).Has("tool_calls.0.result", "~4.5", "tool_calls.1.images.0.media_type", "image/png")
	in.Get("/endpoints/e").Lacks(key)
	in.MustNotHold(key)
}
