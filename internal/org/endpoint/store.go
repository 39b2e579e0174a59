package endpoint

import (
	"cmp"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A definition is a checked Draft. Its JSON form is stored, sealed, without the spec.
type definition struct {
	Draft
	URLFromSpec bool     `json:"url_from_spec,omitzero"`
	ProjectIDs  []string `json:"project_ids,omitzero"` // of Projects, which holds their names
}

// A record is an endpoint's row, without its report, which can be large.
type record struct {
	definition
	id, orgID  string
	source     Source
	active     bool
	digest     string
	revision   int64
	discovered bool
	createdAt  time.Time
}

func newRecord(orgID string, source Source, draft Draft) record {
	return record{definition: definition{Draft: draft}, id: db.NewID("ep"), orgID: orgID, source: source, active: true, createdAt: db.Now()}
}

const selectRecords = `SELECT id, org_id, source, active, definition, digest, revision, discovered, created_at FROM endpoints `

func (s *Service) scan(row db.Row) (r record, err error) {
	var sealed []byte
	if err := row.Scan(&r.id, &r.orgID, &r.source, &r.active, &sealed, &r.digest, &r.revision, &r.discovered, db.Time(&r.createdAt)); err != nil {
		return r, err
	}
	err = s.unseal(r.id, sealed, &r.definition)
	return r, err
}

func (s *Service) find(reader db.Reader, orgID, ref string) (record, error) {
	r, err := s.scan(reader.Row(selectRecords+`WHERE org_id = $1 AND (id = $2 OR name = $2)`, orgID, ref))
	return r, db.OrNotFound(err, "endpoint", ref)
}

func (s *Service) seal(id string, v any) ([]byte, error) {
	text, err := json.Marshal(v, json.Deterministic(true))
	return s.Vault.Seal(id, string(text)), err
}

func (s *Service) unseal(id string, sealed []byte, v any) error {
	text, err := s.Vault.Open(id, sealed)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), v)
}

// save stores a record, unless it has changed since it was read, and any spec that it holds.
func (s *Service) save(tx *db.Tx, r record) error {
	spec := r.Spec
	r.Spec = ""
	sealed, err := s.seal(r.id, r.definition)
	if err != nil {
		return err
	}
	if err := checkNameIsFree(tx.Reader, r); err != nil {
		return err
	}
	if r.revision == 0 {
		_, err = tx.Exec(`
			INSERT INTO endpoints (id, org_id, name, source, active, definition, digest, revision, discovered, report, created_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, 1, $8, '{}', $9)`,
			r.id, r.orgID, r.Name, r.source, r.active, sealed, r.digest, r.discovered, db.Time(&r.createdAt))
	} else {
		err = tx.ExecOr(changedMeanwhile(r), `
			UPDATE endpoints SET name = $3, active = $4, definition = $5, digest = $6, discovered = $7, revision = revision + 1
			WHERE id = $1 AND revision = $2`,
			r.id, r.revision, r.Name, r.active, sealed, r.digest, r.discovered)
	}
	tx.AfterCommit(func() { s.disconnect(r.id) })
	if err != nil {
		return err
	}
	return s.saveSpec(tx, r, spec)
}

func changedMeanwhile(r record) error {
	return fault.Conflict("the endpoint %q was changed meanwhile; try again", r.Name)
}

func checkNameIsFree(reader db.Reader, r record) error {
	taken, err := db.Column[bool](reader.Row(`SELECT EXISTS (SELECT 1 FROM endpoints WHERE org_id = $1 AND name = $2 AND id <> $3)`, r.orgID, r.Name, r.id))
	if taken {
		return fault.Taken("endpoint", r.Name)
	}
	return err
}

func (s *Service) saveSpec(tx *db.Tx, r record, spec Spec) (err error) {
	if id := "spec:" + r.id; spec != "" {
		_, err = tx.Exec(`
			INSERT INTO endpoint_specs (id, org_id, endpoint_id, spec) VALUES ($1, $2, $3, $4)
			ON CONFLICT (id) DO UPDATE SET spec = excluded.spec`, id, r.orgID, r.id, s.Vault.Seal(id, string(spec)))
	} else if r.SpecURL != "" || r.Kind != HTTP {
		_, err = tx.Exec(`DELETE FROM endpoint_specs WHERE id = $1`, id)
	}
	return err
}

// withSpec returns the record with its pasted document, if it has one.
func (s *Service) withSpec(reader db.Reader, r record) (record, error) {
	if r.Kind != HTTP || r.SpecURL != "" || r.Spec != "" {
		return r, nil
	}
	sealed, err := db.Column[[]byte](reader.Row(`SELECT spec FROM endpoint_specs WHERE endpoint_id = $1`, r.id))
	if err != nil {
		return r, db.OrNotFound(err, "endpoint", r.Name)
	}
	spec, err := s.Vault.Open("spec:"+r.id, sealed)
	r.Spec = Spec(spec)
	return r, err
}

func (r record) undeclared() bool { return r.source == FromConfig && r.digest == "" }

func (r record) allows(projectID string) bool {
	return len(r.ProjectIDs) == 0 || slices.Contains(r.ProjectIDs, projectID)
}

// checkActive says why the endpoint's tools cannot be called now.
func (r record) checkActive() error {
	switch {
	case r.undeclared():
		return fault.Invalid("", "the endpoint %q is no longer declared in the config file", r.Name)
	case !r.active:
		return fault.Invalid("", "the endpoint %q is switched off", r.Name)
	default:
		return nil
	}
}

func readReport(reader db.Reader, id string) (report Report, err error) {
	err = reader.Row(`SELECT report FROM endpoints WHERE id = $1`, id).Scan(db.JSON(&report))
	return report, db.OrNotFound(err, "endpoint", id)
}

func (s *Service) view(reader db.Reader, r record) (Endpoint, error) {
	e := Endpoint{
		ID: r.id, Name: r.Name, Kind: r.Kind, Source: r.source, Active: r.checkActive() == nil,
		URL: r.shownURL(), URLFromSpec: r.URLFromSpec, SpecURL: r.shownSpecURL(), Command: r.Command, Marks: r.Marks,
		Auth:    AuthView{Scheme: r.Auth.Scheme, SecretPreview: secret.Preview(r.Auth.Secret)},
		Headers: map[string]string{}, Terms: r.Terms, CreatedAt: r.createdAt, ProjectIDs: r.ProjectIDs,
	}
	for name, value := range r.Headers {
		if !r.shows(secret.Header(name, value)) {
			value = secret.Preview(value)
		}
		e.Headers[name] = value
	}
	for _, key := range r.addressKeys() {
		e.Redacted = append(e.Redacted, key.Place)
	}
	l, loginErr := s.readLogin(reader, r.id)
	e.Auth.NeedsLogin, e.Auth.LoginError = l.Lapse != "" || r.Auth.needsPerson() && !l.connected(), l.Lapse
	var reportErr, namesErr, changeErr error
	e.Projects, namesErr = auth.ProjectNames(reader, r.orgID, r.ProjectIDs)
	e.Report, reportErr = readReport(reader, r.id)
	e.LatestChange, changeErr = r.changes().Latest(reader)
	strays, straysErr := r.strayOverrides(reader)
	e.Warnings = slices.Concat(strays, e.Warnings)
	return e, cmp.Or(loginErr, reportErr, namesErr, changeErr, straysErr)
}
