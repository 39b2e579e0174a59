package mcp_test

import (
	"bufio"
	"context"
	"net/http"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

func TestClientsHearOfChanges(t *testing.T) {
	t.Parallel()
	eachRevision(t, func(t *testing.T, connect func(Client, string, *sdk.ClientOptions) *sdk.ClientSession) {
		in := Start(t)
		server := in.MCP("m", mcptest.Tool{Name: "a"})
		in.Toolset("shop", Bind("m"))
		in.Do("PUT /toolsets/shop/labels/live", `{"version": 1}`)
		changed := make(chan struct{}, 1)
		session := connect(in.Client, "shop@live", &sdk.ClientOptions{
			ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) { changed <- struct{}{} },
		})
		becomes := func(want string) {
			t.Helper()
			<-changed
			var names []string
			for tool, err := range session.Tools(t.Context(), nil) {
				if err != nil {
					t.Fatal(err)
				}
				names = append(names, tool.Name)
			}
			expect.Equal(t, "tools", strings.Join(names, " "), want)
		}

		server.SetTools(mcptest.Tool{Name: "a"}, mcptest.Tool{Name: "b"})
		in.Do("POST /endpoints/m/refresh", "")
		becomes("a b")
		in.Toolset("shop", Tools(Tool("c")))
		in.Do("PUT /toolsets/shop/labels/live", `{"version": 2}`)
		becomes("c")
	})
}

func TestChangeBeforeTheStreamOpens(t *testing.T) {
	t.Parallel()
	in := Start(t, func(o *app.Options) { o.Limits.MaxMCPSessions = 1 })
	in.Toolset("shop")
	agent := in.Connect("shop")
	in.Toolset("shop", Tools(Tool("new")))

	stream := agent.Open("GET //mcp/shop", "", agent.Headers()...)
	defer stream.Body.Close()
	agent.Send("GET //mcp/shop", "", agent.Headers()...).Refused(http.StatusTooManyRequests, "1 MCP sessions are listening for changes already, which is the limit (--max-mcp-sessions)")
	lines := bufio.NewScanner(stream.Body)
	for lines.Scan() {
		if strings.HasPrefix(lines.Text(), "data:") {
			break
		}
	}
	expect.Contains(t, lines.Text(), "notifications/tools/list_changed")

	in.Stop() // which an open stream must not hold up
	for lines.Scan() {
	}
	expect.Equal(t, "the stream's end", lines.Err(), nil)
}

func TestEndpointThatNoLongerFitsCostsOnlyItsOwnTools(t *testing.T) {
	t.Parallel()
	in := Start(t)
	server := in.MCP("orders", mcptest.Tool{Name: "find", Schema: `{"type": "object", "properties": {"team": {}}}`})
	in.MCP("docs", mcptest.Tool{Name: "read"})
	in.MCP("mail", mcptest.Tool{Name: "read"})
	in.Toolset("shop", `"bindings": [{"endpoints": [{"endpoint": "orders", "fixed": {"team": "blue"}}, {"endpoint": "docs"}, {"endpoint": "mail"}]}]`)
	agent := in.Connect("shop")
	agent.Ask("tools/list", `{}`).Has("result.tools.#.name", `["docs_read","find","mail_read"]`)

	server.SetTools(mcptest.Tool{Name: "find", Schema: `{"type": "object", "properties": {"team_name": {}}}`})
	in.Do("POST /endpoints/orders/refresh", "")
	in.Do("PATCH /endpoints/mail", `{"active": false}`)
	agent.Ask("tools/list", `{}`).Has("result.tools.#.name", `["docs_read"]`)
	in.Get("/toolsets/shop/tools").Has("items.#", "1", "warnings.0", "~the entry for mail is left out", "warnings.1", "~fixed.team")
	agent.Ask("tools/call", `{"name": "find", "arguments": {"team_name": "red"}}`).Has("error.code", "-32602")
	expect.Equal(t, "calls", len(server.Calls()), 0)
	agent.Call("docs_read", `{}`).Has("isError", Absent)
}
