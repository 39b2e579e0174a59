// Package anthropic adapts Anthropic's Messages API to llm.Model.
package anthropic

import (
	"context"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/exchange"
)

// MaxTools is the most tools that one request may declare. The API states no
// limit, so it is the one that holds elsewhere.
const MaxTools = 128

const (
	// apiVersion is older than the latest, which refuses temperature and
	// top_p for every model.
	apiVersion = "2023-06-01"

	bindingBeta = "thinking-binding-controls-2026-08-01" // allows thinking.block_binding
	maxID       = 128
)

// A Model reaches the models of one server.
type Model struct {
	server *exchange.Server
}

// New returns a Model for conn, whose base URL has no version, as in
// https://api.anthropic.com.
func New(conn llm.Connection) (*Model, error) {
	server, err := exchange.NewServer(exchange.API{Name: "anthropic", DefaultURL: "https://api.anthropic.com", Sign: sign, Claude: true}, conn)
	if err != nil {
		return nil, err
	}
	return &Model{server}, nil
}

func sign(header http.Header, key string) {
	exchange.Bearer(header, key)
	header.Set("X-Api-Key", key) // many gateways read only this older header
}

func versioned() http.Header { return http.Header{"Anthropic-Version": {apiVersion}} }

// Generate implements llm.Model.
func (m *Model) Generate(ctx context.Context, req llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	wire := m.prepare(req)
	body, header := newRequest(wire), versioned()
	if body.Thinking.Binding != (binding{}) {
		header.Set("Anthropic-Beta", bindingBeta)
	}
	reply := &reader{Draft: exchange.NewDraft(wire, onDelta)}
	return m.server.Generate(ctx, wire, exchange.Request{Path: "v1/messages", Header: header, Body: body}, reply)
}

// Preview returns the body that Generate would send.
func (m *Model) Preview(req llm.Request) (jsontext.Value, error) {
	return exchange.Encode(newRequest(m.prepare(req)))
}

// ListModels returns the ids of the server's models, sorted.
func (m *Model) ListModels(ctx context.Context) ([]string, error) {
	return exchange.ListModels[exchange.ModelList](ctx, m.server, exchange.Request{Path: "v1/models", Query: "limit=1000", Header: versioned()})
}

func (m *Model) prepare(req llm.Request) *llm.Wire {
	return m.server.Prepare(req, llm.Target{
		LegalName:     llm.PortableName,
		LegalID:       func(id string) bool { return llm.Spelled(id, maxID, "_-") },
		StrictFormat:  true,
		Unenforceable: unenforceable,
	})
}
