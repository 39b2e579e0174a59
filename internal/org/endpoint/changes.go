package endpoint

import (
	"cmp"
	"context"
	"maps"

	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/openapi"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/toolchange"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Changes returns the log of the endpoint's changes.
func (e Endpoint) Changes(orgID string) toolchange.Source {
	return toolchange.Source{OrgID: orgID, ID: e.ID, Name: e.Name}
}

func (r record) changes() toolchange.Source {
	return toolchange.Source{OrgID: r.orgID, ID: r.id, Name: r.Name}
}

// A discovery is the tools that were found, beside those that the endpoint has.
type discovery struct {
	found       *openapi.API
	cause       toolchange.Cause
	differences []toolchange.Difference // none for an endpoint's first tools
	held        bool
}

// weigh compares what was found with the stored tools. Unless it is to be held,
// the record follows it.
func (r *record) weigh(reader db.Reader, found *openapi.API, cause toolchange.Cause) (discovery, error) {
	d := discovery{found: found, cause: cause}
	if r.revision > 0 {
		report, reportErr := readReport(reader, r.id)
		stored, err := storedTools(reader, r.id)
		if err := cmp.Or(reportErr, err); err != nil {
			return d, err
		}
		if !report.RefreshedAt.IsZero() {
			d.differences = toolchange.Compare(r.forComparison(stored), r.forComparison(found.Tools))
		}
	}
	if d.held = r.HoldChanges && d.differences != nil; !d.held || r.URL == "" {
		r.follow(found)
	}
	return d, nil
}

func (r record) forComparison(tools []tool.Discovered) map[string]*toolchange.Tool {
	byName, redactor := make(map[string]*toolchange.Tool, len(tools)), secret.NewRedactor(r.secrets()...)
	for _, t := range tools {
		t = r.overridden(t)
		byName[t.Name] = &toolchange.Tool{
			Description: t.Description, Parameters: t.Parameters, Annotations: t.Annotations,
			ReadOnly: t.ReadOnly, Idempotent: t.Idempotent, Execution: redactJSON(redactor, t.Route),
		}
	}
	return byName
}

// saveDiscovery gives the endpoint the tools or holds them, and records the change.
// What is held already, or was dismissed and not asked for again, is no new change.
func (s *Service) saveDiscovery(tx *db.Tx, r record, log toolchange.Source, d discovery) error {
	if err := r.clearByDiscovery(tx); err != nil {
		return err
	}
	latest, err := log.Latest(tx.Reader)
	if err != nil {
		return err
	}
	standing := latest.Status == toolchange.Held || latest.Status == toolchange.Dismissed && d.cause == toolchange.Automatic
	if d.held && standing && latest.Is(d.differences) {
		return reportSuccess(tx, r.id)
	}
	if latest.Status == toolchange.Held {
		if _, err := s.release(tx, log, latest.ID, toolchange.Superseded, ""); err != nil {
			return err
		}
	}
	if d.held {
		return s.hold(tx, log, d)
	}
	if _, err := log.Record(tx, d.cause, toolchange.Applied, d.differences); err != nil {
		return err
	}
	return saveTools(tx, r, d.found)
}

func (s *Service) hold(tx *db.Tx, log toolchange.Source, d discovery) error {
	id, err := log.Record(tx, d.cause, toolchange.Held, d.differences)
	if err != nil {
		return err
	}
	sealed, err := s.seal(id, d.found)
	if err != nil {
		return err
	}
	_, err = tx.Exec(`INSERT INTO endpoint_held_tools (id, org_id, endpoint_id, discovery) VALUES ($1, $2, $3, $4)`, id, log.OrgID, log.ID, sealed)
	if err != nil {
		return err
	}
	return reportSuccess(tx, log.ID)
}

// release ends the holding of a change, and returns what was held.
func (s *Service) release(tx *db.Tx, log toolchange.Source, id string, status toolchange.Status, by string) (found *openapi.API, err error) {
	if err := log.Decide(tx, id, status, by); err != nil {
		return nil, err
	}
	sealed, err := db.Column[[]byte](tx.Row(`DELETE FROM endpoint_held_tools WHERE id = $1 RETURNING discovery`, id))
	if err == nil {
		err = s.unseal(id, sealed, &found)
	}
	return found, err
}

// Accept gives an endpoint the tools of a held change, as they were found then,
// whatever its server would say by now.
func (s *Service) Accept(ctx context.Context, scope auth.Scope, ref, changeID string) error {
	return s.DB.Write(ctx, func(tx *db.Tx) error {
		r, err := s.find(tx.Reader, scope.OrgID, ref)
		if err != nil {
			return err
		}
		found, err := s.release(tx, r.changes(), changeID, toolchange.Accepted, scope.CallerName)
		if err != nil {
			return err
		}
		address := r.URL
		if r.follow(found); r.URL != address {
			if err := s.save(tx, r); err != nil {
				return err
			}
		}
		if err := saveTools(tx, r, found); err != nil {
			return err
		}
		return scope.Audit(tx, r.change(audit.Accept))
	})
}

// Dismiss turns down a held change. The endpoint keeps its tools.
func (s *Service) Dismiss(ctx context.Context, scope auth.Scope, ref, changeID string) error {
	return s.DB.Write(ctx, func(tx *db.Tx) error {
		r, err := s.find(tx.Reader, scope.OrgID, ref)
		if err != nil {
			return err
		}
		if _, err := s.release(tx, r.changes(), changeID, toolchange.Dismissed, scope.CallerName); err != nil {
			return err
		}
		return scope.Audit(tx, r.change(audit.Dismiss))
	})
}

// recordOverrides records what an edit of read_only does to the stored tools. Being
// an admin's own word, it is never held.
func recordOverrides(tx *db.Tx, old, r record) error {
	if old.revision == 0 || maps.Equal(old.ReadOnly, r.ReadOnly) {
		return nil
	}
	tools, err := storedTools(tx.Reader, r.id)
	if err == nil {
		_, err = old.changes().Record(tx, toolchange.Edit, toolchange.Applied, toolchange.Compare(old.forComparison(tools), r.forComparison(tools)))
	}
	return err
}
