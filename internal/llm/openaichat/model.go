// Package openaichat adapts OpenAI's Chat Completions API, and the many servers
// that imitate it, to llm.Model.
package openaichat

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/toolroom-dev/toolroom/internal/llm"
	"github.com/toolroom-dev/toolroom/internal/llm/exchange"
)

// MaxTools is the most tools that one request may declare.
const MaxTools = 128

// A Model reaches the models of one server.
type Model struct {
	server *exchange.Server
	sdk    openai.Client
}

// New returns a Model for conn, whose base URL includes the version, as in
// http://localhost:11434/v1.
func New(conn llm.Connection) (*Model, error) {
	server, err := exchange.NewServer("openai-chat", "https://api.openai.com/v1", conn)
	if err != nil {
		return nil, err
	}
	// openai.NewClient would add the key and headers that it finds in the environment.
	sdk := openai.Client{Options: []option.RequestOption{
		option.WithBaseURL(server.URL.String()),
		option.WithAPIKey(conn.APIKey),
		option.WithHTTPClient(server),
		option.WithMaxRetries(0),
	}}
	return &Model{server: server, sdk: sdk}, nil
}

// Generate implements llm.Model.
func (m *Model) Generate(ctx context.Context, req llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	d := dialectOf(m.server.URL, req.Model)
	wire := llm.Prepare(req, llm.Target{
		Origin:    m.server.Origin(req.Model),
		LegalName: llm.PortableName,
		LegalID:   d.legalID,
	})
	// Some servers take a named choice for auto. Leaving no other tool works on all.
	if name := wire.ToolChoice.Name; name != "" {
		wire.Tools = slices.DeleteFunc(wire.Tools, func(t llm.Tool) bool { return t.Name != name })
	}
	reply := &reader{
		Draft:  exchange.NewDraft(wire, onDelta),
		forced: wire.ToolChoice.Mode == llm.ToolsRequired,
	}
	return m.server.Generate(ctx, wire, reply, func(resp **http.Response) error {
		body, err := exchange.Encode(d.request(wire))
		if err != nil {
			return err
		}
		return m.sdk.Post(ctx, "chat/completions", []byte(body), resp)
	})
}

// ListModels returns the ids of the server's models.
func (*Model) ListModels(context.Context) ([]string, error) { return nil, errors.ErrUnsupported }
