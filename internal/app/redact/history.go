package redact

import (
	"context"
	"maps"

	"github.com/toolroom-dev/toolroom/internal/app/rewrite"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/vault"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A History is all that a running install has stored. It takes out a value that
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
	echoed := newEcho(key.Value, Placeholder(key.Secret))
	return h.hide(ctx, scope.ProjectID, echoed, func(p rewrite.Pass, found func(rewrite.Row)) error {
		return rewrite.Tools(p, func(r rewrite.Row, t *prompt.Tool) error {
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
	return h.hide(ctx, orgID, newEcho(key, secret.Redacted), func(p rewrite.Pass, found func(rewrite.Row)) error {
		found(rewrite.Row{Holder: endpointID})
		p.Containing = []string{endpointID} // a run that sent the key in a header has no copy of it
		return rewrite.Objects(p, []rewrite.Column{rewrite.EndpointTargets}, func(r rewrite.Row, target *endpoint.Target) error {
			if target.ID == endpointID {
				target.HideKey(key)
				found(r)
			}
			return nil
		})
	})
}

// hide removes a key from the rows of owner, which is the id of a project or an org.
// editCopies edits the copies of the key, and reports each row that has one. Those rows say
// where echoes can be, so it is called first to find them, and changes them last.
func (h History) hide(ctx context.Context, owner string, e echo, editCopies func(p rewrite.Pass, found func(rewrite.Row)) error) error {
	live := rewrite.Pass{Reader: h.DB.Read(ctx), Owner: owner, Containing: append(e.SearchTerms(), secret.SearchTerm(e.key))}
	live.Exec = func(statement string, args ...any) (changed int64, err error) {
		// As in an upgrade, the row may be of any kind, and a write that had read it under its
		// own lock would put the key back. Other writes wait for one statement at a time.
		err = h.DB.Write(ctx, db.InstallLock(), func(tx *db.Tx) error {
			if changed, err = tx.Exec(statement, args...); err != nil {
				return err
			}
			if err := tx.NoteRewrite(); err != nil {
				return err
			}
			return tx.OweScrub()
		})
		return changed, err
	}
	holders := echoesByOwner{}
	note := func(r rewrite.Row) { holders[r.Holder] = echoes{e} }
	if err := editCopies(live.Dry(), note); err != nil {
		return err
	}
	if len(holders) == 0 {
		return nil
	}
	if err := e.replace(live, holders); err != nil {
		return err
	}
	before := len(holders)
	if err := editCopies(live, note); err != nil {
		return err
	}
	if len(holders) == before {
		return nil
	}
	return e.replace(live, holders) // for the runs that have begun meanwhile
}

// replace replaces the echo in the rows of the holders. A key that is too distinctive to
// turn up by chance is replaced in all rows of the pass.
func (e echo) replace(p rewrite.Pass, holders echoesByOwner) error {
	switch {
	case secret.IsDistinctive(e.key):
		return echoesByOwner{p.Owner: {e}}.replaceAll(p)
	case e.Finds(e.key):
		all, err := holders.withRelated(p)
		if err != nil {
			return err
		}
		return all.replaceAll(p)
	default: // it is too short to be redacted anywhere
		return nil
	}
}

// withRelated returns the holders, and those that may have an echo of theirs though no copy of the key: the
// side runs that have read a run, the cases of a suite or a check, and the suites and checks of some cases.
func (all echoesByOwner) withRelated(p rewrite.Pass) (echoesByOwner, error) {
	type link struct{ holder, related string }
	scan := func(row db.Row) (l link, err error) {
		err = row.Scan(&l.holder, &l.related)
		return l, err
	}
	links, err := db.All(p.Reader, scan, `
		WITH sets (holder, set_id) AS (
			SELECT document_id, set_id FROM suite_version_cases WHERE $1 IN (org_id, project_id)
			UNION SELECT id, set_id FROM suite_checks WHERE $1 IN (org_id, project_id))
		SELECT of_run, id FROM runs WHERE of_run <> '' AND $1 IN (org_id, project_id)
		UNION ALL SELECT holder, set_id FROM sets
		UNION ALL SELECT set_id, holder FROM sets`, p.Owner)
	wider := maps.Clone(all)
	for _, l := range links {
		if held := all[l.holder]; held != nil {
			wider[l.related] = held
		}
	}
	return wider, err
}
