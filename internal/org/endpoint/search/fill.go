package search

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/toolsearch"
)

const (
	// batchSize is within the usual limits on the texts of one request. A
	// server that takes fewer gets them in parts: see provider.Embedder.
	batchSize     = 32
	batchesAtOnce = 4
	batchTimeout  = 2 * time.Minute // a large model on a CPU is this slow
)

// errProviderDown ends a fill whose provider has failed, now or a moment ago. That has been logged.
var errProviderDown = errors.New("the provider has failed")

// A fill gives a corpus its vectors: those that are stored, and new ones for the rest. It goes
// on in the background, however soon its search stops waiting.
type fill struct {
	began time.Time
	done  chan struct{}
}

// startFill returns the fill of a corpus, and starts one if there is none.
func (s *Service) startFill(e *embedder, c *corpus) *fill {
	e.mu.Lock()
	defer e.mu.Unlock()
	if f := e.fills[c]; f != nil {
		return f
	}
	f := &fill{began: time.Now(), done: make(chan struct{})}
	e.fills[c] = f
	s.background.Go(func() {
		if err := s.fill(s.open, e, c); err != nil && s.open.Err() == nil && !errors.Is(err, errProviderDown) {
			e.log.Warn("the vectors of tools could not be read", "error", err)
		}
		e.mu.Lock()
		defer e.mu.Unlock()
		delete(e.fills, c)
		close(f.done)
	})
	return f
}

// await waits for a fill, for no longer than patience. It waits less, or not at all, if no
// vectors have come for that long.
func (e *embedder) await(ctx context.Context, f *fill, patience time.Duration) {
	idle := min(time.Since(f.began), time.Since(time.Unix(0, e.progressedAt.Load())))
	select {
	case <-f.done:
	case <-time.After(patience - idle):
	case <-ctx.Done():
	}
}

func (s *Service) fill(ctx context.Context, e *embedder, c *corpus) error {
	vectors := map[string]toolsearch.Vector{}
	if err := e.store.load(ctx, c.texts, vectors); err != nil {
		return err
	}
	if len(lacking(c.texts, vectors)) > 0 {
		if err := s.embedLacking(ctx, e, c.texts, vectors); err != nil {
			return err
		}
	}
	set := &vectorSet{space: e.store.space, loadedAt: time.Now()}
	for _, t := range c.texts {
		set.tools = append(set.tools, vectors[t.digest])
	}
	c.vectors.Store(set)
	s.corpora.trim()
	return nil
}

// lacking returns the texts that have no vector, each once.
func lacking(texts []text, vectors map[string]toolsearch.Vector) (missing []text) {
	listed := map[string]bool{}
	for _, t := range texts {
		if _, has := vectors[t.digest]; !has && !listed[t.digest] {
			listed[t.digest] = true
			missing = append(missing, t)
		}
	}
	return missing
}

// embedLacking completes vectors. It waits until no other fill of the org is embedding, in any
// process, and takes what those have stored meanwhile.
func (s *Service) embedLacking(ctx context.Context, e *embedder, texts []text, vectors map[string]toolsearch.Vector) error {
	endTurn, err := pool.Acquire(ctx, pool.Interactive, e.turn)
	if err != nil {
		return err
	}
	defer endTurn()
	unlock, err := s.Cluster.Lock(ctx, "vectors of "+e.store.orgID)
	if err != nil {
		return err
	}
	defer unlock()

	if err := e.store.load(ctx, lacking(texts, vectors), vectors); err != nil {
		return err
	}
	missing := lacking(texts, vectors)
	if len(missing) == 0 {
		return nil
	}
	if !e.forTools.admit() {
		return errProviderDown
	}
	made, err := e.embedAll(ctx, missing)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	e.record(&e.forTools, time.Now(), err) // no search has waited for all of it, so its time does not count
	if err != nil {
		return errProviderDown
	}
	for i, vector := range made {
		vectors[missing[i].digest] = vector
	}
	return nil
}

// embedAll makes and stores the vectors of texts. The first batch goes alone, so that a
// provider which is down gets one request.
func (e *embedder) embedAll(ctx context.Context, texts []text) ([]toolsearch.Vector, error) {
	batches := slices.Collect(slices.Chunk(texts, batchSize))
	made := make([][]toolsearch.Vector, len(batches))
	var err error
	if made[0], err = e.embedBatch(ctx, batches[0]); err != nil {
		return nil, err
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(batchesAtOnce)
	for i := 1; i < len(batches) && groupCtx.Err() == nil; i++ {
		group.Go(func() (err error) {
			if groupCtx.Err() == nil {
				made[i], err = e.embedBatch(ctx, batches[i]) // with ctx, as what is in flight has been paid for
			}
			return err
		})
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	return slices.Concat(made...), nil
}

func (e *embedder) embedBatch(ctx context.Context, batch []text) ([]toolsearch.Vector, error) {
	contents := make([]string, len(batch))
	for i, t := range batch {
		contents[i] = t.content
	}
	embeddings, err := within(ctx, batchTimeout, func(ctx context.Context) ([][]float32, error) { return e.EmbedDocuments(ctx, contents) })
	if err != nil {
		return nil, err
	}
	vectors := make([]toolsearch.Vector, len(embeddings))
	for i, embedding := range embeddings {
		vectors[i] = toolsearch.NewVector(embedding)
	}
	e.progressedAt.Store(time.Now().UnixNano())
	return vectors, e.store.save(ctx, batch, vectors)
}
