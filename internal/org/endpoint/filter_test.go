package endpoint_test

import (
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
)

func TestAFilterWithholdsTools(t *testing.T) {
	t.Parallel()
	server := mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{{Name: "find"}, {Name: "pay"}, {Name: "drop_all"}}})
	declared := endpoint.Params{Name: "e", Kind: endpoint.MCP, URL: server.URL}
	declared.HoldChanges, declared.ExcludeTools = true, []string{"drop_*", "misspelt"}
	in := Start(t, declaring(declared))
	in.Get("/endpoints/e").Has("tool_count", "2", "warnings.#", "1", "warnings.0.message", `~no tool "misspelt"`)
	in.Send("POST /endpoints", `{"name": "f", "kind": "mcp", "url": "`+server.URL+`", "exclude_tools": ["pay"]}`).Refused(422, "exclude_tools")

	// The tool's removal is held like any change, and it cannot be called meanwhile.
	in.Options.File.Endpoints[0].IncludeTools = []string{"find"}
	in.Restart()
	in.Model(Calls("find {}", "pay {}"), Says("Done."))
	in.Run(Bind("e")).Has("tool_calls.0.status", "ok", "tool_calls.1.status", "error", "tool_calls.1", "~leaves the tool")
}
