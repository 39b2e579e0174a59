package gemini

import (
	"bytes"
	"cmp"
	"context"
	"net/http"

	"google.golang.org/genai"

	"github.com/toolroom-dev/toolroom/internal/llm"
	"github.com/toolroom-dev/toolroom/internal/llm/exchange"
)

// apiVersion is not the SDK's default, which lacks the previews and the
// "-latest" aliases.
const apiVersion = "v1beta"

// A client has the SDK address and sign requests. The SDK has no raw call, and
// its own JSON rounds large integers and reorders schemas, so both bodies go
// around it, in a parcel.
type client struct {
	models *genai.Models
}

// A parcel travels in a request's context.
type parcel struct {
	body  []byte
	reply **http.Response
}

type parcelKey struct{}

func newClient(server *exchange.Server, key string) (client, error) {
	// The SDK takes from the environment whatever is left empty here.
	sdk, err := genai.NewClient(context.Background(), &genai.ClientConfig{
		Backend:     genai.BackendGeminiAPI,
		APIKey:      cmp.Or(key, "none"),
		HTTPClient:  &http.Client{Transport: courier{server: server, keyless: key == ""}},
		HTTPOptions: genai.HTTPOptions{BaseURL: server.URL.String(), APIVersion: apiVersion},
	})
	if err != nil {
		return client{}, err
	}
	return client{sdk.Models}, nil
}

func (c client) generate(ctx context.Context, wire *llm.Wire) exchange.Send {
	return func(resp **http.Response) error {
		body, err := exchange.Encode(newRequest(wire))
		if err != nil {
			return err
		}
		ctx := context.WithValue(ctx, parcelKey{}, parcel{body: body, reply: resp})
		if !wire.Settings.Stream {
			_, err := c.models.GenerateContent(ctx, wire.Model, nil, nil)
			return err
		}
		for _, err := range c.models.GenerateContentStream(ctx, wire.Model, nil, nil) {
			return err // the stream is empty but for an error
		}
		return nil
	}
}

func (c client) list(ctx context.Context) exchange.Send {
	return func(resp **http.Response) error {
		ctx := context.WithValue(ctx, parcelKey{}, parcel{reply: resp})
		_, err := c.models.List(ctx, &genai.ListModelsConfig{PageSize: 1000})
		return err
	}
}

// A courier is the SDK's transport. It sends the parcel's body, leaves the
// reply in the parcel, and shows the SDK an empty one.
type courier struct {
	server  *exchange.Server
	keyless bool
}

func (c courier) RoundTrip(req *http.Request) (*http.Response, error) {
	p := req.Context().Value(parcelKey{}).(parcel)
	out, err := http.NewRequestWithContext(req.Context(), req.Method, req.URL.String(), bytes.NewReader(p.body))
	if err != nil {
		return nil, err
	}
	out.Header = req.Header.Clone()
	if c.keyless {
		out.Header.Del("X-Goog-Api-Key")
	}
	if *p.reply, err = c.server.Do(out); err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
}
