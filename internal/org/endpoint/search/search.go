// Package search finds tools for a query, for a model and for a person alike.
//
// Package toolsearch does the ranking. This package shares its indexes among all the runs and
// requests of a process (cache.go), and reads a project's tools for it (project.go).
//
// With an embedding model, it also supplies the vectors that add meaning (meaning.go). The first
// search among some tools has theirs made (fill.go) and stored (store.go). Whenever vectors
// cannot be had soon, words alone rank, and a provider that fails is left alone for a while
// (breaker.go).
package search

import (
	"context"
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"iter"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/tool/toolsearch"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/catalog"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
	"github.com/toolroom-dev/toolroom/internal/store/cluster"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Config is what a Service works with.
type Config struct {
	DB        *db.DB
	Catalog   *catalog.Service
	Cluster   *cluster.Cluster
	Providers *provider.Service
	Log       *slog.Logger

	// Model is the embedding model, as provider/model-id, or empty for none. Each org uses its
	// own provider of that name.
	Model string
}

// A Service searches the tools of all orgs. A process has one. It is safe for concurrent use.
type Service struct {
	Config
	corpora  *cache
	seed     maphash.Seed
	patience time.Duration

	open       context.Context // done once Close has been called
	stop       context.CancelFunc
	background sync.WaitGroup

	mu        sync.Mutex
	embedders map[string]*embedder // by org id; nil for an org that is known to have none
}

// NewService returns a Service. The caller closes it.
func NewService(config Config) *Service {
	s := &Service{
		Config:    config,
		corpora:   newCache(maxCacheBytes),
		seed:      maphash.MakeSeed(),
		patience:  defaultPatience,
		embedders: map[string]*embedder{},
	}
	s.open, s.stop = context.WithCancel(context.Background())
	return s
}

// Close ends the work that has outlived the searches which started it. No search may follow.
func (s *Service) Close() error {
	s.stop()
	s.background.Wait()
	s.corpora.builds.Wait()
	return nil
}

// Among returns the positions of at most limit of the tools, best first. It never fails, but
// may find nothing once ctx is done. Equal lists of tools share an index, so a list that has
// been searched before costs only a reading of its text.
func (s *Service) Among(ctx context.Context, orgID string, tools iter.Seq[toolsearch.Tool], query string, limit int) []int {
	key := fmt.Sprintf("%s tools %x", orgID, s.fingerprint(tools))
	c := s.corpora.touch(key)
	if c == nil {
		list := slices.Collect(tools) // here, as the build may outlive this call
		var err error
		c, err = s.corpora.get(ctx, key, func(context.Context) (*corpus, error) { return s.newCorpus(orgID, list, nil), nil })
		if err != nil {
			return nil
		}
	}
	best, _ := s.rank(ctx, c, query, limit)
	return best
}

// fingerprint identifies a list of tools within this process. Its seed is secret, so nobody
// can make two lists that share one.
func (s *Service) fingerprint(tools iter.Seq[toolsearch.Tool]) uint64 {
	var sum uint64
	var parts [5 * 8]byte
	for t := range tools {
		binary.LittleEndian.PutUint64(parts[0:], sum)
		binary.LittleEndian.PutUint64(parts[8:], maphash.String(s.seed, t.Endpoint))
		binary.LittleEndian.PutUint64(parts[16:], maphash.String(s.seed, t.Name))
		binary.LittleEndian.PutUint64(parts[24:], maphash.String(s.seed, t.Description))
		binary.LittleEndian.PutUint64(parts[32:], maphash.Bytes(s.seed, t.Parameters))
		sum = maphash.Bytes(s.seed, parts[:])
	}
	return sum
}

// A Ranking says what has put the tools of a search in order.
type Ranking string

// The rankings.
const (
	ByWords           Ranking = "words"
	ByWordsAndMeaning Ranking = "words_and_meaning"
)

func (s *Service) rank(ctx context.Context, c *corpus, query string, limit int) ([]int, Ranking) {
	if meaning, ok := s.meaningOf(ctx, c, query); ok {
		return c.index.SearchWithMeaning(query, meaning, limit), ByWordsAndMeaning
	}
	return c.index.Search(query, limit), ByWords
}
