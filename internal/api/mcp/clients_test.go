package mcp_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/base/picture/picturetest"
	"github.com/toolroom-dev/toolroom/internal/base/testenv"
	"github.com/toolroom-dev/toolroom/internal/cli"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

// beToolroom makes this binary the program, for the clients that start toolroom mcp.
const beToolroom = "BE_TOOLROOM"

func TestMain(m *testing.M) {
	if os.Getenv(beToolroom) != "" {
		os.Exit(cli.Exec())
	}
	m.Run()
}

func TestPythonSDK(t *testing.T) {
	t.Parallel()
	client := []string{testenv.Python(t, "mcp_types"), "testdata/client.py"}
	testClient(t, client, []string{"OTEL_SDK_DISABLED=true"}, map[string]string{"auto": mcptest.Stateless, "legacy": "2025-11-25"})
}

func TestTypeScriptSDK(t *testing.T) {
	t.Parallel()
	modules := testenv.NodeModule(t, "@modelcontextprotocol", "sdk", "..", "..")
	testClient(t, []string{testenv.Node(t, 22), "testdata/client.cjs"}, []string{"NODE_PATH=" + modules}, map[string]string{"default": Absent})
}

// A connection is one that a client's script makes: to URL, or else to a program.
type connection struct {
	URL   string  `json:"url,omitzero"`
	Stdio program `json:"stdio,omitzero"`
	Mode  string  `json:"mode"`
}

type program struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
}

// testClient has one process of a script connect in each of its client's modes, over HTTP and
// over stdio. revisions has the one that the script is to report for each mode.
func testClient(t *testing.T, command, env []string, revisions map[string]string) {
	in := Start(t)
	token := in.WithToken("agent", "runner").Token
	var connections []connection
	var depots []*depot
	for mode := range revisions {
		overHTTP, overStdio := openDepot(t, in, mode+"-http"), openDepot(t, in, mode+"-stdio")
		depots = append(depots, overHTTP, overStdio)
		connections = append(connections,
			connection{Mode: mode, URL: in.URL + "/mcp/" + overHTTP.name + "?session=" + overHTTP.name},
			connection{Mode: mode, Stdio: program{
				Command: os.Args[0], Args: []string{"mcp", overStdio.name, "--server", in.URL, "--session", overStdio.name},
				Env: map[string]string{beToolroom: "1", "TOOLROOM_TOKEN": token},
			}})
	}
	argument, _ := json.Marshal(map[string]any{"token": token, "connections": connections}) // it has only strings
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	script := exec.CommandContext(ctx, command[0], append(command[1:], string(argument))...)
	script.Env, script.Stderr = env, t.Output()
	out, err := script.Output()
	var seen []json.RawMessage
	if err != nil || json.Unmarshal(out, &seen) != nil || len(seen) != len(depots) {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Logf("the client and its toolroom mcp took %v of CPU", script.ProcessState.UserTime()+script.ProcessState.SystemTime())
	for i, d := range depots {
		d.check(in, Printed(t, d.name, string(seen[i])).Has("revision", revisions[connections[i].Mode]))
	}
}

// A depot is a toolset, and the MCP server that has the tools which the scripts call.
type depot struct {
	name      string
	shipments atomic.Int32
}

func openDepot(t *testing.T, in *Install, name string) *depot {
	d := &depot{name: name}
	released, cancelled := make(chan struct{}, 1), make(chan struct{})
	server := mcptest.NewSDK(mcptest.Options{Revision: mcptest.Stateless})
	add := func(name string, readOnly bool, act func(ctx context.Context, report func(done float64)) string) {
		tool := &sdk.Tool{Name: name, InputSchema: json.RawMessage(`{"type": "object"}`), Annotations: &sdk.ToolAnnotations{ReadOnlyHint: readOnly}}
		server.AddTool(tool, func(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return mcptest.Text(act(ctx, func(done float64) {
				_ = r.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Progress: done, Total: 2, Message: "busy"})
			})), nil
		})
	}
	await := func(ctx context.Context, signal <-chan struct{}) {
		select {
		case <-signal:
		case <-ctx.Done():
		}
	}

	server.AddTool(&sdk.Tool{
		Name: "chart", InputSchema: json.RawMessage(`{"type": "object", "properties": {"days": {"type": "integer"}}}`),
		OutputSchema: json.RawMessage(`{"type": "object", "properties": {"peak": {"type": "number"}}, "required": ["peak"]}`),
		Annotations:  &sdk.ToolAnnotations{Title: "Chart", ReadOnlyHint: true, OpenWorldHint: new(false)},
	}, mcptest.Reply(&sdk.CallToolResult{
		StructuredContent: json.RawMessage(`{"peak": 2.5}`),
		Content:           []sdk.Content{&sdk.ImageContent{MIMEType: "image/png", Data: []byte(picturetest.PNG(4, 4))}},
	}))
	add("release", true, func(context.Context, func(float64)) string {
		released <- struct{}{}
		return "Released"
	})
	add("count", true, func(ctx context.Context, report func(float64)) string {
		for _, done := range []float64{1, 2} {
			report(done)
			await(ctx, released)
		}
		return "Counted"
	})
	add("watch", true, func(ctx context.Context, report func(float64)) string {
		report(1)
		<-ctx.Done()
		close(cancelled)
		return "Stopped"
	})
	add("await_cancellation", true, func(ctx context.Context, _ func(float64)) string {
		await(ctx, cancelled)
		return "The backend has heard of it"
	})
	add("ship", false, func(ctx context.Context, _ func(float64)) string {
		n := d.shipments.Add(1)
		if n == 1 {
			await(ctx, released)
		}
		return fmt.Sprint("Shipment ", n)
	})
	add("grow", true, func(context.Context, func(float64)) string {
		return in.Toolset(name, Bind(name), Tools(Tool("grown"))).Field("version")
	})
	in.Do("POST /endpoints", `{"name": %q, "kind": "mcp", "url": %q}`, name, serve(t, server))
	in.Toolset(name, Bind(name))
	return d
}

// check compares what a script has seen with what the depot did, and with the record.
func (d *depot) check(in *Install, seen Reply) {
	seen.Has(
		`tools.#(name=="chart").annotations.title`, "Chart", `tools.#(name=="chart").annotations.readOnlyHint`, "true",
		`tools.#(name=="chart").annotations.openWorldHint`, "false", `tools.#(name=="ship").annotations.readOnlyHint`, "false",
		"chart.structuredContent.peak", "2.5", "chart.content.0.data", base64.StdEncoding.EncodeToString([]byte(picturetest.PNG(4, 4))),
		"invalid.isError", "true", "invalid.content.0.text", "~days",
		"progress.#", "2", "progress.0", "1/2 busy", "progress.1", "2/2 busy",
		"cancelled.content.0.text", "The backend has heard of it",
		"timeout", "~timed out", "repeat.content.0.text", "Shipment 1",
		"changed", `~"grown"`)
	expect.Equal(in.TB, "shipments of "+d.name, d.shipments.Load(), 1)
	// A timeout that was taken for a cancellation would have left the write's outcome unknown.
	in.Get("/runs?session="+d.name).Has(`items.#(tool=="ship")#.call_status`, `["ok"]`, `items.#(tool=="watch").status`, "cancelled")
}
