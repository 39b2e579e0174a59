// Package search finds tools for a query, for a model and for a person alike.
//
// Package toolsearch does the ranking. This package shares its indexes among all the runs and
// requests of a process (cache.go), and reads a project's tools for it (project.go).
package search

import (
	"context"
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"iter"
	"log/slog"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/tool/toolsearch"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/catalog"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Config is what a Service works with.
type Config struct {
	DB      *db.DB
	Catalog *catalog.Service
	Log     *slog.Logger
}

// A Service searches the tools of all orgs. A process has one. It is safe for concurrent use.
type Service struct {
	Config
	corpora *cache
	seed    maphash.Seed
}

// NewService returns a Service. The caller closes it.
func NewService(config Config) *Service {
	return &Service{Config: config, corpora: newCache(maxCacheBytes), seed: maphash.MakeSeed()}
}

// Close ends the work that has outlived the searches which started it.
func (s *Service) Close() error {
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
		c, err = s.corpora.get(ctx, key, func(context.Context) (*corpus, error) { return newCorpus(orgID, list, nil), nil })
		if err != nil {
			return nil
		}
	}
	return s.rank(ctx, c, query, limit)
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

func (s *Service) rank(_ context.Context, c *corpus, query string, limit int) []int {
	return c.index.Search(query, limit)
}
