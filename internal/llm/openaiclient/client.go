// Package openaiclient owns OpenAI's SDK, for the two adapters that send their
// requests through it.
package openaiclient

import (
	"context"
	"net/http"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/toolroom-dev/toolroom/internal/llm"
	"github.com/toolroom-dev/toolroom/internal/llm/exchange"
)

// A Client reaches one server.
type Client struct {
	*exchange.Server
	sdk openai.Client
}

// New returns a Client of the named API.
func New(api string, conn llm.Connection) (*Client, error) {
	server, err := exchange.NewServer(api, "https://api.openai.com/v1", conn)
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
	return &Client{Server: server, sdk: sdk}, nil
}

// Post returns the exchange.Send of a request to path.
func (c *Client) Post(ctx context.Context, path string, request any) exchange.Send {
	return func(resp **http.Response) error {
		body, err := exchange.Encode(request)
		if err != nil {
			return err
		}
		return c.sdk.Post(ctx, path, []byte(body), resp)
	}
}

// ListModels returns the ids of the server's models, sorted.
func (c *Client) ListModels(ctx context.Context) ([]string, error) {
	return c.Server.ListModels(ctx, &exchange.ModelList{}, func(resp **http.Response) error {
		return c.sdk.Get(ctx, "models", nil, resp)
	})
}
