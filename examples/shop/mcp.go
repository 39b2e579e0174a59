package main

import (
	"context"
	"errors"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type lookupArguments struct {
	Order string `json:"order"`
}

// mcpHandler returns an MCP server with one tool, get_order, for the manual's page on MCP.
func (s *shop) mcpHandler() http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "shop", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{
		Name:        "get_order",
		Description: "Look up an order",
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
	}, s.lookup)
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
}

func (s *shop) lookup(_ context.Context, _ *mcp.CallToolRequest, arguments lookupArguments) (*mcp.CallToolResult, order, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	o, ok := s.orders[arguments.Order]
	if !ok {
		return nil, order{}, errors.New("there is no such order")
	}
	return nil, *o, nil
}
