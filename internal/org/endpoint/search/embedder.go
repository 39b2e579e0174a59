package search

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/toolsearch"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
)

// maxQueriesKept bounds the vectors of queries that an org keeps in memory. The runs of a
// batch often search for the same thing.
const maxQueriesKept = 256

// An embedder is one org's embedding model, with what this process knows of how it fares. A
// change of its provider makes a new one, which has had no failure.
type embedder struct {
	provider.Embedder
	store vectorStore
	log   *slog.Logger

	// Each kind of request has its own breaker, as a provider may take queries and refuse tools.
	forQueries, forTools breaker
	// turn admits one fill at a time, so that no tool is embedded twice.
	turn *pool.Pool
	// progressedAt is when a fill last stored vectors, in Unix nanoseconds.
	progressedAt atomic.Int64

	mu      sync.Mutex
	queries map[string]toolsearch.Vector
	fills   map[*corpus]*fill // those in progress
}

// embedderOf returns the org's embedder, or nil if it has no provider that can be one.
func (s *Service) embedderOf(ctx context.Context, orgID string) *embedder {
	model, err := s.Providers.Embedder(ctx, orgID, s.Model)
	if ctx.Err() != nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	known, asked := s.embedders[orgID]
	log := func() *slog.Logger { return s.Log.With("model", s.Model, "org", orgID) }
	switch {
	case err != nil:
		if isReported := asked && known == nil; !isReported {
			log().Warn(wordsAlone, "error", err)
		}
		s.embedders[orgID] = nil
	case known == nil || known.Embedder != model:
		s.embedders[orgID] = &embedder{
			Embedder: model,
			store:    vectorStore{db: s.DB, orgID: orgID, space: model.Space()},
			log:      log(),
			turn:     pool.New(1, 0),
			queries:  map[string]toolsearch.Vector{},
			fills:    map[*corpus]*fill{},
		}
	}
	return s.embedders[orgID]
}

// wordsAlone is the log's message when an embedding model cannot be used.
const wordsAlone = "the embedding model cannot be used, so tools are searched by words alone"

// record gives a breaker the outcome of a request, and logs the start of an outage.
func (e *embedder) record(b *breaker, began time.Time, err error) {
	if b.record(began, err) {
		e.log.Warn(wordsAlone, "error", err)
	}
}

// queryVector returns the vector of a query's text, or false if it cannot be had within patience.
func (e *embedder) queryVector(ctx context.Context, text string, patience time.Duration) (toolsearch.Vector, bool) {
	e.mu.Lock()
	vector, ok := e.queries[text]
	e.mu.Unlock()
	if ok || !e.forQueries.admit() {
		return vector, ok
	}

	began := time.Now()
	embedding, err := within(ctx, patience, func(ctx context.Context) ([]float32, error) { return e.EmbedQuery(ctx, text) })
	if ctx.Err() != nil {
		return vector, false // the caller has left, which is no fault of the provider's
	}
	e.record(&e.forQueries, began, err)
	if err != nil {
		return vector, false
	}

	vector = toolsearch.NewVector(embedding)
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.queries) >= maxQueriesKept {
		clear(e.queries)
	}
	e.queries[strings.Clone(text)] = vector
	return vector, true
}

// within gives a request a timeout, and names that in its error.
func within[T any](ctx context.Context, timeout time.Duration, request func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	result, err := request(ctx)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = fmt.Errorf("the provider has not answered in %s", timeout)
	}
	return result, err
}
