// Package openairesponses adapts OpenAI's Responses API to llm.Model. Nothing is
// stored at the provider: each request carries the whole conversation.
package openairesponses

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/exchange"
)

// MaxTools is the most tools that one request may declare.
const MaxTools = 128

const maxID = 64

// A Model reaches the models of one server.
type Model struct {
	server *exchange.Server
}

// New returns a Model for conn, whose base URL includes the version, as in
// https://api.openai.com/v1.
func New(conn llm.Connection) (*Model, error) {
	server, err := exchange.NewServer(exchange.OpenAI("openai"), conn)
	if err != nil {
		return nil, err
	}
	return &Model{server}, nil
}

// Generate implements llm.Model.
func (m *Model) Generate(ctx context.Context, req llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	wire, body := m.prepare(req)
	reply := &reader{Draft: exchange.NewDraft(wire, onDelta), callsBegun: map[string]bool{}}
	return m.server.Generate(ctx, wire, exchange.Request{Path: "responses", Body: body, Extras: body.extras}, reply)
}

// Preview returns the body that Generate would send.
func (m *Model) Preview(req llm.Request) (jsontext.Value, error) {
	_, body := m.prepare(req)
	return exchange.Encode(body)
}

// ListModels returns the ids of the server's models, sorted.
func (m *Model) ListModels(ctx context.Context) ([]string, error) {
	return exchange.ListModels[exchange.ModelList](ctx, m.server, exchange.Request{Path: "models"})
}

func (m *Model) prepare(req llm.Request) (*llm.Wire, *request) {
	wire := m.server.Prepare(req, llm.Target{
		LegalName: llm.PortableName,
		LegalID:   func(id string) bool { return len(id) <= maxID },
	})
	body := newRequest(wire)
	body.dropRefused(m.server)
	return wire, body
}
