package registry

import (
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/openapi"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/catalog"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/login"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/org/toolchange"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// discoverAndSave stores r in place of old, which is zero if r is new, together with its
// tools. If they cannot be discovered, nothing changes, with two exceptions: an endpoint
// that waits for its first sign-in, and the built-in one when its key is removed, which must
// be possible even where there is no local sandbox to fall back on. admin is who makes the change.
func (s *Service) discoverAndSave(ctx context.Context, old, r record.Record, change audit.Change, admin login.Owner) error {
	edit, err := s.Logins.BeginEdit(ctx, old, r, admin)
	if err != nil {
		return err
	}
	found, failedStage, failure := s.Connections.DiscoverUnsaved(ctx, r, edit.Store)
	awaitsSignIn := failedStage == tool.StageSignIn && r.Auth.NeedsPerson() && !edit.Connected
	removesKey := r.Kind == endpoint.Platform && r.Auth.Type == endpoint.NoAuth
	if failure != nil && !awaitsSignIn && !removesKey {
		return failure
	}
	return s.write(ctx, r, func(tx *db.Tx) error {
		if failure == nil {
			return s.saveWithTools(tx, old, r, change, edit, found)
		}
		r.Discovered = false
		if err := s.save(tx, old, r, change); err != nil {
			return err
		}
		if awaitsSignIn {
			return nil
		}
		return r.SetFailure(tx, record.Failure{In: endpoint.Discovering, Err: failure})
	})
}

func (s *Service) saveWithTools(tx *db.Tx, old, r record.Record, change audit.Change, edit login.Edit, found *openapi.API) error {
	discovery, err := catalog.Compare(tx.Reader, r, found, toolchange.Edit)
	if err != nil {
		return err
	}
	r = discovery.Record
	if err := s.save(tx, old, r, change); err != nil {
		return err
	}
	if err := s.Logins.SaveEdit(tx, r, edit); err != nil {
		return err
	}
	// The change is logged under the old name, which is the one that prompts have bound.
	return s.Catalog.Save(tx, discovery, old.Changes())
}

// write runs apply under the org's lock, which guards the names of endpoints, and r's own.
func (s *Service) write(ctx context.Context, r record.Record, apply func(*db.Tx) error) error {
	return s.DB.Write(ctx, db.OrgLock(r.OrgID), func(tx *db.Tx) error {
		if err := tx.Lock(r.Lock()); err != nil {
			return err
		}
		return apply(tx)
	})
}

// save stores r in place of old, which is zero if r is new, and audits that as change. It
// brings the endpoint's report, login and connection into line with the new definition.
func (s *Service) save(tx *db.Tx, old, r record.Record, change audit.Change) error {
	if err := audit.Record(tx, r.OrgID, change); err != nil {
		return err
	}
	if err := catalog.LogOverrides(tx, old, r); err != nil {
		return err
	}
	if err := s.Records.Save(tx, r); err != nil {
		return err
	}
	s.Connections.DisconnectAfter(tx, r.ID)
	if err := clearOutdatedReport(tx, old, r); err != nil {
		return err
	}
	return s.Logins.Changed(tx, old, r)
}

// clearOutdatedReport takes out of an endpoint's report what was said of an address or of
// credentials that it no longer has.
func clearOutdatedReport(tx *db.Tx, old, r record.Record) error {
	if r.URL != old.URL {
		err := r.UpdateReport(tx, func(report *endpoint.Report) {
			report.Warnings = slices.DeleteFunc(report.Warnings, func(w tool.Warning) bool { return w.Kind == tool.OtherServer })
		})
		if err != nil {
			return err
		}
	}
	if r.ConnectsLike(old.Definition) || !r.Discovered {
		return nil
	}
	status, err := record.ReadStatus(tx.Reader, r.OrgID, r.ID)
	if err != nil || !status.ServerFailing {
		return err
	}
	return r.ClearFailure(tx)
}
