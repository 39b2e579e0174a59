package impact_test

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

func named(names ...string) (tools []mcptest.Tool) {
	for _, name := range names {
		tools = append(tools, takes(name, "id", `{"type": "string"}`))
	}
	return tools
}

// sayOffered is a model that answers with the names of the tools that it is offered.
func sayOffered(req llmtest.Request) llmtest.Turn {
	var names []string
	for _, t := range req.Tools {
		names = append(names, t.Name)
	}
	return Says(strings.Join(names, " "))
}

func TestAPatternFollowsItsEndpoint(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, sayOffered)
	server := in.MCP("shop", named("get_item", "get_order", "refund", "search")...)
	in.Do("PATCH /endpoints/shop", `{"hold_changes": true}`)
	in.Do("POST /prompts", Prompt(`"name": "p"`, Bind("shop", `"tools": ["search", "get_*", "*_order"], "fixed": {"id": "A1"}`)))
	offered := func() string { return in.Do("POST /runs?wait=1m", `{"prompt": "p"}`).Field("output") }
	change := func(names ...string) string {
		server.SetTools(named(names...)...)
		return "/endpoints/shop/changes/" + in.Do("POST /endpoints/shop/refresh", "").Field("latest_change.id")
	}
	expect.Equal(t, "the tools", offered(), "search get_item get_order")
	in.Send("POST /prompts", Prompt(`"name": "q"`, Bind("shop", `"tools": ["search", "Get_*"]`))).
		Refused(http.StatusUnprocessableEntity, "tools[1]").Refused(http.StatusUnprocessableEntity, "Get_*")

	held := change("get_order", "get_user", "search")
	in.Get(held).Has(
		"items.0.name", "get_item", "items.0.prompts.0.by", "pattern", "items.0.prompts.0.effect", "loses",
		"items.1.name", "get_user", "items.1.prompts.0.by", "pattern", "items.1.prompts.0.effect", "gains",
		"items.2.name", "refund", "items.2.prompts.#", "0")
	expect.Equal(t, "the tools while the change is held", offered(), "search get_item get_order")
	in.Do("POST "+held+"/accept", "")
	expect.Equal(t, "the tools after it", offered(), "search get_order get_user")

	report := in.Get(change("get_user", "search")).Has("items.0.prompts.0.effect", "breaks")
	expect.Contains(t, report.Field("items.0.prompts.0.reason"), `no tool that matches "*_order"`)
}

func TestANameWithAStarIsNoPattern(t *testing.T) {
	t.Parallel()
	in := Start(t)
	model := in.Provider("fake", llmtest.OpenAIChat, sayOffered)
	server := in.MCP("shop", named("get*", "get_order")...)
	in.Do("POST /prompts", Prompt(`"name": "p"`, Bind("shop", `"tools": ["get*"]`)))
	in.Do("POST /runs?wait=1m", `{"prompt": "p"}`)
	expect.Equal(t, "the tools offered", len(model.Requests()[0].Tools), 1)

	server.SetTools(named("get*", "get_order", "get_user")...)
	change := in.Do("POST /endpoints/shop/refresh", "").Field("latest_change.id")
	in.Get("/endpoints/shop/changes/"+change).Has("items.0.name", "get_user", "items.0.prompts.#", "0")
}
