package telemetry_test

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/telemetry"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// instant is a model that makes two calls in each of three rounds, and a journal that keeps nothing.
type instant struct {
	llm.Model
	loop.Journal
}

func (instant) Generate(_ context.Context, req llm.Request, _ func(llm.Delta)) (llm.Reply, error) {
	reply := llm.Reply{Message: llm.Message{Role: llm.RoleAssistant}, Usage: llm.Usage{Input: 100, Output: 20}}
	if len(req.Messages) < 10 {
		reply.Message.ToolCalls = []llm.ToolCall{{Name: "a", Arguments: "{}"}, {Name: "b", Arguments: "{}"}}
	}
	return reply, nil
}

func (instant) RecordTurn(context.Context, loop.Turn) error { return nil }
func (instant) RecordCall(context.Context, loop.Call) error { return nil }
func (instant) StartAttempt() func(llm.Delta)               { return func(llm.Delta) {} }

func instantLoop() *loop.Loop {
	var binding loop.Binding
	schema, result := tool.NewCompiler(16).Deferred([]byte(`{"type": "object"}`)), tool.Result{Text: strings.Repeat("word ", 200)}
	for name := range strings.SplitSeq("abcdefgh", "") {
		backend := tool.BackendFunc(func(context.Context, tool.Call) (tool.Result, error) { return result, nil })
		binding.Tools = append(binding.Tools, &tool.Tool{Name: name, Schema: schema, Policy: tool.Policy{ReadOnly: true, TimeoutMS: 60_000}, Backend: backend})
	}
	return &loop.Loop{
		Model: instant{}, ModelID: "m", Journal: instant{}, Bindings: []loop.Binding{binding},
		Limits:    loop.Limits{MaxCallsPerRound: 2, MaxResultBytes: 1 << 16},
		AdmitTurn: func(context.Context) (func(), error) { return func() {}, nil },
		AdmitCall: func(context.Context, *tool.Tool) (func(), error) { return func() {}, nil },
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkCost reports the CPU that watching adds to a run of four turns and six
// calls. For traces that includes sending them, and the collector's reading.
func BenchmarkCost(b *testing.B) {
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }))
	defer collector.Close()
	b.Setenv("OTEL_BSP_MAX_QUEUE_SIZE", "100000") // as a span that is dropped costs less
	l := instantLoop()
	measure := func(run func(*loop.Conversation) (loop.StopReason, error), finish func() error) float64 {
		start := cpuTime()
		for range b.N {
			var c loop.Conversation
			c.AddInput(llm.Message{Role: llm.RoleUser, Parts: llm.Text("Go")})
			if stop, err := run(&c); stop != loop.StopAnswer || len(c.Messages()) != 11 {
				b.Fatal(stop, err)
			}
		}
		_ = finish()
		return float64((cpuTime() - start).Microseconds()) / float64(b.N)
	}

	bare := measure(func(c *loop.Conversation) (loop.StopReason, error) { return l.Run(b.Context(), c) }, func() error { return nil })
	for name, variables := range map[string]map[string]string{
		"metrics": {},
		"traces":  {"OTEL_EXPORTER_OTLP_ENDPOINT": collector.URL},
		"text":    {"OTEL_EXPORTER_OTLP_ENDPOINT": collector.URL, "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": "true"},
	} {
		t := telemetry.New(telemetry.Config{Getenv: func(name string) string { return variables[name] }, Log: slog.Default()})
		watched := func(c *loop.Conversation) (loop.StopReason, error) {
			return t.Run(b.Context(), telemetry.Run{ID: "run", Provider: "p", Maker: "p"}, l, c)
		}
		b.ReportMetric(measure(watched, t.Close)-bare, name+"-µs/run")
	}
}
