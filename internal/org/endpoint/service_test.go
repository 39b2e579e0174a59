package endpoint_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

func TestAnEndpointsLife(t *testing.T) {
	t.Parallel()
	in := Start(t)
	server := in.MCP("notes", mcptest.Tool{Name: "find", Description: "Finds", ReadOnly: true}, mcptest.Tool{Name: "save"})
	id := in.Get("/endpoints/notes").Has("kind", "mcp", "active", "true", "tool_count", "2", "auth.type", "none", "warnings", "[]").Field("id")
	in.Get("/endpoints").Has("items.#.name", `["Platform Tools","notes"]`)
	first := in.Get("/endpoints/notes/tools?limit=1").Has("items.#.name", `["find"]`, "items.0.description", "Finds", "items.0.read_only", "true")
	in.Get("/endpoints/notes/tools?cursor="+first.Field("next_cursor")).Has("items.#.name", `["save"]`, "next_cursor", "null")

	server.SetTools(mcptest.Tool{Name: "find"}, mcptest.Tool{Name: "list"}, mcptest.Tool{Name: "save"})
	in.Do("POST /endpoints/notes/test", "").Has("ok", "true", "tool_count", "3")
	in.Get("/endpoints/notes").Has("tool_count", "2")
	in.Do("POST /endpoints/notes/refresh", "").Has("tool_count", "3")

	in.Do("POST /prompts", Prompt(`"name": "helper"`, Bind("notes")))
	in.Do("PATCH /endpoints/notes", `{"active": false, "read_only": {"list": true}}`).Has("active", "false")
	in.Restart()
	in.Get("/endpoints/"+id+"/tools").Has("items.#.read_only", "[false,true,false]")
	in.Try("notes", "save", `{"n": 12345678901234567890}`).Has("status", "ok", "result", "~12345678901234567890")

	in.Do("DELETE /endpoints/notes", "").Has("bound_by", `[{"project":"default","prompt":"helper","version":1,"by_name":true}]`)
	in.Send("GET /endpoints/notes", "").Refused(404, "notes")
}

func TestFaultyEndpointsAreRefused(t *testing.T) {
	t.Parallel()
	in := Start(t)
	mcp := fmt.Sprintf(`"name": "x", "kind": "mcp", "url": %q`, in.MCP("taken").URL)
	page := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Welcome</html>") }))
	for _, c := range []struct{ members, detail string }{
		{`"name": "x", "kind": "platform"`, "kind: must be mcp or http"},
		{`"name": "x", "kind": "mcp"`, "url: is required"},
		{`"name": "x", "kind": "mcp", "url": "ftp://127.0.0.1"`, "url:"},
		{`"name": "x", "kind": "mcp", "command": "true"`, "only be declared with --config"},
		{`"name": "x", "kind": "http"`, "either spec or spec_url"},
		{`"name": "x", "kind": "http", "spec": "just: words"`, "OpenAPI"},
		{fmt.Sprintf(`"name": "x", "kind": "http", "spec": %q`, Spec("/relative")), "url: is required"},
		{fmt.Sprintf(`"name": "x", "kind": "http", "spec_url": %q`, page), "spec_url:"},
		{fmt.Sprintf(`"name": "x", "kind": "mcp", "url": %q`, page), "protocol stage"},
		{strings.Replace(mcp, `"x"`, `"Platform Tools"`, 1), "name: is that of the built-in endpoint"},
		{mcp + `, "auth": {"type": "bearer"}`, "auth.secret: is required"},
		{mcp + `, "auth": {"secret": "s"}`, "auth.type:"},
		{mcp + `, "auth": {"type": "bearer", "secret": "two\nlines"}`, "auth.secret:"},
		{mcp + `, "auth": {"type": "api_key", "secret": "s", "header": "A", "query": "b"}`, "auth.query:"},
		{mcp + `, "headers": {"no spaces": "v"}`, "headers:"},
		{mcp + `, "projects": ["nowhere"]`, "projects[0]:"},
		{mcp + `, "approval": "some"`, "approval:"},
		{mcp + `, "timeout_ms": 999999999`, "--max-tool-timeout"},
	} {
		in.Send("POST /endpoints", "{"+c.members+"}").Refused(422, c.detail)
	}
	in.Send("POST /endpoints", "{"+strings.Replace(mcp, `"x"`, `"taken"`, 1)+"}").Refused(409, "taken")
	in.Get("/endpoints").Has("items.#", "2")
}

func TestLimitsOfAnEndpoint(t *testing.T) {
	t.Parallel()
	in := Start(t, func(o *app.Options) { o.Limits.MaxEndpointTools, o.Limits.MaxSpecBytes = 2, 2000 })
	server := in.MCP("two", mcptest.Tool{Name: "a"}, mcptest.Tool{Name: "b"})
	server.SetTools(mcptest.Tool{Name: "a"}, mcptest.Tool{Name: "b"}, mcptest.Tool{Name: "c"})
	in.Send("POST /endpoints/two/refresh", "").Refused(422, "2 tools")
	in.Get("/endpoints/two/tools").Has("items.#", "2")

	endless := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			fmt.Fprintln(w, "# a comment")
		}
	}))
	in.Send("POST /endpoints", fmt.Sprintf(`{"name": "x", "kind": "http", "spec_url": %q}`, endless)).Has("detail", "~limit")
}

func TestASpecMayBeLargerThanOtherBodies(t *testing.T) {
	t.Parallel()
	in := Start(t, func(o *app.Options) { o.Limits.MaxRequestBytes = 2000 })
	padded := Spec(StartBackend(t).URL) + strings.Repeat(" ", 4000)
	in.Do("POST /endpoints", `{"name": "orders", "kind": "http", "spec": %q}`, padded).Has("tool_count", "2", "title", "Orders")
	in.Do("PATCH /endpoints/orders", `{"spec": %q}`, padded)
	in.Send("POST /tools", Tool("t")+strings.Repeat(" ", 4000)).Refused(413, "limit")
}

func TestASharedInstallNeedsLeaveForPrivateAddresses(t *testing.T) {
	t.Parallel()
	in := Start(t)
	server := in.MCP("near", mcptest.Tool{Name: "a"})
	in.Options.Egress = egress.Policy{}
	in.Restart()
	if log := in.Logged(); !strings.Contains(log, "endpoint=near") || !strings.Contains(log, "--allow-net") {
		t.Errorf("the start did not warn of the endpoint:\n%s", log)
	}
	in.Do("POST /endpoints/near/test", "").Has("ok", "false", "stage", "address", "@this", "~--allow-net")
	in.Try("near", "a", "{}").Has("status", "error", "error", "~--allow-net")
	in.Send("POST /endpoints", fmt.Sprintf(`{"name": "x", "kind": "http", "spec_url": %q}`, server.URL)).Refused(422, "--allow-net")
}

func TestTryingAndRunningSendTheSameRequest(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.OpenAPI("orders")
	const arguments, request = `{"id": 7, "fields": ["a", "b"]}`, "GET /orders/7?fields=a,b"
	in.Try("orders", "getOrder", arguments).Has("status", "ok", "result", request)
	in.Try("orders", "getOrder", `{"id": "seven"}`).Has("status", "invalid", "error", "~/id")
	in.Send("POST /endpoints/orders/tools/nothing/try", "{}").Refused(404, "nothing")

	in.Model(Calls("getOrder "+arguments), Says("Done."))
	in.Run(Bind("orders")).Has("tool_calls.0.result", request, "tool_calls.0.endpoint", "orders")
}

func TestAnOverrideOfNoToolIsAWarning(t *testing.T) {
	forEachKind(t, func(t *testing.T, in *Install, start kind) {
		in.Do("POST /endpoints", `{"name": "e", %s, "read_only": {"getorder": false}}`, start(t, new(tap).around)).
			Has("warnings.#.location", `["read_only.getorder"]`)
		in.Do("PATCH /endpoints/e", `{"read_only": {"getOrder": false}}`).Has("warnings", "[]")
	})
}
