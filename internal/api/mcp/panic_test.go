package mcp

import (
	"context"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
)

func TestPanicInACallIsAResult(t *testing.T) {
	t.Parallel()
	withNoToolset := &request{Client: Client{Explain: error.Error}, ctx: t.Context()}
	ctx := context.WithValue(t.Context(), requestKey{}, withNoToolset)
	result := (&Server{calls: &callsInFlight{}}).call(ctx, nil, callee{name: "look"}, nil)
	expect.Equal(t, "isError", result.IsError, true)
	expect.Contains(t, result.Content[0].(*sdk.TextContent).Text, "panicked")
}
