package provider

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// minEmbedBytes is a length that every model takes, so a text is cut no shorter.
const minEmbedBytes = 100

// ErrNoEmbeddings is within the error for a provider whose API has no route for embeddings.
var ErrNoEmbeddings = errors.New("has no route for embeddings")

// An Embedder is an embedding model of one revision of a provider. It is safe for concurrent
// use. Two are equal for as long as the provider is not changed.
type Embedder struct {
	id   string
	conn *connection
	api  llm.Embedder
}

// Embedder returns the org's embedding model that is named provider/model-id. It does not ask
// the provider whether the id exists.
func (s *Service) Embedder(ctx context.Context, orgID, name string) (Embedder, error) {
	provider, id, err := SplitModel(name)
	if err != nil {
		return Embedder{}, err
	}
	conn, err := s.connection(ctx, connectionKey{orgID, provider})
	if problem, ok := errors.AsType[*fault.Error](err); ok {
		return Embedder{}, fault.Invalid("", "%s", problem.Message) // no request has a field for this model
	}
	if err != nil {
		return Embedder{}, err
	}
	api, ok := conn.adapter.(llm.Embedder)
	if !ok {
		return Embedder{}, fmt.Errorf("the provider %q is of the kind %s, which %w", provider, conn.kind, ErrNoEmbeddings)
	}
	return Embedder{id: id, conn: conn, api: api}, nil
}

// Space identifies the model and its server. Only vectors of one space can be compared.
func (e Embedder) Space() string { return e.api.Space(e.id) }

// EmbedQuery returns the vector of a text that a person or a model searches with.
func (e Embedder) EmbedQuery(ctx context.Context, text string) ([]float32, error) {
	vectors, err := e.embed(ctx, pool.Interactive, llm.EmbedRequest{Model: e.id, Texts: []string{text}, Queries: true})
	if err != nil {
		return nil, err
	}
	return vectors[0], nil
}

// EmbedDocuments returns the vectors of texts that are searched for. They yield to runs that
// a person waits for.
func (e Embedder) EmbedDocuments(ctx context.Context, texts []string) ([][]float32, error) {
	return e.embed(ctx, pool.Batch, llm.EmbedRequest{Model: e.id, Texts: texts})
}

// embed finds a server's limits by trying, as none states them. If it refuses several texts,
// each half is sent alone. If it refuses one, the first half of that stands for it.
func (e Embedder) embed(ctx context.Context, priority pool.Priority, req llm.EmbedRequest) ([][]float32, error) {
	vectors, err := e.attempt(ctx, priority, req)
	if !mayBeTooLarge(err) {
		return vectors, err
	}
	embedOnly := func(texts ...string) ([][]float32, error) {
		part := req
		part.Texts = texts
		return e.embed(ctx, priority, part)
	}
	if len(req.Texts) == 1 {
		text := req.Texts[0]
		if len(text) <= minEmbedBytes {
			return nil, err
		}
		return embedOnly(strings.ToValidUTF8(text[:len(text)/2], ""))
	}
	half := len(req.Texts) / 2
	first, err := embedOnly(req.Texts[:half]...)
	if err != nil {
		return nil, err
	}
	second, err := embedOnly(req.Texts[half:]...)
	if err != nil {
		return nil, err
	}
	return slices.Concat(first, second), nil
}

// attempt makes one request, within the provider's quota. Its error holds no key.
func (e Embedder) attempt(ctx context.Context, priority pool.Priority, req llm.EmbedRequest) ([][]float32, error) {
	release, err := pool.Acquire(ctx, priority, e.conn.quota)
	if err != nil {
		return nil, err
	}
	defer release()
	vectors, err := e.api.Embed(egress.WithSecrets(ctx, e.conn.redactor), req)
	return vectors, e.conn.redact(err)
}

// mayBeTooLarge reports whether a smaller request may succeed where one has failed.
func mayBeTooLarge(err error) bool {
	failure, ok := errors.AsType[*llm.Error](err)
	return ok && (failure.Kind == llm.TooLong || failure.Kind == llm.BadRequest)
}
