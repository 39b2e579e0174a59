package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/toolsearch/searchtest"
)

// BenchmarkFirstRequest binds all the real tools of the shared data, each server's as an
// endpoint, and compares the body of the first request with the tools' definitions.
func BenchmarkFirstRequest(b *testing.B) {
	const maxPercent = 2.0
	tools, _ := searchtest.Load(b)
	_, api := startToolroom(b)
	servers := map[string][]mcptest.Tool{}
	definitions := 0
	for _, t := range tools {
		servers[t.Endpoint] = append(servers[t.Endpoint], mcptest.Tool{Name: t.Name, Description: t.Description, Schema: string(t.Parameters)})
		definitions += len(t.Name) + len(t.Description) + len(t.Parameters)
	}
	var bound []string
	for name, tools := range servers {
		api.MCP(name, tools...)
		bound = append(bound, fmt.Sprintf(`{"endpoint": %q}`, name))
	}
	fake := api.Provider("fake", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn { return apptest.Says("Hello.") })
	for b.Loop() {
		api.Run(`"bindings": [{"endpoints": [`+strings.Join(bound, ", ")+`]}]`).Has("status", "completed")
	}
	size := len(fake.Requests()[0].Body)
	percent := 100 * float64(size) / float64(definitions)
	b.ReportMetric(float64(size), "request-bytes")
	b.ReportMetric(float64(definitions), "definition-bytes")
	b.ReportMetric(percent, "percent")
	if percent > maxPercent {
		b.Errorf("the first request is %.2f%% of the definitions, and the bound is %g%%", percent, maxPercent)
	}
}

// BenchmarkLongRun compares the server's CPU time for a round in a run of 500 with that in a
// run of 100. Results have 8 KB, and the window 32,000 tokens.
func BenchmarkLongRun(b *testing.B) {
	server, api := startToolroom(b)
	api.MCP("shop", mcptest.Tool{Name: "step", ReadOnly: true, Handler: mcptest.Reply(mcptest.Text(strings.Repeat("An order. ", 800)))})
	api.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if len(req.Tools) == 0 || req.ToolChoice == "none" {
			return apptest.Says("Done.")
		}
		return apptest.Calls("step {}")
	})
	api.Do("PATCH /providers/fake", `{"models": {"m": {"context_window": 32000}}}`)
	perRound := func(rounds int) time.Duration {
		before := server.cpu(b)
		api.Run(fmt.Sprintf(`"bindings": [{"max_tool_rounds": %d, "endpoints": [{"endpoint": "shop"}]}]`, rounds)).Has("rounds", fmt.Sprint(rounds))
		return (server.cpu(b) - before) / time.Duration(rounds)
	}
	var short, long time.Duration
	for b.Loop() {
		short += perRound(100)
		long += perRound(500)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(long.Seconds()*1000/float64(b.N), "cpu-ms/round")
	b.ReportMetric(float64(long)/float64(short), "x-short")
}
