package gemini

import (
	"bytes"
	"context"
	"net/http"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/llm"
	"github.com/toolroom-dev/toolroom/internal/llm/exchange"
)

// apiVersion is not v1, which lacks some previews and the "-latest" aliases.
const apiVersion = "v1beta"

// A client addresses and signs requests.
type client struct {
	server *exchange.Server
	key    string
}

func (c client) generate(ctx context.Context, wire *llm.Wire) exchange.Send {
	return func(resp **http.Response) error {
		if strings.ContainsAny(wire.Model, "?&%") || strings.Contains(wire.Model, "..") {
			return exchange.Permanent("%q is not the id of a model", wire.Model) // it would lead the key to another path
		}
		body, err := exchange.Encode(newRequest(wire))
		if err != nil {
			return err
		}
		action, query := ":generateContent", ""
		if wire.Settings.Stream {
			action, query = ":streamGenerateContent", "alt=sse"
		}
		*resp, err = c.do(ctx, http.MethodPost, resource(wire.Model)+action, query, body)
		return err
	}
}

// resource returns the path of a model, whose id may already name its collection.
func resource(model string) string {
	if strings.HasPrefix(model, "models/") || strings.HasPrefix(model, "tunedModels/") {
		return model
	}
	return "models/" + model
}

func (c client) list(ctx context.Context) exchange.Send {
	return func(resp **http.Response) (err error) {
		*resp, err = c.do(ctx, http.MethodGet, "models", "pageSize=1000", nil)
		return err
	}
}

func (c client) do(ctx context.Context, method, path, query string, body []byte) (*http.Response, error) {
	address := c.server.URL.JoinPath(apiVersion, path)
	address.RawQuery = query
	req, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		req.Header.Set("X-Goog-Api-Key", c.key)
	}
	return c.server.Do(req)
}
