// Package gemini adapts Google's generateContent API to llm.Model.
package gemini

import (
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/llm"
	"github.com/toolroom-dev/toolroom/internal/llm/exchange"
)

// MaxTools is the most tools that one request may declare.
const MaxTools = 512

const maxName = 128

// A Model reaches the models of one server.
type Model struct {
	server *exchange.Server
	client client
}

// New returns a Model for conn, whose base URL has no version, as in
// https://generativelanguage.googleapis.com.
func New(conn llm.Connection) (*Model, error) {
	server, err := exchange.NewServer("gemini", "https://generativelanguage.googleapis.com", conn)
	if err != nil {
		return nil, err
	}
	return &Model{server: server, client: client{server: server, key: conn.APIKey}}, nil
}

// Generate implements llm.Model.
func (m *Model) Generate(ctx context.Context, req llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	wire := m.prepare(req)
	reply := &reader{Draft: exchange.NewDraft(wire, onDelta)}
	return m.server.Generate(ctx, wire, reply, m.client.generate(ctx, wire))
}

// Preview returns the body that Generate would send.
func (m *Model) Preview(req llm.Request) (jsontext.Value, error) {
	return exchange.Encode(newRequest(m.prepare(req)))
}

// ListModels returns the ids of the models that can converse, sorted.
func (m *Model) ListModels(ctx context.Context) ([]string, error) {
	return m.server.ListModels(ctx, &catalog{}, m.client.list(ctx))
}

func (m *Model) prepare(req llm.Request) *llm.Wire {
	return llm.Prepare(req, llm.Target{
		Origin:       m.server.Origin(req.Model),
		LegalName:    legalName,
		LegalID:      func(string) bool { return true },
		PlainSchemas: true,
	})
}

func legalName(name string) bool {
	return llm.Spelled(name, maxName, "_.:-") && !strings.ContainsAny(name[:1], "0123456789.:-")
}

type catalog struct {
	Models []struct {
		Name    string   `json:"name"`
		Methods []string `json:"supportedGenerationMethods"`
	} `json:"models"`
}

func (c *catalog) IDs() []string {
	var ids []string
	for _, model := range c.Models {
		if model.Methods == nil || slices.Contains(model.Methods, "generateContent") {
			ids = append(ids, strings.TrimPrefix(model.Name, "models/"))
		}
	}
	return ids
}
