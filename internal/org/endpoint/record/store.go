package record

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/vault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Store reads and writes records. A process has one.
type Store struct {
	DB    *db.DB
	Vault *vault.Vault

	started <-chan struct{} // closed when Startup's work has ended; nil without Startup
}

const selectRecords = `SELECT id, org_id, source, active, definition, digest, revision, discovered, created_at FROM endpoints `

func (s *Store) scan(row db.Row) (r Record, err error) {
	var sealed []byte
	err = row.Scan(&r.ID, &r.OrgID, &r.Source, &r.Active, &sealed, &r.Digest, &r.Revision, &r.Discovered, db.Time(&r.CreatedAt))
	if err != nil {
		return r, err
	}
	err = s.Vault.OpenJSON(r.ID, sealed, &r.Definition)
	return r, err
}

// Find returns the org's endpoint with that id or name, or a not-found fault. It is for
// use within a write; a request begins with LookUp.
func (s *Store) Find(reader db.Reader, orgID, ref string) (Record, error) {
	r, err := s.scan(reader.Row(selectRecords+`WHERE org_id = $1 AND (id = $2 OR name = $2)`, orgID, ref))
	return r, db.OrNotFound(err, "endpoint", ref)
}

// LookUp is Find for the start of a request. It waits for Startup's work, and adds the
// built-in endpoint if this is the first time that the org asks for it.
func (s *Store) LookUp(ctx context.Context, orgID, ref string) (Record, error) {
	if err := s.awaitStartup(ctx); err != nil {
		return Record{}, err
	}
	r, err := s.Find(s.DB.Read(ctx), orgID, ref)
	if ref == endpoint.PlatformName && fault.Is(err, fault.KindNotFound) {
		return s.addPlatform(ctx, orgID)
	}
	return r, err
}

func (s *Store) addPlatform(ctx context.Context, orgID string) (Record, error) {
	err := s.DB.Write(ctx, db.OrgLock(orgID), func(tx *db.Tx) error {
		if _, err := s.Find(tx.Reader, orgID, endpoint.PlatformName); !fault.Is(err, fault.KindNotFound) {
			return err // which is nil if another request has just added it
		}
		return s.Save(tx, New(orgID, endpoint.BuiltIn, endpoint.PlatformParams()))
	})
	if err != nil {
		return Record{}, err
	}
	return s.Find(s.DB.Read(ctx), orgID, endpoint.PlatformName)
}

// Write finds an endpoint by id or name, and calls apply in a write under its lock, with
// the record as it is then.
func (s *Store) Write(ctx context.Context, orgID, ref string, apply func(*db.Tx, Record) error) error {
	found, err := s.Find(s.DB.Read(ctx), orgID, ref)
	if err != nil {
		return err
	}
	return s.DB.Write(ctx, found.Lock(), func(tx *db.Tx) error {
		r, err := s.Find(tx.Reader, orgID, found.ID)
		if err != nil {
			return err
		}
		return apply(tx, r)
	})
}

// Page returns the records for one page of an org's endpoints, by name, as db.Paged takes
// them. Like LookUp, it waits for Startup's work and includes the built-in endpoint.
func (s *Store) Page(ctx context.Context, orgID string, page db.Page) ([]Record, error) {
	if _, err := s.LookUp(ctx, orgID, endpoint.PlatformName); err != nil {
		return nil, err
	}
	return db.All(s.DB.Read(ctx), s.scan, selectRecords+`WHERE org_id = $1 AND name > $2 ORDER BY name LIMIT $3`, orgID, page.Cursor, page.Fetch())
}

// All returns all of an org's records, by name.
func (s *Store) All(reader db.Reader, orgID string) ([]Record, error) {
	return db.All(reader, s.scan, selectRecords+`WHERE org_id = $1 ORDER BY name`, orgID)
}

// KeysInURLs returns the keys in the URLs of all the install's endpoints, by the id of their org.
func (s *Store) KeysInURLs(reader db.Reader) (map[string][]string, error) {
	records, err := db.All(reader, s.scan, selectRecords)
	keys := map[string][]string{}
	for _, r := range records {
		for _, key := range r.URLKeys() {
			keys[r.OrgID] = append(keys[r.OrgID], key.Value())
		}
	}
	return keys, err
}

// Save stores a record as the endpoint's next revision. It returns r.Conflict() if the
// endpoint has changed since r was read. An empty Spec keeps the stored document.
// A write that adds or renames an endpoint must hold the org's lock, which guards names.
func (s *Store) Save(tx *db.Tx, r Record) error {
	definition := r.Definition
	definition.Spec = "" // it has a table of its own
	sealed, err := s.Vault.SealJSON(r.ID, definition)
	if err != nil {
		return err
	}
	if err := r.ValidateNameIsFree(tx.Reader); err != nil {
		return err
	}
	if r.IsNew() {
		_, err = tx.Exec(`
			INSERT INTO endpoints (id, org_id, name, source, active, definition, digest, revision, discovered, report, created_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, 1, $8, '{}', $9)`,
			r.ID, r.OrgID, r.Name, r.Source, r.Active, sealed, r.Digest, r.Discovered, db.Time(&r.CreatedAt))
	} else {
		err = tx.ExecOr(r.Conflict(), `
			UPDATE endpoints SET name = $3, active = $4, definition = $5, digest = $6, discovered = $7, revision = revision + 1
			WHERE id = $1 AND revision = $2`,
			r.ID, r.Revision, r.Name, r.Active, sealed, r.Digest, r.Discovered)
	}
	if err != nil {
		return err
	}
	return s.saveSpec(tx, r)
}

// ValidateNameIsFree returns a fault if another of the org's endpoints has the record's name.
func (r Record) ValidateNameIsFree(reader db.Reader) error {
	taken, err := db.Column[bool](reader.Row(
		`SELECT EXISTS (SELECT 1 FROM endpoints WHERE org_id = $1 AND name = $2 AND id <> $3)`, r.OrgID, r.Name, r.ID))
	if taken {
		return fault.Taken("endpoint", r.Name)
	}
	return err
}

// IsCurrent reports whether the endpoint still exists at the record's revision.
func (r Record) IsCurrent(reader db.Reader) (bool, error) {
	return db.Column[bool](reader.Row(`SELECT EXISTS (SELECT 1 FROM endpoints WHERE id = $1 AND revision = $2)`, r.ID, r.Revision))
}

// MarkDiscovered notes that the endpoint's tools have been found, without making a new
// revision. It returns r.Conflict() if the endpoint has changed since r was read.
func (r Record) MarkDiscovered(tx *db.Tx) error {
	return tx.ExecOr(r.Conflict(), `UPDATE endpoints SET discovered = TRUE WHERE id = $1 AND revision = $2`, r.ID, r.Revision)
}

// Delete removes the endpoint. Its document, tools and login go with it.
func (r Record) Delete(tx *db.Tx) error {
	_, err := tx.Exec(`DELETE FROM endpoints WHERE id = $1`, r.ID)
	return err
}

// A Status is the little that every call has to know of an endpoint's row.
type Status struct {
	Revision      int64
	ServerFailing bool // the last failure is one that a successful call would end
}

// ReadStatus returns an endpoint's status without opening its definition.
func ReadStatus(reader db.Reader, orgID, id string) (status Status, err error) {
	err = reader.Row(`SELECT revision, server_failing FROM endpoints WHERE org_id = $1 AND id = $2`, orgID, id).
		Scan(&status.Revision, &status.ServerFailing)
	return status, db.OrNotFound(err, "endpoint", id)
}
