package bench

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

const (
	gatewayMaxRatio   = 4
	gatewayMaxAddedMS = 5
	idleClients       = 1000
	idleClientsMaxMB  = 100
	sessionsRevision  = "2025-11-25"
	enoughSingleCalls = 50 // for a median that is not noise
)

// A gateway is Toolroom and the bare SDK, each in front of the same backend.
type gateway struct {
	ours, bare          process
	bareURL, backendURL string
	revision            string         // of MCP, on both sides
	api                 apptest.Client // with a runner's token
}

func startGateway(b *testing.B, revision string) gateway {
	path := "/session"
	if revision == mcptest.Stateless {
		path = "/stateless"
	}
	g := gateway{revision: revision, backendURL: start(b, "./relay").url + path}
	g.bare = start(b, "./relay", g.backendURL)
	g.bareURL = g.bare.url + path
	g.ours, g.api = startToolroom(b)
	g.api.Do("POST /endpoints", `{"name": "backend", "kind": "mcp", "url": %q}`, g.backendURL)
	g.api.Toolset("bench", apptest.Bind("backend"))
	g.api = g.api.WithToken("agent", "runner")
	return g
}

// connect returns sessions of the official client with Toolroom and with the bare SDK.
func (g gateway) connect(b *testing.B) (ours, bare *mcp.ClientSession) {
	return connectMCP(b, g.ours.url+"/mcp/bench", g.api.Token, g.revision, nil), connectMCP(b, g.bareURL, "", g.revision, nil)
}

func connectMCP(b *testing.B, url, token, revision string, options *mcp.ClientOptions) *mcp.ClientSession {
	client := &http.Client{Transport: apptest.Bearer(token, newClient().Transport)}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, options).
		Connect(b.Context(), &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: client}, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { session.Close() })
	return session
}

// caller returns a function that calls a tool, each time with other arguments.
func caller(session *mcp.ClientSession, tool string) func() error {
	var day atomic.Int64
	return func() error {
		result, err := session.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: map[string]any{"location": "Oslo", "day": day.Add(1)}})
		if err == nil && (result.IsError || result.StructuredContent == nil) {
			err = fmt.Errorf("the call has failed: %v", result.Content[0])
		}
		return err
	}
}

func eachGatewayCall(b *testing.B, measure func(b *testing.B, g gateway, ours, bare func() error)) {
	for _, revision := range []string{sessionsRevision, mcptest.Stateless} {
		for _, tool := range []string{"get_weather", "set_alarm"} {
			b.Run(revision+"/"+tool, func(b *testing.B) {
				g := startGateway(b, revision)
				ours, bare := g.connect(b)
				measure(b, g, caller(ours, tool), caller(bare, tool))
				b.ReportMetric(0, "ns/op")
			})
		}
	}
}

// BenchmarkGatewayCall compares the CPU time of a call through a toolset, validated and
// journalled, with that of the official SDK's server and client passing it on.
func BenchmarkGatewayCall(b *testing.B) {
	eachGatewayCall(b, func(b *testing.B, g gateway, ours, bare func() error) {
		runBatch(b, g.ours, ours)
		runBatch(b, g.bare, bare)
		var ourCPU, bareCPU time.Duration
		for b.Loop() {
			ourCPU += runBatch(b, g.ours, ours)
			bareCPU += runBatch(b, g.bare, bare)
		}
		ratio := float64(ourCPU) / float64(bareCPU)
		b.ReportMetric(perRunMS(b, ourCPU), "cpu-ms/call")
		b.ReportMetric(ratio, "x-sdk")
		if ratio > gatewayMaxRatio {
			b.Errorf("a call costs %.2f times the SDK's, and the target is %d", ratio, gatewayMaxRatio)
		}
	})
}

// BenchmarkGatewayLatency reports how much longer a single call takes through an idle
// Toolroom than straight to its backend, and than through the bare SDK.
func BenchmarkGatewayLatency(b *testing.B) {
	eachGatewayCall(b, func(b *testing.B, g gateway, ours, bare func() error) {
		straight := caller(connectMCP(b, g.backendURL, "", g.revision, nil), "get_weather")
		var ourTimes, bareTimes, straightTimes latencies
		for b.Loop() {
			ourTimes.add(b, ours)
			bareTimes.add(b, bare)
			straightTimes.add(b, straight)
		}
		added := ourTimes.percentileMS(50) - straightTimes.percentileMS(50)
		b.ReportMetric(added, "added-ms")
		b.ReportMetric(ourTimes.percentileMS(50)-bareTimes.percentileMS(50), "over-sdk-ms")
		if b.N >= enoughSingleCalls && added > gatewayMaxAddedMS {
			b.Errorf("the gateway adds %.1f ms, and the target is %d", added, gatewayMaxAddedMS)
		}
	})
}

// BenchmarkIdleClients reports the memory that 1,000 clients add to a server, each of which
// has listed the tools and listens for changes: as the last has connected, which includes
// garbage, and once they have been idle for a moment. It then checks that all hear of one.
func BenchmarkIdleClients(b *testing.B) {
	for _, revision := range []string{sessionsRevision, mcptest.Stateless} {
		b.Run(revision, func(b *testing.B) {
			for b.Loop() {
				g := startGateway(b, revision)
				var told atomic.Int64
				options := &mcp.ClientOptions{ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { told.Add(1) }}
				before := g.ours.statusMB(b, "VmRSS:")
				for range idleClients {
					if _, err := connectMCP(b, g.ours.url+"/mcp/bench", g.api.Token, revision, options).ListTools(b.Context(), nil); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(g.ours.statusMB(b, "VmRSS:")-before, "connecting-MB")
				time.Sleep(3 * time.Second)
				added := g.ours.statusMB(b, "VmRSS:") - before

				g.api.Token = apptest.Token
				g.api.Toolset("bench")
				await(b, "every client is told", func() bool { return told.Load() == idleClients })
				b.ReportMetric(added, "added-MB")
				if added > idleClientsMaxMB {
					b.Errorf("%d idle clients add %.0f MB, and the target is %d", idleClients, added, idleClientsMaxMB)
				}
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
