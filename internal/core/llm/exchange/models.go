package exchange

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// maxPages stops a list of models that never ends.
const maxPages = 100

// A Page is the JSON in which an API lists some of its models.
type Page interface {
	IDs() []string
	Next() url.Values // what asks for the next page, or nil after the last
}

// A ModelList is the Page of Anthropic, and of OpenAI, which has only one.
type ModelList struct {
	Data []struct {
		ID string `json:"id"`
	} `json:"data"`
	HasMore bool   `json:"has_more"`
	LastID  string `json:"last_id"`
}

// IDs implements Page.
func (l ModelList) IDs() []string {
	ids := make([]string, len(l.Data))
	for i, model := range l.Data {
		ids[i] = model.ID
	}
	return ids
}

// Next implements Page.
func (l ModelList) Next() url.Values {
	if !l.HasMore || l.LastID == "" {
		return nil
	}
	return url.Values{"after_id": {l.LastID}}
}

// ListModels returns the ids on every page of the reply to first, sorted. The
// error is ctx's or an *llm.Error.
func ListModels[P Page](ctx context.Context, s *Server, first Request) ([]string, error) {
	var ids []string
	req := first
	for range maxPages {
		var page P
		if err := s.send(ctx, req, func(body io.ReadCloser) error { return readPage(body, &page) }); err != nil {
			return nil, s.explain(ctx, err, nil)
		}
		ids = append(ids, page.IDs()...)
		next := strings.TrimPrefix(first.Query+"&"+page.Next().Encode(), "&")
		if page.Next() == nil || next == req.Query { // a server that ignores the cursor repeats it
			break
		}
		req.Query = next
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

func readPage(body io.ReadCloser, page any) error {
	data, err := io.ReadAll(http.MaxBytesReader(nil, body, maxReply))
	if err != nil {
		return readError(err)
	}
	var reply struct {
		Error *Problem `json:"error"`
	}
	if Decode(data, &reply) == nil && reply.Error != nil {
		return reply.Error.Err()
	}
	return Decode(data, page)
}
