package stored

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/vault"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A History is what an install that is at work has stored. It takes out a value that
// was stored in clear before someone marked it secret. It reads without a lock and
// writes row by row, so other work goes on, and it is safe to repeat after a failure.
type History struct {
	DB    *db.DB
	Vault *vault.Vault
}

// HideToolKey puts a reference in the place of the key in each of the project's copies
// of a tool, and replaces what backends have echoed of it.
func (h History) HideToolKey(ctx context.Context, scope auth.Scope, key prompt.MarkedKey) error {
	capture := func(literal vault.Literal) (string, error) {
		name, _, err := h.Vault.Capture(ctx, scope, literal)
		return name, err
	}
	echoed := newEcho(key.Value, standInFor(key.Secret))
	return h.hide(ctx, scope.ProjectID, echoed, func(p pass, found func(row)) error {
		return rewriteTools(p, func(r row, t *prompt.Tool) error {
			had, err := t.HideKey(key, capture)
			if had {
				found(r)
			}
			return err
		})
	})
}

// HideEndpointKey takes the key out of the address that each run has stored of the
// endpoint, and replaces what the endpoint has echoed of it.
func (h History) HideEndpointKey(ctx context.Context, orgID, endpointID, key string) error {
	return h.hide(ctx, orgID, newEcho(key, secret.Redacted), func(p pass, found func(row)) error {
		found(row{holder: endpointID})
		p.containing = []string{endpointID} // a run that sent the key in a header has no copy of it
		return rewrite(p, []column{endpointTargets}, func(r row, target *endpoint.Target) error {
			if target.ID == endpointID {
				target.HideKey(key)
				found(r)
			}
			return nil
		})
	})
}

// hide is given the id of a project or an org, and a function that edits the copies
// of the key and reports each row that has one. Those rows say where echoes can be,
// so the copies are found first and changed last.
func (h History) hide(ctx context.Context, owner string, e echo, editCopies func(p pass, found func(row)) error) error {
	live := pass{Reader: h.DB.Read(ctx), owner: owner, containing: append(e.SearchTerms(), secret.SearchTerm(e.key))}
	live.exec = func(statement string, args ...any) (changed int64, err error) {
		// As in an upgrade, the row may be of any kind, and a write that had read it under its
		// own lock would put the key back. Other writes wait for one statement at a time.
		err = h.DB.WriteLocked(ctx, db.InstallLock(), func(tx *db.Tx) error {
			if changed, err = tx.Exec(statement, args...); err != nil {
				return err
			}
			return tx.OweScrub()
		})
		return changed, err
	}
	holders := echoesByOwner{}
	note := func(r row) { holders[r.holder] = echoes{e} }
	if err := editCopies(live.dry(), note); err != nil || len(holders) == 0 {
		return err
	}
	if err := e.replace(live, holders); err != nil {
		return err
	}
	before := len(holders)
	if err := editCopies(live, note); err != nil || len(holders) == before {
		return err
	}
	return e.replace(live, holders) // for the runs that have begun meanwhile
}

// replace replaces the echo in the rows of the holders or, if it cannot be there by chance, in all of the pass.
func (e echo) replace(p pass, holders echoesByOwner) error {
	switch {
	case secret.IsDistinctive(e.key):
		return echoesByOwner{p.owner: {e}}.replaceAll(p)
	case e.Finds(e.key):
		return holders.replaceAll(p)
	default: // it is too short to be redacted anywhere
		return nil
	}
}
