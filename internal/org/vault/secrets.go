package vault

import (
	"context"
	"slices"
	"time"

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

// write runs apply under the lock of the scope's project, which guards its secrets.
func (v *Vault) write(ctx context.Context, scope auth.Scope, apply func(*db.Tx) error) error {
	return v.db.Write(ctx, db.ProjectLock(scope.ProjectID), apply)
}

// Get returns the secret with that id or name.
func (v *Vault) Get(ctx context.Context, scope auth.Scope, ref string) (Secret, error) {
	return v.find(v.db.Read(ctx), scope, ref)
}

// List returns a page of a project's secrets, by name.
func (v *Vault) List(ctx context.Context, scope auth.Scope, page db.Page) (db.List[Secret], error) {
	secrets, err := db.All(v.db.Read(ctx), v.scan,
		selectSecrets+`WHERE project_id = $1 AND name > $2 ORDER BY name LIMIT $3`, scope.ProjectID, page.Cursor, page.Fetch())
	return db.Paged(page, secrets, func(s Secret) string { return s.Name }), err
}

// Create stores a new secret. It refuses a name that is taken.
func (v *Vault) Create(ctx context.Context, scope auth.Scope, params Params) (Secret, error) {
	params, err := params.normalize()
	if err != nil {
		return Secret{}, err
	}
	err = v.write(ctx, scope, func(tx *db.Tx) error { return v.insert(tx, scope, params, nil) })
	if err != nil {
		return Secret{}, err
	}
	return v.Get(ctx, scope, params.Name)
}

// insert stores a secret. digest is set only for one that Capture makes, which finds it
// again by that.
func (v *Vault) insert(tx *db.Tx, scope auth.Scope, params Params, digest *string) error {
	id := db.NewID("sec")
	err := tx.ExecOr(fault.Taken("secret", params.Name), `
		INSERT INTO secrets (id, org_id, project_id, name, value, origins, digest, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
		ON CONFLICT DO NOTHING`,
		id, scope.OrgID, scope.ProjectID, params.Name, v.Seal(id, params.Value), db.JSON(params.Origins), digest, db.Time(new(db.Now())))
	if err != nil {
		return err
	}
	return scope.Audit(tx, audit.New(audit.Create, audit.Secret, id, params.Name))
}

// Update changes a secret's value or its origins. Calls use the change from their next
// attempt.
func (v *Vault) Update(ctx context.Context, scope auth.Scope, ref string, patch Patch) (Secret, error) {
	err := v.write(ctx, scope, func(tx *db.Tx) error {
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

// update also cuts a captured secret's tie to its literal, as it is now a person's own.
func (v *Vault) update(tx *db.Tx, scope auth.Scope, stored Secret, patch Patch) error {
	params, err := stored.patched(patch)
	if err != nil {
		return err
	}
	_, err = tx.Exec(`UPDATE secrets SET value = $2, origins = $3, digest = NULL, guessed = FALSE WHERE id = $1`,
		stored.ID, v.Seal(stored.ID, params.Value), db.JSON(params.Origins))
	if err != nil {
		return err
	}
	return scope.Audit(tx, audit.New(audit.Update, audit.Secret, stored.ID, stored.Name).WithFields(patch))
}

// Declare is for the config file. It creates a secret, or replaces the one of that name if
// it differs.
func (v *Vault) Declare(ctx context.Context, scope auth.Scope, params Params) error {
	params, err := params.normalize()
	if err != nil {
		return err
	}
	return v.write(ctx, scope, func(tx *db.Tx) error {
		stored, err := v.find(tx.Reader, scope, params.Name)
		switch {
		case fault.Is(err, fault.KindNotFound):
			return v.insert(tx, scope, params, nil)
		case err != nil:
			return err
		case stored.value == params.Value && slices.Equal(stored.Origins, params.Origins):
			return nil
		default:
			return v.update(tx, scope, stored, Patch{Value: params.Value, Origins: params.Origins})
		}
	})
}

// Delete removes a secret. Calls that need it fail from then on.
func (v *Vault) Delete(ctx context.Context, scope auth.Scope, ref string) error {
	return v.write(ctx, scope, func(tx *db.Tx) error {
		var id, name string
		err := tx.Row(`DELETE FROM secrets WHERE project_id = $1 AND (id = $2 OR name = $2) RETURNING id, name`, scope.ProjectID, ref).Scan(&id, &name)
		if err != nil {
			return db.OrNotFound(err, "secret", ref)
		}
		return scope.Audit(tx, audit.New(audit.Delete, audit.Secret, id, name))
	})
}
