package provider

import (
	"context"
	"net/http"
	"strings"
	"sync"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/store/cluster"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Service keeps providers, and a connection to each that is in use.
type Service struct {
	db      *db.DB
	cluster *cluster.Cluster
	box     *secret.Box
	client  *http.Client

	mu          sync.Mutex
	connections map[connectionKey]*connection
}

// NewService returns a Service whose models send their requests with client.
func NewService(database *db.DB, peers *cluster.Cluster, box *secret.Box, client *http.Client) *Service {
	return &Service{db: database, cluster: peers, box: box, client: client, connections: map[connectionKey]*connection{}}
}

const selectProviders = `SELECT id, name, kind, base_url, sealed_url, api_key, source, active, terms, declared_terms, revision, created_at FROM providers `

func (s *Service) scan(row db.Row) (p Provider, err error) {
	var sealedURL, sealedKey []byte
	err = row.Scan(&p.ID, &p.Name, &p.Kind, &p.BaseURL, &sealedURL, &sealedKey, &p.Source, &p.Active,
		db.JSON(&p.Terms), db.JSON(&p.declared), &p.revision, db.Time(&p.CreatedAt))
	if err != nil {
		return p, err
	}
	if p.Kind == Demo {
		p.Note = demoNote
	}
	if p.baseURL, err = s.box.Open(p.ID, sealedURL); err != nil {
		return p, err
	}
	p.apiKey, err = s.box.Open(p.ID, sealedKey)
	p.APIKeyPreview = secret.Preview(p.apiKey)
	return p, err
}

func (s *Service) find(r db.Reader, orgID, ref string) (Provider, error) {
	p, err := s.scan(r.Row(selectProviders+`WHERE org_id = $1 AND (id = $2 OR name = $2)`, orgID, ref))
	return p, db.OrNotFound(err, "provider", ref)
}

// Get returns the provider with that id or name.
func (s *Service) Get(ctx context.Context, orgID, ref string) (Provider, error) {
	return s.find(s.db.Read(ctx), orgID, ref)
}

// List lists an org's providers by name.
func (s *Service) List(ctx context.Context, orgID string, page db.Page) (db.List[Provider], error) {
	providers, err := db.All(s.db.Read(ctx), s.scan,
		selectProviders+`WHERE org_id = $1 AND name > $2 ORDER BY name LIMIT $3`, orgID, page.Cursor, page.Fetch())
	return db.Paged(page, providers, func(p Provider) string { return p.Name }), err
}

// Create stores a new provider, without contacting it.
func (s *Service) Create(ctx context.Context, orgID string, draft Draft) (Provider, error) {
	draft.APIKey = strings.TrimSpace(draft.APIKey)
	if err := draft.Check(); err != nil {
		return Provider{}, err
	}
	err := s.db.WriteLocked(ctx, db.OrgLock(orgID), func(tx *db.Tx) error {
		// One that is no longer declared gives up its name.
		if _, err := tx.Exec(`DELETE FROM providers WHERE org_id = $1 AND name = $2 AND NOT active`, orgID, draft.Name); err != nil {
			return err
		}
		return s.insert(tx, orgID, draft, FromAPI)
	})
	if err != nil {
		return Provider{}, err
	}
	return s.Get(ctx, orgID, draft.Name)
}

// Update changes a provider. Runs in progress use the change from their next turn.
func (s *Service) Update(ctx context.Context, orgID, ref string, patch Patch) (Provider, error) {
	err := s.db.WriteLocked(ctx, db.OrgLock(orgID), func(tx *db.Tx) error {
		stored, err := s.find(tx.Reader, orgID, ref)
		if err != nil {
			return err
		}
		draft, err := stored.patched(patch)
		if err != nil {
			return err
		}
		if err := s.replace(tx, orgID, stored, draft); err != nil {
			return err
		}
		return audit.Record(tx, orgID, stored.change(audit.Update).WithFields(patch))
	})
	if err != nil {
		return Provider{}, err
	}
	return s.Get(ctx, orgID, ref)
}

// Delete removes a provider. A run that needs it fails, and can be retried on another.
func (s *Service) Delete(ctx context.Context, orgID, ref string) error {
	return s.db.WriteLocked(ctx, db.OrgLock(orgID), func(tx *db.Tx) error {
		stored, err := s.find(tx.Reader, orgID, ref)
		if err != nil {
			return err
		}
		if stored.Source != FromAPI && stored.Active {
			return fault.Conflict("%s is defined by its source (%s) and cannot be deleted here", stored.Name, stored.Source)
		}
		s.disconnect(tx, orgID, stored.Name)
		if _, err := tx.Exec(`DELETE FROM providers WHERE id = $1`, stored.ID); err != nil {
			return err
		}
		return audit.Record(tx, orgID, stored.change(audit.Delete))
	})
}

func (p Provider) change(action audit.Action) audit.Change {
	return audit.New(action, audit.Provider, p.ID, p.Name)
}

func (s *Service) insert(tx *db.Tx, orgID string, d Draft, source Source) error {
	id := db.NewID("prv")
	var declared Terms
	if source == FromConfig {
		declared = d.Terms
	}
	err := tx.ExecOr(fault.Taken("provider", d.Name), `
		INSERT INTO providers (id, org_id, name, kind, base_url, sealed_url, api_key, source, active, terms, declared_terms, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, TRUE, $9, $10, $11)
		ON CONFLICT DO NOTHING`,
		id, orgID, d.Name, d.Kind, secret.WithoutKeys(d.BaseURL), s.box.Seal(id, d.BaseURL), s.box.Seal(id, d.APIKey),
		source, db.JSON(d.Terms), db.JSON(declared), db.Time(new(db.Now())))
	if err != nil || source == BuiltIn {
		return err
	}
	return audit.Record(tx, orgID, audit.New(audit.Create, audit.Provider, id, d.Name))
}

// replace stores d in p's row, along with p's source, state and declared terms.
func (s *Service) replace(tx *db.Tx, orgID string, p Provider, d Draft) error {
	s.disconnect(tx, orgID, p.Name)
	_, err := tx.Exec(`
		UPDATE providers
		SET kind = $2, base_url = $3, sealed_url = $4, api_key = $5, source = $6, active = $7, terms = $8, declared_terms = $9,
			revision = revision + 1
		WHERE id = $1`,
		p.ID, d.Kind, secret.WithoutKeys(d.BaseURL), s.box.Seal(p.ID, d.BaseURL), s.box.Seal(p.ID, d.APIKey),
		p.Source, p.Active, db.JSON(d.Terms), db.JSON(p.declared))
	return err
}
