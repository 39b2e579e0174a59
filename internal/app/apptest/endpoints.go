package apptest

import (
	"fmt"

	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

// MCP adds an MCP server of the tools as an endpoint.
func (c Client) MCP(name string, tools ...mcptest.Tool) *mcptest.Server {
	c.TB.Helper()
	server := mcptest.Start(c.TB, mcptest.Options{Tools: tools})
	c.Do("POST /endpoints", `{"name": %q, "kind": "mcp", "url": %q}`, name, server.URL)
	return server
}

// Spec returns a made-up OpenAPI document of the server at url. It has the
// operations getOrder, of an id and some fields, and addNote, of a text.
func Spec(url string) string {
	return fmt.Sprintf(`{"openapi": "3.1.0", "info": {"title": "Orders", "version": "1"}, "servers": [{"url": %q}], "paths": {
		"/orders/{id}": {"get": {"operationId": "getOrder", "summary": "Get an order", "parameters": [
			{"name": "id", "in": "path", "required": true, "schema": {"type": "integer"}},
			{"name": "fields", "in": "query", "explode": false, "schema": {"type": "array", "items": {"type": "string"}}}]}},
		"/notes": {"post": {"operationId": "addNote", "summary": "Add a note", "requestBody": {"content": {"application/json": {
			"schema": {"type": "object", "properties": {"text": {"type": "string"}}}}}}}}}}`, url)
}

// OpenAPI adds a Backend as an endpoint that Spec describes.
func (c Client) OpenAPI(name string) *Backend {
	c.TB.Helper()
	backend := StartBackend(c.TB)
	c.Do("POST /endpoints", `{"name": %q, "kind": "http", "spec": %q}`, name, Spec(backend.URL))
	return backend
}

// Bind returns the member of a prompt that binds one endpoint, with more JSON
// members of that entry.
func Bind(endpoint string, members ...string) string {
	return fmt.Sprintf(`"bindings": [{"endpoints": [{"endpoint": %q%s}]}]`, endpoint, more(members))
}

// Try calls a tool of an endpoint by hand.
func (c Client) Try(endpoint, tool, arguments string) Reply {
	c.TB.Helper()
	return c.Do("POST /endpoints/"+endpoint+"/tools/"+tool+"/try", `{"arguments": %s}`, arguments)
}
