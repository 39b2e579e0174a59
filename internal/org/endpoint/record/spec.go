package record

import (
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// specID is the id of the row that holds the endpoint's pasted document.
func (r Record) specID() string { return "spec:" + r.ID }

func (r Record) usesPastedSpec() bool { return r.Kind == endpoint.HTTP && r.SpecURL == "" }

// saveSpec stores the record's Spec if it has one, and drops a stored document that the
// endpoint no longer uses.
func (s *Store) saveSpec(tx *db.Tx, r Record) (err error) {
	switch {
	case r.Spec != "":
		_, err = tx.Exec(`
			INSERT INTO endpoint_specs (id, org_id, endpoint_id, spec) VALUES ($1, $2, $3, $4)
			ON CONFLICT (id) DO UPDATE SET spec = excluded.spec`,
			r.specID(), r.OrgID, r.ID, s.Vault.Seal(r.specID(), string(r.Spec)))
	case !r.usesPastedSpec():
		_, err = tx.Exec(`DELETE FROM endpoint_specs WHERE id = $1`, r.specID())
	}
	return err
}

// WithSpec returns the record with its stored document as its Spec. A record that has a
// Spec already, or that uses no pasted document, comes back as it is.
func (s *Store) WithSpec(reader db.Reader, r Record) (Record, error) {
	if !r.usesPastedSpec() || r.Spec != "" {
		return r, nil
	}
	sealed, err := db.Column[[]byte](reader.Row(`SELECT spec FROM endpoint_specs WHERE endpoint_id = $1`, r.ID))
	if err != nil {
		return r, db.OrNotFound(err, "endpoint", r.Name)
	}
	spec, err := s.Vault.Open(r.specID(), sealed)
	r.Spec = endpoint.Spec(spec)
	return r, err
}
