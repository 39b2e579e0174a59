package vault

import (
	"context"
	"crypto/rand"
	"regexp"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/auth"
	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/fault"
	"github.com/toolroom-dev/toolroom/internal/secret"
)

// Grants returns the present values of those named secrets that exist.
func (v *Vault) Grants(ctx context.Context, scope auth.Scope, names []string) (map[string]secret.Grant, error) {
	grants := make(map[string]secret.Grant, len(names))
	for _, name := range names {
		switch s, err := v.Get(ctx, scope, name); {
		case err == nil:
			grants[name] = secret.Grant{Value: s.value, Origins: s.Origins}
		case !fault.Is(err, fault.KindNotFound):
			return nil, err
		}
	}
	return grants, nil
}

var notInName = regexp.MustCompile(`[^A-Z0-9]+`)

// Capture turns a credential that someone wrote into a tool into a secret for
// that origin alone, and returns its name, which starts with label. The same
// credential for the same origin always gives the same secret.
func (v *Vault) Capture(ctx context.Context, scope auth.Scope, label, value, origin string) (string, error) {
	if err := secret.CheckValue("", value); err != nil {
		return "", err
	}
	digest := v.Digest([]byte(origin + " " + value))
	captured := func(r db.Reader) (string, error) {
		return db.Column[string](r.Row(`SELECT name FROM secrets WHERE project_id = $1 AND digest = $2`, scope.ProjectID, digest))
	}
	name, err := captured(v.db.Read(ctx))
	if !db.NoRows(err) {
		return name, err
	}
	err = v.db.Write(ctx, func(tx *db.Tx) error {
		if name, err = captured(tx.Reader); !db.NoRows(err) {
			return err
		}
		label = notInName.ReplaceAllString(strings.ToUpper(label), "_")
		name = label[:min(len(label), 64)] + "_" + rand.Text()[:8]
		return v.insert(tx, scope, Draft{Name: name, Value: value, Origins: []string{origin}}, &digest)
	})
	return name, err
}
