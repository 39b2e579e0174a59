// Package openaichat adapts OpenAI's Chat Completions API, and the many servers
// that imitate it, to llm.Model.
package openaichat

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/exchange"
)

// MaxTools is the most tools that one request may declare.
const MaxTools = 128

// A Model reaches the models of one server.
type Model struct {
	server *exchange.Server
}

// New returns a Model for conn, whose base URL includes the version, as in
// http://localhost:11434/v1.
func New(conn llm.Connection) (*Model, error) {
	server, err := exchange.NewServer(exchange.OpenAI("openai-chat"), conn)
	if err != nil {
		return nil, err
	}
	return &Model{server}, nil
}

// Generate implements llm.Model.
func (m *Model) Generate(ctx context.Context, req llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	d := dialectOf(m.server.URL, req.Model)
	wire, body := m.prepare(d, req)
	reply := &reader{
		Draft:          exchange.NewDraft(wire, onDelta),
		forced:         wire.ToolChoice.Mode == llm.ToolsRequired,
		mayBeInThought: d.mayOpenThought(req.Model),
	}
	return m.server.Generate(ctx, wire, exchange.Request{Path: "chat/completions", Body: body, Extras: body.extras}, reply)
}

// Preview returns the body that Generate would send.
func (m *Model) Preview(req llm.Request) (jsontext.Value, error) {
	_, body := m.prepare(dialectOf(m.server.URL, req.Model), req)
	return exchange.Encode(body)
}

// ListModels returns the ids of the server's models, sorted.
func (m *Model) ListModels(ctx context.Context) ([]string, error) {
	return exchange.ListModels[exchange.ModelList](ctx, m.server, exchange.Request{Path: "models"})
}

func (m *Model) prepare(d dialect, req llm.Request) (*llm.Wire, *request) {
	wire := m.server.Prepare(req, llm.Target{LegalName: llm.PortableName, LegalID: d.legalID})
	// Some servers take a named choice for auto. Leaving no other tool works on all.
	if name := wire.ToolChoice.Name; name != "" {
		wire.Tools = slices.DeleteFunc(wire.Tools, func(t llm.Tool) bool { return t.Name != name })
	}
	body := d.request(wire)
	body.dropRefused(m.server)
	return wire, body
}
