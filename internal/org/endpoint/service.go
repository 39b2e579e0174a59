package endpoint

import (
	"cmp"
	"context"
	"net/http"
	"reflect"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/oauth"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/platform"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/vault"
	"github.com/toolroom-dev/toolroom/internal/store/cluster"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/jobs"
)

// Config is what a Service works with.
type Config struct {
	DB       *db.DB
	Cluster  *cluster.Cluster
	Jobs     *jobs.Client
	Auth     *auth.Service
	Vault    *vault.Vault
	Schemas  *tool.Compiler
	Client   *http.Client // from egress
	OAuth    oauth.Agent
	Platform *platform.Tools
	History  History
	Limits   Limits
}

// Limits bound what an endpoint may hold and send.
type Limits struct {
	MaxTools       int
	MaxSpecBytes   int
	MaxReplyBytes  int
	MaxDepth       int
	ToolTimeout    time.Duration // for an endpoint that states none
	MaxToolTimeout time.Duration
}

// A Service keeps endpoints, and this process's connections to them.
type Service struct {
	Config
	flights    singleflight.Group
	background sync.WaitGroup
	settled    <-chan struct{} // nil without Settle

	mu          sync.Mutex
	connections map[string]*connection // by endpoint id
}

// NewService returns a Service with no connection open.
func NewService(config Config) *Service {
	return &Service{Config: config, connections: map[string]*connection{}}
}

// Get returns the endpoint with that id or name.
func (s *Service) Get(ctx context.Context, orgID, ref string) (Endpoint, error) {
	r, err := s.lookUp(ctx, orgID, ref)
	if err != nil {
		return Endpoint{}, err
	}
	return s.view(s.DB.Read(ctx), r)
}

// List lists an org's endpoints by name.
func (s *Service) List(ctx context.Context, orgID string, page db.Page) (db.List[Endpoint], error) {
	if _, err := s.lookUp(ctx, orgID, PlatformName); err != nil {
		return db.List[Endpoint]{}, err
	}
	records, err := db.All(s.DB.Read(ctx), s.scan, selectRecords+`WHERE org_id = $1 AND name > $2 ORDER BY name LIMIT $3`, orgID, page.Cursor, page.Fetch())
	endpoints := make([]Endpoint, len(records))
	for i := 0; i < len(records) && err == nil; i++ {
		endpoints[i], err = s.view(s.DB.Read(ctx), records[i])
	}
	return db.Paged(page, endpoints, func(e Endpoint) string { return e.Name }), err
}

// Create adds an endpoint if its tools can be discovered. One that needs an
// admin to sign in first is added without them.
func (s *Service) Create(ctx context.Context, orgID string, draft Draft) (Endpoint, error) {
	if err := draft.checkForAPI(); err != nil {
		return Endpoint{}, err
	}
	r := newRecord(orgID, FromAPI, draft)
	if err := s.check(ctx, &r); err != nil {
		return Endpoint{}, err
	}
	if err := cmp.Or(r.checkNothingIsOverridden(), checkNameIsFree(s.DB.Read(ctx), r)); err != nil {
		return Endpoint{}, err
	}
	return s.discoverAndSave(ctx, record{}, r, r.change(audit.Create))
}

// check also fills in the record's defaults and the ids of its projects.
func (s *Service) check(ctx context.Context, r *record) (err error) {
	checked := r.checked
	if r.source == BuiltIn {
		checked = r.checkedPlatform
	}
	if r.Draft, err = checked(); err != nil {
		return err
	}
	if limit := s.Limits.MaxToolTimeout.Milliseconds(); r.TimeoutMS < 0 || int64(r.TimeoutMS) > limit {
		return fault.Invalid("timeout_ms", "must be from 1 to %d (--max-tool-timeout)", limit)
	}
	refs := r.Projects
	r.Projects, r.ProjectIDs = nil, nil
	for i, ref := range refs {
		project, err := s.Auth.Project(ctx, r.orgID, ref)
		if fault.Is(err, fault.KindNotFound) {
			return fault.At("projects", i, fault.Invalid("", "%v", err))
		}
		if err != nil {
			return err
		}
		r.Projects, r.ProjectIDs = append(r.Projects, project.Name), append(r.ProjectIDs, project.ID)
	}
	return nil
}

// Update changes an endpoint. If that changes what its tools are, it happens
// only if they can be discovered.
func (s *Service) Update(ctx context.Context, orgID, ref string, patch Patch) (Endpoint, error) {
	old, err := s.lookUp(ctx, orgID, ref)
	if err != nil {
		return Endpoint{}, err
	}
	r := old
	document.Patch(&r.active, patch.Active)
	if !patch.onlySwitches() {
		if old.source == FromConfig {
			return Endpoint{}, fault.Conflict("%s is declared in the config file; here it can only be switched on and off", old.Name)
		}
		if r.definition, err = s.patched(ctx, old, patch); err != nil {
			return Endpoint{}, err
		}
		if r, err = s.withSpec(s.DB.Read(ctx), r); err != nil {
			return Endpoint{}, err
		}
		if err := s.check(ctx, &r); err != nil {
			return Endpoint{}, err
		}
		if err := r.checkNothingIsOverridden(); err != nil && !r.connectsLike(old.definition) {
			return Endpoint{}, err
		}
	}
	change := r.change(audit.Update).WithFields(patch)
	if patch.pastesDocument() || r.mayHaveOtherToolsThan(old) {
		_, err = s.discoverAndSave(ctx, old, r, change)
	} else {
		r.Spec = "" // it is stored already
		err = s.DB.Write(ctx, func(tx *db.Tx) error { return s.replace(tx, old, r, change) })
	}
	if err == nil && patch.Marks != nil {
		err = s.hideEarlierCopies(ctx, r)
	}
	if err != nil {
		return Endpoint{}, err
	}
	return s.Get(ctx, orgID, r.id)
}

// onlySwitches reports whether the patch does no more than switch an endpoint on or off.
func (p Patch) onlySwitches() bool {
	p.Active = nil
	return reflect.ValueOf(p).IsZero()
}

func (r record) change(action audit.Action) audit.Change {
	return audit.New(action, audit.Endpoint, r.id, r.Name)
}

func (r record) mayHaveOtherToolsThan(old record) bool {
	switch r.Kind {
	case HTTP:
		hasOtherServer := r.followsDocument() && (r.URL != old.URL || !old.followsDocument())
		return hasOtherServer || r.SpecURL != old.SpecURL || !slices.Equal(r.supplied(), old.supplied())
	case Platform:
		return r.Auth != old.Auth
	default:
		return r.URL != old.URL
	}
}

// replace stores r in place of old, which is zero if r is new, with as much of
// the login as still applies. It audits that as the given change.
func (s *Service) replace(tx *db.Tx, old, r record, change audit.Change) error {
	if err := audit.Record(tx, r.orgID, change); err != nil {
		return err
	}
	if err := recordOverrides(tx, old, r); err != nil {
		return err
	}
	if err := s.save(tx, r); err != nil {
		return err
	}
	if err := forgetOutdated(tx, old, r); err != nil || old.Auth.Type != OAuth {
		return err
	}
	if !r.sharesLoginWith(old) {
		stored, err := s.readLogin(tx.Reader, r.id)
		if err != nil {
			return err
		}
		if err := s.resetLogin(tx, r, r.inheritedLogin(old, stored)); err != nil {
			return err
		}
	}
	return s.wakeCalls(tx, r.id)
}

// Delete removes an endpoint. The calls of runs that have bound it get errors.
func (s *Service) Delete(ctx context.Context, orgID, ref string) error {
	r, err := s.lookUp(ctx, orgID, ref)
	switch {
	case err != nil:
		return err
	case r.source == BuiltIn:
		return fault.Conflict("%s is built in; it can be switched off, but not deleted", r.Name)
	case r.source == FromConfig && !r.undeclared():
		return fault.Conflict("%s is declared in the config file; remove it there, or switch it off", r.Name)
	}
	return s.DB.Write(ctx, func(tx *db.Tx) error {
		if _, err := tx.Exec(`DELETE FROM endpoints WHERE id = $1`, r.id); err != nil {
			return err
		}
		if err := r.changes().Forget(tx); err != nil {
			return err
		}
		if err := audit.Record(tx, orgID, r.change(audit.Delete)); err != nil {
			return err
		}
		tx.AfterCommit(func() { s.disconnect(r.id) })
		return s.wakeCalls(tx, r.id)
	})
}
