// Package openairesponses adapts OpenAI's Responses API to llm.Model. Nothing is
// stored at the provider: each request carries the whole conversation.
//
// request.go and input.go encode a request, reply.go and stream.go decode the reply, and
// errors.go has the failures that are particular to this API. validate.go refuses
// beforehand what a model is known to lack. additions.go declares the tools that are added on the way.
package openairesponses

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/adapter"
	"github.com/toolroom-dev/toolroom/internal/core/llm/family"
)

// MaxTools is the most tools that one request may declare.
const MaxTools = 128

// maxIDLength is the longest call id that the API takes.
const maxIDLength = 64

// A Model is an llm.Model for all the models of one server. Each request names the one it wants.
type Model struct {
	server *adapter.Server
}

// New returns a Model for conn, without contacting it. A bad address or key is a *fault.Error.
// The base URL includes the version, as in https://api.openai.com/v1.
func New(conn llm.Connection) (*Model, error) {
	server, err := adapter.NewServer(adapter.API{Name: "openai", DefaultURL: family.OpenAIURL, Authorize: adapter.Bearer}, conn)
	if err != nil {
		return nil, err
	}
	return &Model{server}, nil
}

// Generate implements llm.Model.
func (m *Model) Generate(ctx context.Context, req llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	wire, body := m.prepare(req)
	r := &reader{ReplyBuilder: adapter.NewReplyBuilder(wire, onDelta), callsBegun: map[string]bool{}}
	return m.server.Generate(ctx, wire, adapter.Request{Path: "responses", Body: body, Features: body.features}, r)
}

// Preview returns the body that Generate would send.
func (m *Model) Preview(req llm.Request) (jsontext.Value, error) {
	_, body := m.prepare(req)
	return adapter.Encode(body)
}

// ListModels returns the ids of the server's models, sorted.
func (m *Model) ListModels(ctx context.Context) ([]string, error) {
	return adapter.ListModels[adapter.ModelList](ctx, m.server, adapter.Request{Path: "models"})
}

// prepare adapts req to what the API accepts, and encodes it.
func (m *Model) prepare(req llm.Request) (*llm.Wire, *request) {
	wire := m.server.Prepare(req, llm.Target{
		LegalName: llm.PortableName,
		LegalID:   func(id string) bool { return len(id) <= maxIDLength },
	})
	var used []*adapter.Feature
	body := newRequest(wire, m.placeAdditions(wire, &used))
	body.features = used
	body.dropRefusedFeatures(m.server)
	return wire, body
}
