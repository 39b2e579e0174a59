package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

// numberedTools returns read-only tools that a search for the noun finds, such as get_order_1.
func numberedTools(noun string, n int) []mcptest.Tool {
	tools := make([]mcptest.Tool, n)
	for i := range tools {
		tools[i] = mcptest.Tool{Name: fmt.Sprintf("get_%s_%d", noun, i+1), ReadOnly: true}
	}
	return tools
}

func wantOffered(t *testing.T, fake *llmtest.Server, request int, want string) {
	t.Helper()
	if got := strings.Join(fake.Requests()[request].ToolNames(), " "); got != want {
		t.Errorf("request %d offers %q, want %q", request, got, want)
	}
}

func TestToolsAreOfferedOnceTheyAreFoundOrCalled(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.MCP("shop", slices.Concat(numberedTools("order", 3), numberedTools("parcel", 2))...)
	fake := in.Model(Calls(`search_tools {"query": "orders"}`), Calls("get_order_2 {}", "get_parcel_1 {}", "get_order_3 {}"), Says("Done."))
	run := in.Run(Tools(Tool("ask")), `"max_tool_rounds": 1, "tool_choice": "required", "bindings": [{"search": true, "max_tool_rounds": 2,
		"endpoints": [{"endpoint": "shop", "tools": ["get_order_1", "get_order_2", "get_parcel_1"]}]}]`).Has(
		"stop_reason", "answer", "tool_calls.#.status", `["ok","ok","ok","invalid"]`, "tool_calls.0.built_in", "search_tools")
	if got := run.Field("tool_calls.0.result"); !strings.HasPrefix(got, `{"tools":[{"name":"get_order_1","description":`) || strings.Contains(got, "get_order_3") {
		t.Errorf("the search has found %s", got)
	}
	wantOffered(t, fake, 0, "ask search_tools")
	wantOffered(t, fake, 1, "ask search_tools get_order_1 get_order_2")
	wantOffered(t, fake, 2, "ask search_tools get_order_1 get_order_2 get_parcel_1")
	requests := fake.Requests()
	if description := requests[0].Tools[1].Description; !strings.Contains(description, "shop (3)") {
		t.Errorf("search_tools is described as %q", description)
	}
	if requests[1].ToolChoice != "required" || requests[2].ToolChoice != "auto" {
		t.Errorf("after the search the choice is %s, and after a call %s", requests[1].ToolChoice, requests[2].ToolChoice)
	}
}

func TestTheLargestBindingIsSearchedPastTheProvidersLimit(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.MCP("many", numberedTools("order", 128)...)
	in.MCP("few", numberedTools("parcel", 2)...)
	fake := in.Model(Says("Done."), Calls("get_order_128 {}"), Says("Done."), Says("Done."))
	in.Run(Bind("many")).Has("status", "completed")
	if offered := len(fake.Requests()[0].Tools); offered != 128 {
		t.Errorf("%d tools are offered, though all fit", offered)
	}
	in.Run(`"bindings": [{"endpoints": [{"endpoint": "many"}]}, {"endpoints": [{"endpoint": "few"}]}]`, `"tool_choice": {"name": "get_order_128"}`).
		Has("tool_calls.0.status", "ok")
	wantOffered(t, fake, 2, "get_order_128 get_parcel_1 get_parcel_2 search_tools")

	in.Do("PATCH /providers/fake", `{"models": {"m": {"context_window": 2000}}}`)
	in.Run(Bind("many")).Has("status", "completed")
	wantOffered(t, fake, 3, "search_tools")
}

func TestTheLeastRecentlyUsedToolsLeave(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.MCP("shop", slices.Concat(numberedTools("order", 3), numberedTools("parcel", 2))...)
	fake := in.Model(Calls(`search_tools {"query": "order"}`), Calls("get_order_3 {}"), Calls(`search_tools {"query": "parcel"}`), Says("Done."))
	in.Do("PATCH /providers/fake", `{"max_tools": 4}`)
	in.Run(Bind("shop")).Has("output", "Done.")
	wantOffered(t, fake, 2, "search_tools get_order_1 get_order_2 get_order_3")
	wantOffered(t, fake, 3, "search_tools get_order_3 get_parcel_1 get_parcel_2")
}
