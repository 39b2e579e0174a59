package prompt_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

var (
	find = mcptest.Tool{Name: "find", ReadOnly: true}
	save = mcptest.Tool{Name: "save", Schema: `{"type": "object", "required": ["repo", "title"],
		"properties": {"repo": {"type": "string"}, "title": {"type": "string"}, "size": {"type": "integer"}}}`}
)

const saveCall = `save {"repo": "r", "title": "t"}`

func offered(t *testing.T, fake *llmtest.Server, request int, want ...string) {
	t.Helper()
	if got := fake.Requests()[request].ToolNames(); !slices.Equal(got, want) {
		t.Errorf("request %d offers %q, want %q", request, got, want)
	}
}

func TestOneRoundUsesEveryKindOfTool(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.MCP("notes", find)
	backend := in.OpenAPI("orders")
	in.Model(Calls(`find {"q":1}`, `getOrder {"id": 7}`, `own {"n": 2}`), Says("Done."))
	in.Run(Tools(HTTPTool("own", "get", backend.URL+"/own")), `"bindings": [{"endpoints": [{"endpoint": "notes"}, {"endpoint": "orders"}]}]`).Has(
		"output", "Done.", "rounds", "1",
		"tool_calls.#.endpoint", `["notes","orders",""]`,
		"tool_calls.#.result", `["{\"q\":1}","GET /orders/7","GET /own?n=2"]`)
}

func TestOnlyBoundToolsCanBeCalled(t *testing.T) {
	t.Parallel()
	for _, tools := range []string{`"read_only"`, `["find"]`} {
		in := Start(t)
		server := in.MCP("notes", find, save)
		fake := in.Model(Calls("find {}", saveCall), Says("Done."))
		in.Run(Bind("notes", `"tools": `+tools)).Has("tool_calls.#.status", `["ok","invalid"]`)
		if offered(t, fake, 0, "find"); len(server.Calls()) != 1 {
			t.Errorf("the server had %d calls", len(server.Calls()))
		}
	}
}

func TestAllGainsNewToolsButNotInARunThatHasBegun(t *testing.T) {
	t.Parallel()
	in := Start(t)
	server := in.MCP("notes", find)
	fake := in.Model(Says("One."), Says("Two."), Says("Three."))
	in.Do("POST /prompts", Prompt(`"name": "p"`, Bind("notes")))
	path := in.Do("POST /runs?wait=1m", `{"prompt": "p"}`).Path()

	server.SetTools(find, save)
	in.Do("POST /endpoints/notes/refresh", "")
	in.Do("POST "+path+"/messages?wait=1m", `{"content": "More"}`)
	in.Do("POST /runs?wait=1m", `{"prompt": "p"}`)
	offered(t, fake, 1, "find")
	offered(t, fake, 2, "find", "save")
}

func TestFixedArgumentsAreHiddenAndWin(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.MCP("notes", find, save)
	fake := in.Model(Calls(`save {"title":"t"}`, `save {"repo":"another","title":"t"}`, `find {}`), Says("Done."))
	document := Prompt(Bind("notes", `"fixed": {"repo": "ours/{{repo}}", "size": "{{size}}"}`))
	in.Do("POST /prompts", strings.Replace(document, "{", `{"name": "p", `, 1))

	const sent = `{"title":"t","repo":"ours/a\"b","size":3}`
	in.Do("POST /runs?wait=1m", `{"prompt": "p", "variables": {"repo": "a\"b", "size": "3"}}`).
		Has("tool_calls.0.result", sent, "tool_calls.1.result", sent, "tool_calls.2.result", "{}")
	if schema := fake.Requests()[0].Tools[1].Parameters; strings.Contains(schema, "repo") || strings.Contains(schema, "size") {
		t.Errorf("the model saw %s", schema)
	}
	in.Send("POST /runs", `{"prompt": "p", "variables": {"repo": "a", "size": "big"}}`).Refused(422, "fixed.size")
	in.Send("POST /runs", `{"prompt": "p", "variables": {"size": "3"}}`).Refused(422, "repo")
}

func TestApprovalIsNeverBelowTheEndpoints(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ endpoint, binding, want string }{
		{`{}`, "none", `["ok","ok"]`},
		{`{}`, "writes", `["ok","needs_approval"]`},
		{`{"approval": "writes"}`, "none", `["ok","needs_approval"]`},
		{`{"approval": "writes"}`, "all", `["needs_approval","needs_approval"]`},
		{`{"read_only": {"find": false, "save": true}}`, "writes", `["needs_approval","ok"]`},
	} {
		in := Start(t)
		in.MCP("notes", find, save)
		in.Do("PATCH /endpoints/notes", c.endpoint)
		in.Model(Calls("find {}", saveCall), Says("Done."))
		in.Run(Bind("notes", fmt.Sprintf(`"approval": %q`, c.binding))).Has("tool_calls.#.status", c.want)
	}
}

func TestEachBindingCountsItsOwnRounds(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.MCP("a", find)
	in.MCP("b", save)
	fake := in.Model(Calls("find {}"), Calls("find {}", saveCall), Calls(saveCall), Says("Enough."))
	in.Run(`"bindings": [{"max_tool_rounds": 1, "endpoints": [{"endpoint": "a"}]}, {"max_tool_rounds": 2, "endpoints": [{"endpoint": "b"}]}]`).
		Has("stop_reason", "round_limit", "tool_calls.#.status", `["ok","invalid","ok","ok"]`)
	offered(t, fake, 0, "find", "save")
	offered(t, fake, 1, "save")
}

func TestNamesakesStayApartAtEveryProvider(t *testing.T) {
	t.Parallel()
	in := Start(t)
	long := strings.Repeat("a long name ", 7)
	in.MCP(long+"one", mcptest.Tool{Name: "search", Handler: mcptest.Reply(mcptest.Text("first"))})
	in.MCP(long+"two", mcptest.Tool{Name: "search", Handler: mcptest.Reply(mcptest.Text("second"))})
	own := Tools(HTTPTool("search", "get", StartBackend(t).URL))
	bindings := fmt.Sprintf(`"bindings": [{"endpoints": [{"endpoint": "%sone"}, {"endpoint": "%[1]stwo"}]}]`, long)
	for _, kind := range llmtest.Kinds() {
		in.Provider(string(kind), kind, func(req llmtest.Request) llmtest.Turn {
			if names := req.ToolNames(); req.Results() == nil {
				return Calls("search {}", names[1]+" {}", names[2]+" {}")
			}
			return Says("Done.")
		})
		in.Do("POST /runs?wait=1m", `{"model": "%s/m", "prompt": %s}`, kind, Prompt(own, bindings)).
			Has("output", "Done.", "tool_calls.#.name", `["search","search","search"]`, "tool_calls.#.result", `["GET /","first","second"]`)
	}
}

func TestToolsNeverVanishSilently(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ request, body, call, start string }{
		{"PATCH", `{"active": false}`, "switched off", `"notes" is switched off`},
		{"PATCH", `{"projects": ["other"]}`, "no longer use", `no endpoint "notes"`},
		{"DELETE", "", "deleted", `no endpoint "notes"`},
	} {
		in := Start(t)
		in.Do("POST /projects", `{"name": "other"}`)
		server := in.MCP("notes", find)
		in.Model(Calls("ask {}"), Calls("find {}"), Says("Done."))
		held := in.Run(Bind("notes"), Tools(Tool("ask")))
		in.Do(c.request+" /endpoints/notes", c.body)

		in.Do("POST "+held.Path()+"/tool-results?wait=1m", `{"results": [{"call_id": %q, "content": "Go on"}]}`, held.CallID(0)).
			Has("status", "completed", "tool_calls.1.error", "~"+c.call)
		in.Send("POST /runs", `{"prompt": `+Prompt(Bind("notes"))+`}`).Refused(422, c.start)
		if len(server.Calls()) != 0 {
			t.Error("the server was called")
		}
	}
}

func TestFaultyBindingsAreRefused(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Model()
	in.MCP("notes", find, save)
	for member, detail := range map[string]string{
		Bind("nothing"):                                                                                "bindings[0].endpoints[0].endpoint",
		Bind("notes", `"tools": ["find", "x"]`):                                                        "bindings[0].endpoints[0].tools[1]",
		Bind("notes", `"tools": []`):                                                                   "at least one",
		Bind("notes", `"tools": "some"`):                                                               "all, read_only or a list",
		Bind("notes", `"fixed": {"rep": "x"}`):                                                         "fixed.rep",
		Bind("notes", `"fixed": {"repo": 1}`):                                                          "fixed.repo",
		Bind("notes", `"approval": "sometimes"`):                                                       "approval",
		`"bindings": [{"max_result_bytes": 0, "endpoints": [{"endpoint": "notes"}]}]`:                  "bindings[0].max_result_bytes",
		`"bindings": [{"endpoints": []}]`:                                                              "must not be empty",
		`"bindings": [{"max_tool_rounds": 501, "endpoints": [{"endpoint": "notes"}]}]`:                 "bindings[0].max_tool_rounds",
		`"bindings": [{"endpoints": [{"endpoint": "notes"}]}, {"endpoints": [{"endpoint": "notes"}]}]`: "bound twice",
	} {
		in.Send("POST /runs", `{"prompt": `+Prompt(member)+`}`).Refused(422, detail)
	}
	in.Get("/runs").Has("items.#", "0")
}
