package toolset

import (
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

const (
	// maxServed bounds the versions whose tools are kept in memory.
	maxServed = 256
	// retryInterval is how soon an offer that leaves tools out is made again, in case their
	// server could not be reached and now can.
	retryInterval = 30 * time.Second
)

// Served is a version of a toolset with the tools that it offers. It never changes.
type Served struct {
	ID          string // of the toolset
	Name        string
	Version     int
	Description string
	*prompt.Offer

	stamp  string // the catalog's, from before the version was read
	madeAt time.Time
}

type versionKey struct {
	id      string
	version int
}

// Serve returns the version that ref names, with its endpoints' present tools. It returns the
// same pointer for as long as neither has changed, and then costs two small queries.
func (s *Service) Serve(ctx context.Context, scope auth.Scope, ref string) (*Served, error) {
	info, err := versions.Toolset.Resolve(s.DB.Read(ctx), scope.ProjectID, ref)
	if err != nil {
		return nil, err
	}
	stamp, err := s.Prompts.Catalog.Stamp(ctx, scope.OrgID)
	if err != nil {
		return nil, err
	}
	key := versionKey{info.ID, info.Version}
	if served := s.recall(key); served != nil && served.holdsFor(stamp) {
		return served, nil
	}
	v, err := store().ByID(s.DB.Read(ctx), key.id, key.version)
	if err != nil {
		return nil, err
	}
	served := &Served{ID: v.ID, Name: v.Name, Version: v.Version, Description: v.Document.Description, stamp: stamp}
	if served.Offer, err = s.Prompts.Offer(ctx, scope, pinnedFrom(v)); err != nil {
		return nil, err
	}
	served.madeAt = time.Now() // only now, as a server that does not answer can take all of retryInterval
	s.keep(key, served)
	return served, nil
}

func (s *Served) holdsFor(stamp string) bool {
	isDueAgain := len(s.Warnings) > 0 && time.Since(s.madeAt) > retryInterval
	return s.stamp == stamp && !isDueAgain
}

func (s *Service) recall(key versionKey) *Served {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.served[key]
}

// keep starts afresh once it is full. Those that are still in use soon come back.
func (s *Service) keep(key versionKey, served *Served) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.served == nil || len(s.served) >= maxServed {
		s.served = map[versionKey]*Served{}
	}
	s.served[key] = served
}
