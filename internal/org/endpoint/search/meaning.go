package search

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/tool/toolsearch"
)

// defaultPatience is how long a search waits for its tools' vectors, and again for its query's.
const defaultPatience = 3 * time.Second

// testTimeout leaves a local server time to load its model.
const testTimeout = time.Minute

// meaningOf returns the vectors for one search, or false if words alone must rank it.
func (s *Service) meaningOf(ctx context.Context, c *corpus, query string) (toolsearch.Meaning, bool) {
	text := toolsearch.QueryText(query)
	if len(c.texts) == 0 || text == "" {
		return toolsearch.Meaning{}, false
	}
	e := s.embedderOf(ctx, c.orgID)
	if e == nil {
		return toolsearch.Meaning{}, false
	}
	tools := s.toolVectors(ctx, e, c)
	if tools == nil {
		return toolsearch.Meaning{}, false
	}
	vector, ok := e.queryVector(ctx, text, s.patience)
	if !ok {
		return toolsearch.Meaning{}, false
	}
	if slices.ContainsFunc(tools, func(t toolsearch.Vector) bool { return t.Len() != vector.Len() }) {
		e.startOver(ctx, c, vector.Len())
		return toolsearch.Meaning{}, false
	}
	return toolsearch.Meaning{Query: vector, Tools: tools}, true
}

// toolVectors returns a vector for each tool of a corpus, or nil if they cannot be had soon.
func (s *Service) toolVectors(ctx context.Context, e *embedder, c *corpus) []toolsearch.Vector {
	isUsable := func(set *vectorSet) bool { return set != nil && set.space == e.store.space }
	set := c.vectors.Load()
	switch {
	case !isUsable(set):
		e.await(ctx, s.startFill(e, c), s.patience)
		set = c.vectors.Load()
	case time.Since(set.loadedAt) >= markInterval:
		s.startFill(e, c) // which records that the stored vectors are still in use
	}
	if !isUsable(set) {
		return nil
	}
	return set.tools
}

// startOver is for vectors that differ in length, as when a server has been given another model
// under the same name. It drops all but those of the latest query's length, and later searches
// make them again. It counts as a failure, so it is logged and brings a pause.
func (e *embedder) startOver(ctx context.Context, c *corpus, dimensions int) {
	e.record(&e.forTools, time.Now(), errors.New("its vectors differ in length from those that it gave before"))
	if err := e.store.keepOnly(ctx, dimensions); err != nil && ctx.Err() == nil {
		e.log.Warn("outdated vectors of tools could not be removed", "error", err)
	}
	c.vectors.Store(nil)
	e.mu.Lock()
	defer e.mu.Unlock()
	clear(e.queries)
}

// A Diagnosis says whether an org's searches can use the embedding model.
type Diagnosis struct {
	Model      string `json:"model"      doc:"The install's embedding model. It is empty if there is none, and words alone rank."`
	OK         bool   `json:"ok"         doc:"The model has embedded a word just now, or there is none."`
	Dimensions int    `json:"dimensions,omitzero" doc:"The length of its vectors."`
	Message    string `json:"message,omitzero"    doc:"Why it has failed."`
}

// Test has the org's embedding model embed one word, whatever it has done before.
func (s *Service) Test(ctx context.Context, orgID string) Diagnosis {
	if s.Model == "" {
		return Diagnosis{OK: true}
	}
	embedding, err := within(ctx, testTimeout, func(ctx context.Context) ([]float32, error) {
		model, err := s.Providers.Embedder(ctx, orgID, s.Model)
		if err != nil {
			return nil, err
		}
		return model.EmbedQuery(ctx, "test")
	})
	if err != nil {
		return Diagnosis{Model: s.Model, Message: err.Error()}
	}
	return Diagnosis{Model: s.Model, OK: true, Dimensions: len(embedding)}
}
