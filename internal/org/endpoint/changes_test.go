package endpoint_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
)

func searchTool(limit int) mcptest.Tool {
	return mcptest.Tool{Name: "search", Description: "Finds issues", ReadOnly: true, Schema: fmt.Sprintf(
		`{"type": "object", "properties": {"repo": {"type": "string"}, "limit": {"type": "integer", "maximum": %d}}, "required": ["repo"]}`, limit)}
}

func latestChange(e Reply) string {
	return "/endpoints/" + e.Field("id") + "/changes/" + e.Field("latest_change.id")
}

// of returns the path, in a report, of a field of a tool's impact.
func of(tool, field string) string { return fmt.Sprintf(`items.#(name==%q).%s`, tool, field) }

func TestAChangedMCPServerGivesItsImpactReport(t *testing.T) {
	t.Parallel()
	in := Start(t)
	server := in.MCP("github", searchTool(100), mcptest.Tool{Name: "close"}, mcptest.Tool{Name: "star", ReadOnly: true}, mcptest.Tool{Name: "same"})
	in.MCP("gitlab", searchTool(100))
	in.Model(Calls(`search {"limit": 50}`, `search {"limit": 5}`, `search {"limit": 500}`, `close {}`), Says("Done"),
		Calls(`search {"repo": "b", "limit": 60}`), Says("Done"), Calls(`search {"repo": "c", "limit": 70}`), Says("Done"))
	in.Do("POST /prompts", Prompt(`"name": "named"`, Bind("github", `"tools": ["search", "close"]`, `"fixed": {"repo": "a"}`)))
	in.Do("PUT /prompts/named/labels/production", `{"version": 1}`)
	in.Do("POST /prompts", Prompt(`"name": "named"`, Bind("github")))
	in.Do("POST /prompts", Prompt(`"name": "named"`, Bind("github", `"tools": ["same"]`)))
	in.Do("POST /prompts", Prompt(`"name": "reads"`, Bind("github", `"tools": "read_only"`)))
	in.Do("POST /pipelines", Pipeline(Subtask("n", "end", LLMField("a", "long_text", Prompt(Bind("github"))))))
	run := in.Do("POST /runs?wait=1m", `{"prompt": "named@production"}`)
	in.Run(Bind("gitlab"))
	in.Do("POST /projects", `{"name": "hidden"}`)
	in.Do("POST /prompts?project=hidden", Prompt(`"name": "theirs"`, Bind("github")))
	in.Do("POST /runs?wait=1m&project=hidden", `{"prompt": "theirs"}`)

	in.Do("POST /endpoints/github/refresh", "").Has("latest_change", Absent)
	server.SetTools(searchTool(10), mcptest.Tool{Name: "star", Description: "Now it notifies"}, mcptest.Tool{Name: "same"}, mcptest.Tool{Name: "fork"})
	path := latestChange(in.Do("POST /endpoints/github/refresh", ""))
	in.Restart()

	const uses = "#.[prompt,version,labels,by,effect]"
	in.Join("viewer@example.com", "viewer of default").Get(path).Lacks("hidden").Lacks("theirs").Has(
		"status", "applied", "cause", "refresh", "added", `["fork"]`, "removed", `["close"]`, "changed", `["search","star"]`,
		of("search", "fields"), `["parameters"]`,
		of("search", "before.parameters.properties.limit.maximum"), "100", of("search", "after.parameters.properties.limit.maximum"), "10",
		of("search", "prompts."+uses), `[["named",1,["production"],"name","breaks"],["reads",1,["latest"],"read_only","changes"]]`,
		of("search", "calls_checked"), "2", of("search", "calls_invalid"), "1",
		of("search", "invalid_calls.0.call_id"), run.CallID(0), of("search", "invalid_calls.0.arguments"), `{"limit":50,"repo":"a"}`,
		of("search", "invalid_calls.0.reason"), "~/limit",
		of("star", "fields"), `["description","read_only","annotations"]`,
		of("star", "prompts."+uses), `[["reads",1,["latest"],"read_only","loses"]]`,
		of("close", "prompts."+uses), `[["named",1,["production"],"name","breaks"]]`,
		of("close", "invalid_calls.#.reason"), `["the tool has been removed"]`,
		of("fork", "prompts"), "[]", of("fork", "pipeline_fields.#.[pipeline,field,by,effect]"), `[["p","a","all","gains"]]`,
	)
	in.Get(path).Has(of("search", "invalid_calls.#.project"), `["default","hidden"]`, of("fork", "prompts.0.prompt"), "theirs")
	in.Get(path+"?limit=1&cursor=close").Has("items.#.name", `["fork"]`, "next_cursor", "fork")
	in.Send("GET "+strings.Replace(path, in.Get("/endpoints/github").Field("id"), "gitlab", 1), "").Refused(http.StatusNotFound, "change")
	in.Send("POST "+path+"/accept", "").Refused(http.StatusConflict, "is applied")
}

func TestAReportSaysWhichPromptsCanNoLongerRun(t *testing.T) {
	t.Parallel()
	in := Start(t)
	takes := func(name, parameter string) mcptest.Tool {
		return mcptest.Tool{Name: name, Schema: fmt.Sprintf(`{"type": "object", "properties": {%q: {"type": "string"}}}`, parameter)}
	}
	server := in.MCP("github", takes("search", "repo"), takes("star", "repo"), takes("close", "id"))
	in.Model(Says("Done"))
	for name, fields := range map[string]string{
		"alone":  Bind("github", `"tools": ["search"]`, `"fixed": {"repo": "a"}`),
		"beside": Bind("github", `"fixed": {"repo": "a"}`),
		"forced": Bind("github") + `, "tool_choice": {"name": "close"}`,
	} {
		in.Do("POST /prompts", Prompt(fmt.Sprintf(`"name": %q`, name), fields))
	}
	server.SetTools(takes("search", "repository"), takes("star", "repo"))
	in.Get(latestChange(in.Do("POST /endpoints/github/refresh", ""))).Has(
		of("search", "prompts.#.[prompt,effect]"), `[["alone","breaks"],["beside","changes"],["forced","breaks"]]`,
		of("close", "prompts.#.[prompt,effect]"), `[["beside","loses"],["forced","breaks"]]`)
	in.Send("POST /runs", `{"prompt": "alone"}`).Refused(http.StatusUnprocessableEntity, "fixed.repo")
	in.Send("POST /runs", `{"prompt": "forced"}`).Refused(http.StatusUnprocessableEntity, "tool_choice")
	in.Do("POST /runs", `{"prompt": "beside"}`)
}

func TestAHeldChangeTakesEffectOnlyAsItWasShown(t *testing.T) {
	t.Parallel()
	in := Start(t)
	server := in.MCP("github", searchTool(100))
	in.Do("PATCH /endpoints/github", `{"hold_changes": true}`)
	refreshTo := func(limit int) string {
		server.SetTools(searchTool(limit))
		return latestChange(in.Do("POST /endpoints/github/refresh", ""))
	}
	const maximum = "items.0.parameters.properties.limit.maximum"

	first := refreshTo(30)
	if again := refreshTo(30); again != first {
		t.Errorf("the same change is held as %s and as %s", first, again)
	}
	in.Model(Calls(`search {"repo": "a", "limit": 50}`), Says("Done"))
	in.Run(Bind("github")).Has("tool_calls.0.status", "ok")
	in.Get(first).Has("status", "held", "items.0.calls_invalid", "1")

	second := refreshTo(20)
	in.Send("POST "+first+"/accept", "").Refused(http.StatusConflict, "is superseded")
	server.SetTools(searchTool(10))
	in.Do("POST "+second+"/accept", "").Has("latest_change.status", "accepted", "latest_change.decided_by", "TOOLROOM_ADMIN_TOKEN")
	in.Send("POST "+second+"/dismiss", "").Refused(http.StatusConflict, "is accepted")
	in.Get("/endpoints/github/tools").Has(maximum, "20")

	in.Do("POST "+refreshTo(10)+"/dismiss", "")
	in.Get("/endpoints/github/tools").Has(maximum, "20")
	refreshTo(10)
	refreshTo(20)
	in.Get("/endpoints/github/changes").Has("items.#.status", `["superseded","dismissed","accepted","superseded"]`)
	in.Get("/audit?limit=1000").Has(`items.#(action=="dismiss").target.name`, "github")
}

func TestAStartReportsAChangedConfigOnce(t *testing.T) {
	t.Parallel()
	backend := StartBackend(t)
	declare := func(spec string) func(*app.Options) {
		return func(o *app.Options) {
			o.File.Endpoints = []endpoint.Params{{Name: "orders", Kind: endpoint.HTTP, Spec: endpoint.Spec(spec), Rules: endpoint.Rules{HoldChanges: true}}}
		}
	}
	in := Start(t, declare(Spec(backend.URL)))
	in.Get("/endpoints/orders").Has("tool_count", "2", "latest_change", Absent)
	declare(strings.Replace(Spec(backend.URL), "/notes", "/memos", 1))(&in.Options)
	in.Restart()
	path := latestChange(in.Get("/endpoints/orders"))
	in.Get(path).Has("cause", "automatic", "status", "held", "items.0.fields", `["description","annotations","execution"]`, "items.0.after.execution.path", "/memos")
	in.Try("orders", "addNote", `{}`).Has("result", "~POST /notes")

	in.Do("POST "+path+"/dismiss", "")
	in.Restart()
	in.Get("/endpoints/orders/changes").Has("items.#.status", `["dismissed"]`)
}

func TestAnEditIsReportedAndItsBaseURLHeldWithIt(t *testing.T) {
	t.Parallel()
	in := Start(t)
	backend := in.OpenAPI("orders")
	in.Do("PATCH /endpoints/orders", `{"hold_changes": true, "read_only": {"addNote": true}}`).
		Has("latest_change.status", "applied", "latest_change.cause", "edit", "latest_change.changed", `["addNote"]`)
	held := in.Do("PATCH /endpoints/orders", `{"spec": %q}`, strings.Replace(Spec(backend.URL+"/v2"), "addNote", "addMemo", 1)).
		Has("latest_change.status", "held", "url", backend.URL)
	in.Try("orders", "addNote", `{}`).Has("result", "~POST /notes")
	in.Do("POST "+latestChange(held)+"/accept", "")
	in.Try("orders", "addMemo", `{}`).Has("result", "~POST /v2/notes")
}

func TestAnEditOfAProjectToolIsReported(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	lookup := HTTPTool("lookup", "get", backend.URL)
	in.Do("POST /tools", lookup)
	in.Do("POST /tools", lookup)
	in.Model(Calls(`lookup {"n": 1.5}`), Says("Done"), Calls(`lookup {"n": 2.5}`), Says("Done"))
	in.Do("POST /prompts", Prompt(`"name": "linker"`, Tools(`{"link": "lookup"}`)))
	in.Do("POST /runs?wait=1m", `{"prompt": "linker"}`)
	in.Run(Tools(lookup))

	in.Do("POST /tools", strings.Replace(HTTPTool("lookup", "get", backend.URL, `"approval": true`), "number", "integer", 1))
	id := in.Get("/tools/lookup/changes").Has("items.#", "1").Field("items.0.id")
	in.Get("/tools/lookup/changes/"+id).Has("items.0.fields", `["parameters","execution"]`,
		"items.0.prompts.#.[prompt,by,effect]", `[["linker","link","pinned"]]`, "items.0.invalid_calls.#.arguments.n", "[1.5]")
}

func TestASecretInADocumentsPathIsInNoReportAndNoPreview(t *testing.T) {
	t.Parallel()
	const key = "key-of-this-customer"
	in, backend := Start(t), StartBackend(t)
	in.Do("POST /endpoints", `{"name": "orders", "kind": "http", "spec": %q, "approval": "all", "auth": {"type": "bearer", "secret": %q}}`, Spec(backend.URL), key)
	changed := in.Do("PATCH /endpoints/orders", `{"spec": %q}`, strings.Replace(Spec(backend.URL), "/notes", "/"+key, 1))
	in.Get(latestChange(changed)).Lacks(key).Has("items.0.after.execution.path", "/[redacted]")
	in.Model(Calls(`addNote {}`))
	in.Run(Bind("orders"))
	in.Get("/inbox/"+in.Get("/inbox").Field("items.0.id")).Lacks(key).Has("request.headers.Authorization", "Bearer [redacted]")
}
