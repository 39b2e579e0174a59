package vault

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Secret is what may be shown of a project's secret.
type Secret struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Origins   []string  `json:"origins"`
	Preview   string    `json:"preview"`
	Guessed   bool      `json:"guessed" doc:"It was taken out of a tool for its look alone, or by an upgrade, so an owner can mark it plain there."`
	CreatedAt time.Time `json:"created_at"`

	value string
}

// A Draft describes a new secret.
type Draft struct {
	Name    string   `json:"name"    doc:"Tools refer to it as {{secrets.NAME}}."`
	Value   string   `json:"value"`
	Origins []string `json:"origins" doc:"The only places that it is sent to, such as https://api.example.com."`
}

// A Patch changes a secret.
type Patch struct {
	Value   string   `json:"value,omitzero"   doc:"Blank keeps the stored value."`
	Origins []string `json:"origins,omitzero" doc:"Adding an origin takes the value again."`
}

// Check reports the draft's first fault.
func (d Draft) Check() error {
	_, err := d.checked()
	return err
}

// checked returns the draft with its origins spelled one way.
func (d Draft) checked() (Draft, error) {
	switch {
	case !secret.ValidName(d.Name):
		return d, fault.Invalid("name", "must be 1 to 128 letters, digits, _ or -")
	case strings.TrimSpace(d.Value) == "":
		return d, fault.Invalid("value", "is required")
	case len(d.Origins) == 0:
		return d, fault.Invalid("origins", "must name where the secret may be sent, such as https://api.example.com")
	}
	origins := make([]string, len(d.Origins))
	for i, text := range d.Origins {
		u, err := egress.ParseURL(text)
		if err == nil && (strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || strings.Contains(u.Host, "*")) {
			err = errors.New("must be only a scheme, a host and a port, with no path or wildcard")
		}
		if err != nil {
			return d, fault.At("origins", i, fault.Invalid("", "%v", err))
		}
		origins[i] = egress.Origin(u)
	}
	slices.Sort(origins)
	d.Origins = slices.Compact(origins)
	return d, cmp.Or(document.CheckName("name", d.Name), secret.CheckValue("value", d.Value))
}

const selectSecrets = `SELECT id, name, value, origins, guessed, created_at FROM secrets `

func (v *Vault) scan(row db.Row) (s Secret, err error) {
	var sealed []byte
	if err := row.Scan(&s.ID, &s.Name, &sealed, db.JSON(&s.Origins), &s.Guessed, db.Time(&s.CreatedAt)); err != nil {
		return s, err
	}
	s.value, err = v.Open(s.ID, sealed)
	s.Preview = secret.Preview(s.value)
	return s, err
}

func (v *Vault) find(r db.Reader, scope auth.Scope, ref string) (Secret, error) {
	s, err := v.scan(r.Row(selectSecrets+`WHERE project_id = $1 AND (id = $2 OR name = $2)`, scope.ProjectID, ref))
	return s, db.OrNotFound(err, "secret", ref)
}

// Get returns the secret with that id or name.
func (v *Vault) Get(ctx context.Context, scope auth.Scope, ref string) (Secret, error) {
	return v.find(v.db.Read(ctx), scope, ref)
}

// List lists a project's secrets by name.
func (v *Vault) List(ctx context.Context, scope auth.Scope, page db.Page) (db.List[Secret], error) {
	secrets, err := db.All(v.db.Read(ctx), v.scan,
		selectSecrets+`WHERE project_id = $1 AND name > $2 ORDER BY name LIMIT $3`, scope.ProjectID, page.Cursor, page.Fetch())
	return db.Paged(page, secrets, func(s Secret) string { return s.Name }), err
}

// Create stores a new secret.
func (v *Vault) Create(ctx context.Context, scope auth.Scope, draft Draft) (Secret, error) {
	draft, err := draft.checked()
	if err != nil {
		return Secret{}, err
	}
	if err := v.db.WriteLocked(ctx, db.ProjectLock(scope.ProjectID), func(tx *db.Tx) error { return v.insert(tx, scope, draft, nil) }); err != nil {
		return Secret{}, err
	}
	return v.Get(ctx, scope, draft.Name)
}

func (v *Vault) insert(tx *db.Tx, scope auth.Scope, draft Draft, digest *string) error {
	id := db.NewID("sec")
	err := tx.ExecOr(fault.Taken("secret", draft.Name), `
		INSERT INTO secrets (id, org_id, project_id, name, value, origins, digest, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
		ON CONFLICT DO NOTHING`,
		id, scope.OrgID, scope.ProjectID, draft.Name, v.Seal(id, draft.Value), db.JSON(draft.Origins), digest, db.Time(new(db.Now())))
	if err != nil {
		return err
	}
	return scope.Audit(tx, audit.New(audit.Create, audit.Secret, id, draft.Name))
}

// Update rotates a secret or changes its origins.
func (v *Vault) Update(ctx context.Context, scope auth.Scope, ref string, patch Patch) (Secret, error) {
	err := v.db.WriteLocked(ctx, db.ProjectLock(scope.ProjectID), func(tx *db.Tx) error {
		stored, err := v.find(tx.Reader, scope, ref)
		if err != nil {
			return err
		}
		return v.update(tx, scope, stored, patch)
	})
	if err != nil {
		return Secret{}, err
	}
	return v.Get(ctx, scope, ref)
}

func (v *Vault) update(tx *db.Tx, scope auth.Scope, stored Secret, patch Patch) error {
	draft, err := stored.patched(patch)
	if err != nil {
		return err
	}
	_, err = tx.Exec(`UPDATE secrets SET value = $2, origins = $3, digest = NULL, guessed = FALSE WHERE id = $1`,
		stored.ID, v.Seal(stored.ID, draft.Value), db.JSON(draft.Origins))
	if err != nil {
		return err
	}
	return scope.Audit(tx, audit.New(audit.Update, audit.Secret, stored.ID, stored.Name).WithFields(patch))
}

func (s Secret) patched(patch Patch) (Draft, error) {
	if strings.TrimSpace(patch.Value) == "" {
		patch.Value = ""
	}
	draft := Draft{Name: s.Name, Value: cmp.Or(patch.Value, s.value), Origins: s.Origins}
	if patch.Origins != nil {
		draft.Origins = patch.Origins
	}
	draft, err := draft.checked()
	isNew := func(origin string) bool { return !slices.Contains(s.Origins, origin) }
	if err == nil && patch.Value == "" && slices.ContainsFunc(draft.Origins, isNew) {
		// Otherwise anyone who may edit it could have it sent to themselves.
		err = fault.Invalid("value", "give the value again to add an origin")
	}
	return draft, err
}

// Declare creates a secret, or replaces the one of that name if it differs.
func (v *Vault) Declare(ctx context.Context, scope auth.Scope, draft Draft) error {
	draft, err := draft.checked()
	if err != nil {
		return err
	}
	return v.db.WriteLocked(ctx, db.ProjectLock(scope.ProjectID), func(tx *db.Tx) error {
		switch stored, err := v.find(tx.Reader, scope, draft.Name); {
		case fault.Is(err, fault.KindNotFound):
			return v.insert(tx, scope, draft, nil)
		case err != nil:
			return err
		case stored.value == draft.Value && slices.Equal(stored.Origins, draft.Origins):
			return nil
		default:
			return v.update(tx, scope, stored, Patch{Value: draft.Value, Origins: draft.Origins})
		}
	})
}

// Delete removes a secret. Calls that need it fail from then on.
func (v *Vault) Delete(ctx context.Context, scope auth.Scope, ref string) error {
	return v.db.WriteLocked(ctx, db.ProjectLock(scope.ProjectID), func(tx *db.Tx) error {
		var id, name string
		err := tx.Row(`DELETE FROM secrets WHERE project_id = $1 AND (id = $2 OR name = $2) RETURNING id, name`, scope.ProjectID, ref).Scan(&id, &name)
		if err != nil {
			return db.OrNotFound(err, "secret", ref)
		}
		return scope.Audit(tx, audit.New(audit.Delete, audit.Secret, id, name))
	})
}
