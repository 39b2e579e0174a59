package mcp_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/base/picture/picturetest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

// briefly has a call that needs a person answered at once.
func briefly(o *app.Options) { o.Limits.MCPHoldTime = time.Millisecond }

// eachRevision runs a test with the official client, without sessions and with them.
func eachRevision(t *testing.T, test func(t *testing.T, connect func(Client, string, *sdk.ClientOptions) *sdk.ClientSession)) {
	for _, revision := range []string{mcptest.Stateless, "2025-11-25"} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			test(t, func(c Client, path string, options *sdk.ClientOptions) *sdk.ClientSession {
				transport := &sdk.StreamableClientTransport{Endpoint: c.URL + "/mcp/" + path, HTTPClient: &http.Client{Transport: Bearer(c.Token, http.DefaultTransport)}}
				session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, options).Connect(t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: revision})
				if err != nil {
					t.Fatal(err)
				}
				t.Cleanup(func() { session.Close() })
				expect.Equal(t, "revision", session.InitializeResult().ProtocolVersion, revision)
				return session
			})
		})
	}
}

func TestCallIsARunWithNoTurn(t *testing.T) {
	t.Parallel()
	in := Start(t)
	backend := StartBackend(t)
	in.Toolset("shop", `"description": "For orders."`, Tools(HTTPTool("look", "get", backend.URL+"/look")))
	agent := in.WithToken("agent", "runner").Connect("shop")

	result := agent.Call("look", `{"n": 7}`).Has("content.0.text", "~GET /look?n=7", "isError", Absent)
	run := in.Get(RunOf(result)).Has("status", "completed", "stop_reason", "call", "toolset", "shop", "toolset_version", "1", "session", agent.Session,
		"turns.#", "0", "messages.#", "0", "tool_calls.#", "1", "tool_calls.0.status", "ok", "tool_calls.0.arguments.n", "7", "cost_usd", "0", "model", Empty)
	in.Get("/runs").Has("items.0.tool", "look", "items.0.call_status", "ok")
	in.Get("/tool-calls").Has("items.0.run_id", run.Field("id"))
	expect.Contains(t, in.Get(run.Path()+"/events").Body, "event: tool_call", `"status":"completed"`)

	for request, body := range map[string]string{
		"POST " + run.Path() + "/messages":       `{"content": "More"}`,
		"POST " + run.Path() + "/fork":           `{}`,
		"GET " + run.Path() + "/turns/1/request": "",
	} {
		in.Send(request, body).Refused(http.StatusConflict, "is one call of the toolset shop")
	}

	invalid := agent.Call("look", `{"n": "seven"}`).Has("isError", "true", "content.0.text", "~n")
	in.Get(RunOf(invalid)).Has("status", "completed", "call_status", "invalid")
	agent.Ask("tools/call", `{"name": "leap"}`).Has("error.code", "-32602", "error.message", `unknown tool "leap"`)
	in.Get("/runs").Has("items.0.tool", "leap", "items.0.call_status", "invalid")
	agent.Ask("tools/call", `{"name": "a\u0000b"}`).Has("error.code", "-32602")
	expect.Equal(t, "requests", len(backend.Requests("/look")), 1)

	named := in.Connect("shop?session=ticket-7").Call("look", `null`)
	in.Get(RunOf(named)).Has("session", "ticket-7")
}

func TestListing(t *testing.T) {
	t.Parallel()
	in := Start(t)
	server := mcptest.NewSDK(mcptest.Options{Revision: mcptest.Stateless})
	server.AddTool(&sdk.Tool{
		Name: "wipe", Description: "Wipes.", InputSchema: json.RawMessage(`{"type": "object", "properties": {"all": true, "team": {"type": "string"}}, "required": ["team"]}`),
		OutputSchema: json.RawMessage(`{"type": "object", "properties": {"count": {"type": "integer"}}}`),
		Annotations:  &sdk.ToolAnnotations{Title: "Wipe", ReadOnlyHint: true, DestructiveHint: new(true), OpenWorldHint: new(false)},
	}, mcptest.Reply(mcptest.Text("Wiped")))
	in.Do("POST /endpoints", `{"name": "disk", "kind": "mcp", "url": %q, "read_only": {"wipe": false}}`, serve(t, server))
	in.Toolset("shop", `"description": "For orders."`, Bind("disk", `"fixed": {"team": "blue"}`), Tools(
		`{"definition": {"schema": {"name": "say hello", "description": "Greets."}}}`,
		`{"definition": {"schema": {"name": "odd", "description": "Odd.", "parameters": {"properties": {"a": {"type": "array", "x-mcp-header": "A"}}}}}}`))

	agent := in.Connect("shop")
	agent.Ask("initialize", `{"protocolVersion": "2025-11-25"}`).Has("result.instructions", "For orders.", "result.capabilities.tools.listChanged", "true")
	agent.Ask("tools/list", `{}`).Has("result.tools.#.name", `["odd","say_hello","wipe"]`,
		"result.tools.1.inputSchema", `{"type":"object","properties":{}}`,
		"result.tools.2.inputSchema", `{"type":"object","properties":{"all":{}}}`,
		"result.tools.2.outputSchema.properties.count.type", "integer", "result.tools.2.title", "Wipe",
		"result.tools.2.annotations", `{"destructiveHint":true,"idempotentHint":false,"openWorldHint":false,"readOnlyHint":false,"title":"Wipe"}`)

	// It has no data, which a client that holds it to the outputSchema would refuse.
	agent.Call("wipe", `{}`).Has("isError", "true", "content.0.text", "Wiped", "content.1.text", "~has succeeded")
}

func TestResultsComeAsTheirServerWroteThem(t *testing.T) {
	t.Parallel()
	in := Start(t)
	const key = "key-0123456789-abcdefghij"
	picture, long := []byte(picturetest.PNG(4, 4)), Lines(20_000)
	answer := func(name string, structured string, content ...sdk.Content) mcptest.Tool {
		result := &sdk.CallToolResult{Content: content}
		if structured != "" {
			result.StructuredContent = json.RawMessage(structured)
		}
		return mcptest.Tool{Name: name, ReadOnly: true, Handler: mcptest.Reply(result)}
	}
	text := func(text string) sdk.Content { return &sdk.TextContent{Text: text} }
	server := mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{
		answer("mixed", `{"id": 12345678901234567890}`, text("Here"), &sdk.ImageContent{MIMEType: "image/png", Data: picture},
			&sdk.AudioContent{MIMEType: "audio/wav", Data: []byte("RIFF")}, &sdk.EmbeddedResource{Resource: &sdk.ResourceContents{URI: "note://1", Text: "A note"}}),
		answer("long", "", text(long)),
		answer("echoes", fmt.Sprintf(`{"key": %q}`, key), text("Your key is "+key)),
		answer("hides", "", text("A file"), &sdk.EmbeddedResource{Resource: &sdk.ResourceContents{URI: "file://env", Blob: []byte("x=" + key)}}),
		answer("hums", "", &sdk.AudioContent{MIMEType: "audio/wav", Data: []byte("RIFF\x00" + key)}),
		{Name: "fails", Handler: mcptest.Reply(&sdk.CallToolResult{IsError: true, Content: []sdk.Content{text("No such order")}})},
	}})
	in.Do("POST /endpoints", `{"name": "m", "kind": "mcp", "url": %q, "auth": {"type": "bearer", "secret": %q}}`, server.URL, key)
	in.Toolset("all", Bind("m"), Tools(LongTool(t, "order", "get", `{"total": 1.10}`)))
	agent := in.Connect("all")

	agent.Call("mixed", `{}`).Has("content.#.type", `["text","image","audio","resource"]`, "content.1.data", base64.StdEncoding.EncodeToString(picture),
		"content.3.resource.text", "A note", "structuredContent", `{"id":12345678901234567890}`)
	agent.Call("long", `{}`).Has("content.#", "1", "content.0.text", long)
	agent.Call("order", `{}`).Has("structuredContent", `{"total":1.10}`)
	agent.Call("fails", `{}`).Has("isError", "true", "content.0.text", "No such order")

	agent.Call("echoes", `{}`).Has("structuredContent.key", "~redacted").Lacks(key)
	agent.Call("hides", `{}`).Has("content.#.type", `["text"]`, "content.0.text", "~redacted").Lacks(key)
	agent.Call("hums", `{}`).Has("content.#.type", `["text"]`)
	in.MustNotHold(key)

	in.Toolset("short", `"bindings": [{"max_result_bytes": 20, "endpoints": [{"endpoint": "m"}]}]`)
	in.Connect("short").Call("long", `{}`).Has("content.0.text", long[:20]+"\n[These are the first 20 of 200000 bytes. The toolset passes on no more.]")
}

func TestProgress(t *testing.T) {
	t.Parallel()
	eachRevision(t, func(t *testing.T, connect func(Client, string, *sdk.ClientOptions) *sdk.ClientSession) {
		in := Start(t)
		reports := make(chan *sdk.ProgressNotificationParams)
		var got []string
		in.MCP("m", mcptest.Tool{Name: "slow", Handler: func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			for _, done := range []float64{0, 50, 100} {
				report := &sdk.ProgressNotificationParams{ProgressToken: req.Params.GetProgressToken(), Progress: done, Total: 100, Message: "busy"}
				if err := req.Session.NotifyProgress(ctx, report); err != nil {
					return nil, err
				}
				p := <-reports
				got = append(got, fmt.Sprint(p.ProgressToken, " ", p.Progress, "/", p.Total, " ", p.Message))
			}
			return mcptest.Text(strings.Join(got, ", ")), nil
		}})
		in.Toolset("shop", Bind("m"))
		session := connect(in.Client, "shop", &sdk.ClientOptions{
			ProgressNotificationHandler: func(_ context.Context, req *sdk.ProgressNotificationClientRequest) { reports <- req.Params },
		})
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "slow", Meta: sdk.Meta{"progressToken": "p"}})
		if err != nil {
			t.Fatal(err)
		}
		expect.Equal(t, "reports", result.Content[0].(*sdk.TextContent).Text, "p 0/100 busy, p 50/100 busy, p 100/100 busy")
	})
}

func TestSearch(t *testing.T) {
	t.Parallel()
	in := Start(t)
	server := in.MCP("m",
		mcptest.Tool{Name: "refund_order", Description: "Gives money back.", Schema: `{"type": "object", "properties": {"id": {"type": "integer"}, "team": {}}}`},
		mcptest.Tool{Name: "get_weather", Description: "Says whether it rains.", ReadOnly: true})
	in.Toolset("shop", Tools(Tool("search_tools")), `"bindings": [{"search": true, "endpoints": [{"endpoint": "m", "fixed": {"team": "blue"}}]}]`)
	agent := in.Connect("shop")
	agent.Ask("tools/list", `{}`).Has("result.tools.#.name", `["call_tool","search_tools","toolroom_search_tools"]`,
		"result.tools.0.annotations.readOnlyHint", "false", "result.tools.2.description", "~use it with call_tool. The tools are from: m (2).")

	found := agent.Call("toolroom_search_tools", `{"query": "money back"}`).
		Has("structuredContent.tools.0.name", "refund_order", "structuredContent.tools.0.inputSchema.properties.id.type", "integer").Lacks("team")
	in.Get(RunOf(found)).Has("tool_calls.0.built_in", "search_tools", "tool_calls.0.status", "ok")
	agent.Call("toolroom_search_tools", `{}`).Has("isError", "true", "content.0.text", "~query")

	called := agent.Call("call_tool", `{"name": "refund_order", "arguments": {"id": 7}}`).Has("content.0.text", `{"id":7,"team":"blue"}`)
	in.Get(RunOf(called)).Has("tool", "refund_order", "tool_calls.0.endpoint", "m", "tool_calls.0.arguments", `{"id":7}`)
	agent.Call("get_weather", `{}`).Has("isError", Absent)
	for arguments, complaint := range map[string]string{
		`{"name": "refund_order", "arguments": {"id": "x"}}`: "id",
		`{"name": "refund_order", "arguments": "{}"}`:        "object",
		`{"name": "refund_order", "id": 7}`:                  "id: unknown field",
		`{"name": "call_tool"}`:                              "unknown tool",
		`{}`:                                                 "name: is required",
	} {
		agent.Call("call_tool", arguments).Has("isError", "true", "content.0.text", "~"+complaint)
	}
	expect.Equal(t, "calls", len(server.Calls()), 2)
}
