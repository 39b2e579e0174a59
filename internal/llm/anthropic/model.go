// Package anthropic adapts Anthropic's Messages API to llm.Model.
package anthropic

import (
	"context"
	"net/http"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/llm"
	"github.com/toolroom-dev/toolroom/internal/llm/exchange"
)

// MaxTools is the most tools that one request may declare. The API states no
// limit, so it is the one that holds elsewhere.
const MaxTools = 128

const (
	// apiVersion is older than the SDK's own, which refuses temperature and
	// top_p for every model.
	apiVersion = "2023-06-01"

	bindingBeta = "thinking-binding-controls-2026-08-01" // allows thinking.block_binding
	maxID       = 128
)

// A Model reaches the models of one server.
type Model struct {
	server *exchange.Server
	sdk    sdk.Client
}

// New returns a Model for conn, whose base URL has no version, as in
// https://api.anthropic.com.
func New(conn llm.Connection) (*Model, error) {
	server, err := exchange.NewServer("anthropic", "https://api.anthropic.com", conn)
	if err != nil {
		return nil, err
	}
	options := []option.RequestOption{
		option.WithBaseURL(server.URL.String()),
		option.WithHeader("Anthropic-Version", apiVersion),
		option.WithHTTPClient(server),
		option.WithMaxRetries(0),
		option.WithoutOpenTelemetry(),
		option.WithOpenTelemetryPropagation(false),
	}
	if conn.APIKey != "" {
		// The SDK sends a bearer token. Many gateways read only the older header.
		options = append(options, option.WithAPIKey(conn.APIKey), option.WithHeader("X-Api-Key", conn.APIKey))
	}
	// sdk.NewClient would also set up, and so link, every other service.
	return &Model{server: server, sdk: sdk.Client{Options: options}}, nil
}

// Generate implements llm.Model.
func (m *Model) Generate(ctx context.Context, req llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	wire := m.prepare(req)
	reply := &reader{Draft: exchange.NewDraft(wire, onDelta)}
	return m.server.Generate(ctx, wire, reply, func(resp **http.Response) error {
		request := newRequest(wire)
		body, err := exchange.Encode(request)
		if err != nil {
			return err
		}
		var options []option.RequestOption
		if request.Thinking.Binding != (binding{}) {
			options = append(options, option.WithHeader("Anthropic-Beta", bindingBeta))
		}
		return m.sdk.Post(ctx, "v1/messages", []byte(body), resp, options...)
	})
}

// Preview returns the body that Generate would send.
func (m *Model) Preview(req llm.Request) (jsontext.Value, error) {
	return exchange.Encode(newRequest(m.prepare(req)))
}

// ListModels returns the ids of the server's models, sorted.
func (m *Model) ListModels(ctx context.Context) ([]string, error) {
	return m.server.ListModels(ctx, &exchange.ModelList{}, func(resp **http.Response) error {
		return m.sdk.Get(ctx, "v1/models", nil, resp, option.WithQuery("limit", "1000"))
	})
}

func (m *Model) prepare(req llm.Request) *llm.Wire {
	return llm.Prepare(req, llm.Target{
		Origin:        m.server.Origin(req.Model),
		LegalName:     llm.PortableName,
		LegalID:       func(id string) bool { return llm.Spelled(id, maxID, "_-") },
		StrictFormat:  true,
		Unenforceable: unenforceable,
	})
}
