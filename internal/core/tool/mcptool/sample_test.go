package mcptool_test

import (
	"context"
	stdjson "encoding/json"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

// sampleTools are served over every transport.
func sampleTools() []mcptest.Tool {
	cancelled := make(chan struct{}, 1)
	return []mcptest.Tool{
		{Name: "echo", Description: "Repeats its arguments", ReadOnly: true},
		{Name: "flood", Handler: mcptest.Reply(mcptest.Text(strings.Repeat("x", limits.MaxReplyBytes)))},
		{Name: "ask", Handler: ask},
		{Name: "work", Handler: func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			for step := range 3 {
				report := &mcp.ProgressNotificationParams{ProgressToken: req.Params.GetProgressToken(), Progress: float64(step + 1), Total: 3, Message: "working"}
				if err := req.Session.NotifyProgress(ctx, report); err != nil {
					return nil, err
				}
			}
			<-ctx.Done()
			cancelled <- struct{}{}
			return nil, ctx.Err()
		}},
		{Name: "await-cancellation", Handler: func(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			select {
			case <-cancelled:
			case <-ctx.Done():
			}
			return mcptest.Text("cancelled"), nil
		}},
	}
}

// ask puts its arguments to the user as a form's properties, and reports the
// answer. The SDK asks in the way of the session's revision.
func ask(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if answer, ok := req.Params.InputResponses["form"].(*mcp.ElicitResult); ok {
		return mcptest.Text(fmt.Sprint(answer.Action, " ", answer.Content, " ", req.Params.RequestState)), nil
	}
	schema := stdjson.RawMessage(`{"type":"object","properties":` + string(req.Params.Arguments) + `}`)
	return &mcp.CallToolResult{
		InputRequests: mcp.InputRequestMap{"form": &mcp.ElicitParams{Message: "Which city?", RequestedSchema: schema}},
		RequestState:  "asked",
	}, nil
}
