// Relay is an MCP server on loopback, made of nothing but the official SDK. It has the tools
// get_weather, which reads, and set_alarm, which writes. With no argument it answers them at once.
// With the URL of another relay it passes each call on, with no checks and no record.
//
// It keeps sessions at /session, and none at /stateless. It prints its URL, and ends when its input does.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const schema = `{"type":"object","properties":{"location":{"type":"string"},"day":{"type":"integer"}},"required":["location"]}`

func main() {
	handler := answer
	if len(os.Args) > 1 {
		handler = passTo(os.Args[1])
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "relay"}, nil)
	server.AddTool(&mcp.Tool{Name: "get_weather", InputSchema: json.RawMessage(schema), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}, handler)
	server.AddTool(&mcp.Tool{Name: "set_alarm", InputSchema: json.RawMessage(schema)}, handler)

	get := func(*http.Request) *mcp.Server { return server }
	mux := http.NewServeMux()
	mux.Handle("/session", mcp.NewStreamableHTTPHandler(get, nil))
	mux.Handle("/stateless", mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{Stateless: true}))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	go func() { log.Fatal(http.Serve(listener, mux)) }()
	fmt.Printf("http://%s\n", listener.Addr())
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func answer(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	const weather = `{"location":"Oslo","celsius":4,"sky":"light rain","wind":{"speed":3.5,"from":"north"}}`
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: weather}}, StructuredContent: json.RawMessage(weather)}, nil
}

func passTo(url string) func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	transport := &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}}}
	backend, err := mcp.NewClient(&mcp.Implementation{Name: "relay"}, nil).Connect(context.Background(), transport, nil)
	if err != nil {
		log.Fatal(err)
	}
	return func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		// The handler's context would carry the client's revision into the backend's session.
		return backend.CallTool(context.Background(), &mcp.CallToolParams{Name: req.Params.Name, Arguments: req.Params.Arguments})
	}
}
