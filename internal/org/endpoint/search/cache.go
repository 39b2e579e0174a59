package search

import (
	"container/list"
	"context"
	"sync"

	"github.com/toolroom-dev/toolroom/internal/org/endpoint/internal/flight"
)

const (
	// maxCacheBytes bounds the corpora that a process keeps.
	maxCacheBytes = 64 << 20
	// minCorpusBytes is what even an empty corpus counts for, which bounds their number too.
	minCorpusBytes = 64 << 10
)

// A cache keeps the corpora that were last searched. It always keeps the very last, however
// large that is. It is safe for concurrent use.
type cache struct {
	maxBytes int
	builds   flight.Group[*corpus]

	mu     sync.Mutex
	byKey  map[string]*list.Element
	recent list.List // of *cacheEntry, the latest first
}

type cacheEntry struct {
	key    string
	corpus *corpus
}

func newCache(maxBytes int) *cache {
	return &cache{maxBytes: maxBytes, byKey: map[string]*list.Element{}}
}

// get returns the corpus of a key, and builds it if need be. Those who ask for one key at the
// same time share one build.
func (c *cache) get(ctx context.Context, key string, build func(context.Context) (*corpus, error)) (*corpus, error) {
	if kept := c.touch(key); kept != nil {
		return kept, nil
	}
	return c.builds.Do(ctx, key, func(ctx context.Context) (*corpus, error) {
		if kept := c.touch(key); kept != nil {
			return kept, nil
		}
		built, err := build(ctx)
		if err != nil {
			return nil, err
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		c.byKey[key] = c.recent.PushFront(&cacheEntry{key: key, corpus: built})
		c.makeRoom()
		return built, nil
	})
}

// touch returns the corpus of a key, or nil, and makes it the latest.
func (c *cache) touch(key string) *corpus {
	c.mu.Lock()
	defer c.mu.Unlock()
	element := c.byKey[key]
	if element == nil {
		return nil
	}
	c.recent.MoveToFront(element)
	return element.Value.(*cacheEntry).corpus
}

// trim is called when a corpus has grown.
func (c *cache) trim() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.makeRoom()
}

// makeRoom drops the oldest corpora until the rest fit. The caller holds mu.
func (c *cache) makeRoom() {
	total := 0
	for element := c.recent.Front(); element != nil; element = element.Next() {
		total += element.Value.(*cacheEntry).corpus.size()
	}
	for total > c.maxBytes && c.recent.Len() > 1 {
		oldest := c.recent.Remove(c.recent.Back()).(*cacheEntry)
		delete(c.byKey, oldest.key)
		total -= oldest.corpus.size()
	}
}
