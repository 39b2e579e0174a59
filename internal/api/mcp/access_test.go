package mcp_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

const ping = `{"jsonrpc": "2.0", "id": 1, "method": "ping"}`

func post(c Client, path, message string) Reply {
	c.TB.Helper()
	return c.Send("POST //mcp/"+path, message, Agent{}.Headers()...)
}

func TestWhoReachesAToolset(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Do("POST /projects", `{"name": "other"}`)
	in.Do("POST /toolsets?project=other", `{"name": "theirs"}`)
	id := in.Toolset("shop").Field("id")
	in.Toolset("shop", Tools(Tool("new")))
	in.Toolset("payroll")
	in.Do("PUT /toolsets/shop/labels/live", `{"version": 1}`)

	post(in.Anonymous(), "shop", ping).Refused(http.StatusUnauthorized, "token")
	post(in.Join("owner@example.com", "owner"), "shop", ping).Refused(http.StatusUnauthorized, "a toolset is served to a token")
	post(in.WithToken("viewer", "viewer"), "shop", ping).Refused(http.StatusForbidden, "runner")
	post(in.OtherOrg(), "shop", ping).Refused(http.StatusNotFound, "shop")

	theirs := in.WithToken("theirs", "runner of other")
	theirs.Connect("theirs")
	post(theirs, "shop", ping).Refused(http.StatusNotFound, "shop")
	post(theirs, id, ping).Refused(http.StatusNotFound, id)
	post(theirs, "shop?project=default", ping).Refused(http.StatusNotFound, "project")

	limited := in.Limited("agent", "runner", `"toolsets": ["shop@live"]`)
	limited.Connect("shop@live").Ask("tools/list", `{}`).Has("result.tools.#", "0")
	for _, path := range []string{"shop", "shop@2", "payroll", "none", id} {
		post(limited, path, ping).Refused(http.StatusForbidden, "limited to other toolsets")
	}
	post(limited, "shop@live?on_behalf_of=someone", ping).Refused(http.StatusForbidden, "delegate")

	agent := in.WithToken("revoked", "runner").Connect("shop")
	in.Do("DELETE /tokens/revoked", "")
	agent.Ask("ping", `{}`).Refused(http.StatusUnauthorized, "not valid")
}

func TestFixedArgumentsComeFromTheToken(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.MCP("m",
		mcptest.Tool{Name: "orders", Schema: `{"type": "object", "properties": {"customer": {"type": "integer"}, "q": {}}, "required": ["customer"]}`},
		mcptest.Tool{Name: "hours"})
	in.Toolset("shop", Bind("m", `"fixed": {"customer": "{{customer.id}}"}`)).Has("variables", `["customer.id"]`)

	agent := in.Limited("agent", "runner", `"variables": {"customer": {"id": 7}}`).Connect("shop")
	agent.Ask("tools/list", `{}`).Lacks("customer")
	result := agent.Call("orders", `{"customer": 8, "q": "{{customer.id}}"}`).Has("content.0.text", `{"q":"{{customer.id}}","customer":7}`)
	in.Get(RunOf(result)).Has("warnings.0", `the client's argument "customer" is not used, as the toolset fixes it`)
	agent.Ask("tools/call", `{"name": "orders", "_meta": {"variables": {"customer": {"id": 8}}}}`).Has("result.content.0.text", `{"customer":7}`)
	post(agent.Client, "shop?customer.id=8", ping).Refused(http.StatusUnprocessableEntity, "is not a parameter")
	in.Limited("agent", "runner", `"variables": {"customer": {"id": 9}}`).Connect("shop").Call("orders", `{}`).Has("content.0.text", `{"customer":9}`)

	without := in.Connect("shop")
	without.Call("orders", `{"customer": 8}`).Has("isError", "true", "content.0.text", `~needs a token that has the variable "customer.id"`)
	without.Call("hours", `{}`).Has("isError", Absent)
	in.Limited("agent", "runner", `"variables": {"customer": {"id": "seven"}}`).Connect("shop").Call("orders", `{}`).Has("isError", "true", "content.0.text", "~fixed.customer")
}

func TestNoSchemaLetsAClientSetAFixedArgument(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.MCP("m",
		mcptest.Tool{Name: "composed", Schema: `{"type": "object", "allOf": [{"properties": {"customer": {"type": "integer"}}, "required": ["customer"]}]}`},
		mcptest.Tool{Name: "undeclared"})
	in.Toolset("shop", Bind("m", `"fixed": {"customer": "{{customer}}"}`))
	agent := in.Limited("agent", "runner", `"variables": {"customer": 7}`).Connect("shop")

	agent.Ask("tools/list", `{}`).Lacks("customer")
	agent.Call("composed", `{}`).Has("content.0.text", `{"customer":7}`)
	agent.Call("composed", `{"customer": 8}`).Has("content.0.text", `{"customer":7}`)
	undeclared := agent.Call("undeclared", `{"customer": 8, "q": 1}`).Has("content.0.text", `{"q":1}`)
	in.Get(RunOf(undeclared)).Has("warnings.0", `~"customer" is not used`)
}

func TestBadMessages(t *testing.T) {
	t.Parallel()
	in := Start(t, func(o *app.Options) { o.Limits.MaxRequestBytes = 2000 })
	in.Toolset("shop", Tools(Tool("t")))
	call := func(arguments string) string {
		return `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "t", "arguments": ` + arguments + `}}`
	}
	post(in.Client, "shop", call(`{"n": "`+strings.Repeat("x", 2000)+`"}`)).Refused(http.StatusRequestEntityTooLarge, "limit of 2000 bytes")
	post(in.Client, "shop", call(strings.Repeat("[", 300)+strings.Repeat("]", 300))).Refused(http.StatusBadRequest, "--max-nesting")
	post(in.Client, "shop", call(`{"n": 1, "n": 2}`)).Refused(http.StatusBadRequest, "params.arguments.n")
	post(in.Client, "shop", "["+ping+"]").Refused(http.StatusBadRequest, "batches")
	post(in.Client, "shop", "").Refused(http.StatusBadRequest, "one JSON-RPC message")
	in.Send("GET //mcp/shop", "").Refused(http.StatusBadRequest, "give its address to a client")
	in.Get("/runs").Has("items.#", "0")

	in.Send("POST /toolsets", `{"name": "s", "bindings": [{"max_tool_rounds": 3, "endpoints": [{"endpoint": "m"}]}]}`).
		Refused(http.StatusUnprocessableEntity, "bindings[0].max_tool_rounds: has no effect in a toolset")
}
