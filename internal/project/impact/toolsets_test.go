package impact_test

import (
	"path"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

func TestAToolsetBreaksOnlyInTheEntryThatNoLongerFits(t *testing.T) {
	t.Parallel()
	in := Start(t)
	const text = `{"type": "string"}`
	server := in.MCP("mail", takes("get", "id", text), takes("list", "folder", `{"enum": ["home", "work"]}`), mcptest.Tool{Name: "ping"})
	in.Do("PATCH /endpoints/mail", `{"hold_changes": true}`)
	in.Do("POST /toolsets", `{"name": "desk", "bindings": [{"endpoints": [
		{"endpoint": "mail", "tools": ["get"]},
		{"endpoint": "mail", "tools": ["list", "ping"], "fixed": {"folder": "work"}}]}]}`)
	in.Do("PUT /toolsets/desk/labels/live", `{"version": 1}`)
	in.Do("POST /toolsets", `{"name": "desk", `+Bind("mail", `"tools": ["g*"]`)+`}`)
	in.Do("POST /toolsets", `{"name": "unconcerned", `+Bind("mail", `"tools": ["ping"]`)+`}`)

	server.SetTools(takes("get", "number", text), takes("list", "folder", `{"enum": ["home"]}`), mcptest.Tool{Name: "ping"})
	change := "/endpoints/mail/changes/" + in.Do("POST /endpoints/mail/refresh", "").Field("latest_change.id")
	readReport := func() (reason string) {
		return in.Get(change).Has("items.#.name", `["get","list"]`,
			"items.0.toolsets.#.[toolset,version,labels,by,effect]", `[["desk",2,["latest"],"pattern","changes"],["desk",1,["live"],"name","changes"]]`,
			"items.1.toolsets.#.[toolset,version,effect]", `[["desk",1,"breaks"]]`).Field("items.1.toolsets.0.reason")
	}
	readReport()
	in.Get("/toolsets/desk@live/tools").Has("items.#.name", `["get","list","ping"]`) // while the change is held

	in.Do("POST "+change+"/accept", "")
	reason := readReport()
	warning := in.Get("/toolsets/desk@live/tools").Has("items.#.name", `["get"]`).Field("warnings.0")
	if !strings.Contains(reason, "fixed.folder") || !strings.HasSuffix(warning, reason) {
		t.Errorf("the report's reason is %q, and the toolset's warning %q", reason, warning)
	}
}

func TestAToolsetKeepsItsCopyOfAProjectTool(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Do("POST /tools", Tool("ask"))
	in.Do("POST /toolsets", `{"name": "follows", "tools": [{"link": "ask"}]}`)
	in.Do("POST /toolsets", `{"name": "numbered", "tools": [{"link": "ask@1"}]}`)
	in.Do("POST /tools", Tool("ask", `"idempotent": true`))

	in.Get("/tools/ask/changes/"+in.Get("/tools/ask/changes").Field("items.0.id")).
		Has("items.0.toolsets.#.[toolset,by,effect]", `[["follows","link","pinned"]]`, "items.0.prompts", "[]")
	in.Get("/toolsets/follows").Has("document.tools", `[{"link":"ask"}]`, "standalone.tools.0.definition.schema.name", "ask").Lacks("idempotent")
}

func TestAnEndpointAndASecretNameTheirToolsets(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.MCP("mail", mcptest.Tool{Name: "ping"})
	in.Do("POST /secrets", `{"name": "KEY", "value": "not to be shown", "origins": ["https://shop.example"]}`)
	in.Do("POST /tools", HTTPTool("pay", "post", "https://shop.example/pay?key={{secrets.KEY}}"))
	in.Do("POST /toolsets", `{"name": "by id", `+Bind(in.Get("/endpoints/mail").Field("id"))+`}`)
	in.Do("POST /toolsets", `{"name": "by name", `+Bind("mail")+`}`)
	in.Do("POST /toolsets", `{"name": "by name", "tools": [{"link": "pay"}]}`)

	in.Get("/secrets/KEY/uses").Has("items.#.[kind,name,version]", `[["tool","pay",1],["toolset","by name",2]]`)
	const uses = `[["default","by id",1,false],["default","by name",1,true]]`
	in.Get("/endpoints/mail/uses").Has("toolsets.#.[project,toolset,version,by_name]", uses, "bound_by", "[]")
	in.Do("DELETE /endpoints/mail", "").Has("toolsets.#.[project,toolset,version,by_name]", uses)
}

func TestTheCallsOfClientsAreValidated(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	server := in.MCP("mail", takes("list", "folder", `{"enum": ["home", "work"]}`))
	in.Do("POST /tools", HTTPTool("ping", "get", backend.URL))
	in.Toolset("listed", Bind("mail"), Tools(`{"link": "ping"}`))
	in.Toolset("searched", `"bindings": [{"search": true, "endpoints": [{"endpoint": "mail"}]}]`, Tools(HTTPTool("ping", "get", backend.URL)))
	listed, searched := in.Connect("listed"), in.Connect("searched")
	listed.Call("list", `{"folder": "home"}`)
	ofWork := RunOf(searched.Call("call_tool", `{"name": "list", "arguments": {"folder": "work"}}`))
	ofLink := RunOf(listed.Call("ping", `{}`))
	searched.Call("ping", `{}`) // which is another tool of that name

	server.SetTools(takes("list", "folder", `{"enum": ["home"]}`))
	in.Get("/endpoints/mail/changes/"+in.Do("POST /endpoints/mail/refresh", "").Field("latest_change.id")).
		Has("items.0.calls_checked", "2", "items.0.calls_invalid", "1", "items.0.invalid_calls.0.run_id", path.Base(ofWork))

	in.Do("POST /tools", `{"name": "ping", "description": "Pings", "input_schema": {"type": "object", "properties": {"host": {"type": "string"}}, "required": ["host"]}}`)
	in.Get("/tools/ping/changes/"+in.Get("/tools/ping/changes").Field("items.0.id")).
		Has("items.0.calls_checked", "1", "items.0.invalid_calls.0.run_id", path.Base(ofLink))
}
