package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

// BenchmarkBindFiveTools compares the server's CPU time for runs that bind five
// tools of a large endpoint and of a small one. The model calls none of them, so
// that the start is as much of a run as it can be.
func BenchmarkBindFiveTools(b *testing.B) {
	server, api := startToolroom(b)
	client := newClient()
	binding := func(size int) func() error {
		tools := make([]mcptest.Tool, size)
		for i := range tools {
			tools[i] = mcptest.Tool{Name: fmt.Sprint("t", size-i), Description: strings.Repeat("Words. ", 30),
				Schema: fmt.Sprintf(`{"type": "object", "properties": {"p%d": {"type": "string"}}}`, i)}
		}
		name := fmt.Sprint("of-", size)
		api.MCP(name, tools...)
		api.Do("POST /prompts", `{"name": %q, "model": "demo/scripted", "tool_choice": "none", "messages": [{"role": "user", "content": "Hello"}],
			"bindings": [{"endpoints": [{"endpoint": %[1]q, "tools": ["t1", "t2", "t3", "t4", "t5"]}]}]}`, name)
		return func() error {
			_, err := completeRun(client, server.url, fmt.Sprintf(`{"prompt": %q}`, name))
			return err
		}
	}
	small, large := binding(5), binding(1000)
	runBatch(b, server, small)

	var smallCPU, largeCPU time.Duration
	for b.Loop() {
		smallCPU += runBatch(b, server, small)
		largeCPU += runBatch(b, server, large)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(perRunMS(b, largeCPU), "cpu-ms/run")
	b.ReportMetric(float64(largeCPU)/float64(smallCPU), "x-small")
}
