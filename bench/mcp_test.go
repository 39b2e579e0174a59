package bench

import (
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

const mcpMaxRatio = 2

// BenchmarkMCPWarmCall compares a call in an open session with the same call
// through the bare SDK. The two take turns at one server on loopback.
func BenchmarkMCPWarmCall(b *testing.B) {
	for _, server := range []struct {
		name    string
		options mcptest.Options
	}{
		{"streamable", mcptest.Options{}},
		{"json", mcptest.Options{Transport: mcptest.StreamableJSON}},
		{"stateless", mcptest.Options{Revision: mcptest.Stateless}},
		{"sse", mcptest.Options{Transport: mcptest.LegacySSE}},
	} {
		b.Run(server.name, func(b *testing.B) {
			server.options.Tools = []mcptest.Tool{{Name: "echo"}}
			url := mcptest.Start(b, server.options).URL
			ours, theirs := mcpOurCall(b, url), mcpSDKCall(b, url, server.options.Transport)
			for range 20 {
				mcpTime(b, ours)
				mcpTime(b, theirs)
			}
			var ourTime, theirTime time.Duration
			for b.Loop() {
				ourTime += mcpTime(b, ours)
				theirTime += mcpTime(b, theirs)
			}
			ratio := float64(ourTime) / float64(theirTime)
			b.ReportMetric(float64(ourTime)/float64(b.N), "ns/op")
			b.ReportMetric(float64(theirTime)/float64(b.N), "sdk-ns/op")
			b.ReportMetric(ratio, "x-sdk")
			if b.N >= 100 && ratio > mcpMaxRatio { // fewer calls are mostly noise
				b.Errorf("a call costs %.2f times the SDK's, and the target is %d", ratio, mcpMaxRatio)
			}
		})
	}
}

func mcpTime(b *testing.B, call func() error) time.Duration {
	start := time.Now()
	if err := call(); err != nil {
		b.Fatal(err)
	}
	return time.Since(start)
}

func mcpOurCall(b *testing.B, url string) func() error {
	policy, err := egress.NewPolicy(true, nil)
	if err != nil {
		b.Fatal(err)
	}
	client := mcptool.New(mcptool.Server{URL: url, Client: egress.NewClient(policy, nil)}, mcptool.Limits{MaxTools: 1, MaxReplyBytes: 10 << 20, MaxDepth: 200})
	b.Cleanup(func() { client.Close() })
	catalog, err := client.Discover(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	call := tool.Call{ID: "call", Arguments: jsontext.Value(`{"city":"Oslo"}`), OnProgress: func(tool.Progress) {}}
	return func() error {
		_, err := client.Call(b.Context(), catalog.Tools[0], call)
		return err
	}
}

func mcpSDKCall(b *testing.B, url string, kind mcptest.Transport) func() error {
	var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: url}
	if kind == mcptest.LegacySSE {
		transport = &mcp.SSEClientTransport{Endpoint: url}
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(b.Context(), transport, nil)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { session.Close() })
	return func() error {
		_, err := session.CallTool(b.Context(), &mcp.CallToolParams{Name: "echo", Arguments: map[string]string{"city": "Oslo"}})
		return err
	}
}
