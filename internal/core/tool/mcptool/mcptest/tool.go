package mcptest

import (
	"cmp"
	"context"
	stdjson "encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A Tool is something that a Server offers. Only Name is required.
type Tool struct {
	Name        string
	Description string
	Schema      string // JSON; any object if empty
	ReadOnly    bool
	Idempotent  bool
	Handler     mcp.ToolHandler // Echo if nil
}

// Echo answers a call with its arguments, as text.
func Echo(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return Text(string(req.Params.Arguments)), nil
}

// Text returns a result of one text block.
func Text(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

// Reply returns a handler that always answers with result.
func Reply(result *mcp.CallToolResult) mcp.ToolHandler {
	return func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return new(*result), nil // the SDK writes to it
	}
}

func (t Tool) addTo(sdk *mcp.Server) {
	if t.Handler == nil {
		t.Handler = Echo
	}
	sdk.AddTool(&mcp.Tool{
		Name:        t.Name,
		Description: t.Description,
		InputSchema: stdjson.RawMessage(cmp.Or(t.Schema, `{"type":"object"}`)),
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: t.ReadOnly, IdempotentHint: t.Idempotent},
	}, t.Handler)
}
