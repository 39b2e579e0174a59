package exchange

import (
	"context"
	"io"
	"net/http"
	"slices"
)

// A Catalog is the JSON in which an API lists its models.
type Catalog interface {
	IDs() []string
}

// A ModelList is the Catalog of OpenAI and of Anthropic.
type ModelList struct {
	Data []struct {
		ID string `json:"id"`
	} `json:"data"`
}

// IDs implements Catalog.
func (l *ModelList) IDs() []string {
	ids := make([]string, len(l.Data))
	for i, model := range l.Data {
		ids[i] = model.ID
	}
	return ids
}

// ListModels reads the reply to req into catalog, and returns its ids, sorted.
// The error is ctx's or an *llm.Error.
func (s *Server) ListModels(ctx context.Context, req Request, catalog Catalog) ([]string, error) {
	err := s.send(ctx, req, func(body io.ReadCloser) error {
		data, err := io.ReadAll(http.MaxBytesReader(nil, body, maxReply))
		if err != nil {
			return readError(err)
		}
		return Decode(data, catalog)
	})
	if err != nil {
		return nil, s.explain(ctx, err, nil)
	}
	ids := catalog.IDs()
	slices.Sort(ids)
	return slices.Compact(ids), nil
}
