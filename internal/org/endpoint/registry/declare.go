package registry

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Declare makes the org's endpoints from the config file exactly the given ones, at the start
// of a process. It contacts none of them: their tools are discovered by a refresh, or at
// their first use. It returns the names that it skipped because the API has defined them.
func (s *Service) Declare(ctx context.Context, orgID string, file []endpoint.Params) (skipped []string, err error) {
	declared := make([]record.Record, len(file))
	for i, params := range file {
		if declared[i], err = s.newDeclared(ctx, orgID, params); err != nil {
			return nil, fmt.Errorf("the endpoint %s: %w", params.Name, err)
		}
	}
	var plan declarationPlan
	err = s.DB.Write(ctx, db.OrgLock(orgID), func(tx *db.Tx) error {
		if err := record.LockAll(tx, orgID); err != nil {
			return err
		}
		if err := record.ForgetPlatformTools(tx); err != nil {
			return err
		}
		stored, err := s.Records.All(tx.Reader, orgID)
		if err != nil {
			return err
		}
		plan = planDeclaration(stored, declared)
		return s.applyDeclaration(tx, plan)
	})
	if err != nil {
		return nil, err
	}
	for _, u := range plan.updates {
		if err := s.hideEarlierCopies(ctx, u.next); err != nil {
			return plan.skipped, err
		}
	}
	return plan.skipped, nil
}

// newDeclared returns the record for one endpoint of the file, with its digest.
func (s *Service) newDeclared(ctx context.Context, orgID string, params endpoint.Params) (record.Record, error) {
	r, err := s.normalize(ctx, record.New(orgID, endpoint.FromConfig, params))
	if err != nil {
		return r, err
	}
	text, err := json.Marshal(r.Definition, json.Deterministic(true))
	r.Digest = s.Vault.Digest(text)
	return r, err
}

// A declarationPlan is what it takes to make the stored endpoints match the config file.
type declarationPlan struct {
	added   []record.Record
	updates []update
	dropped []record.Record // stored from the file, and no longer in it
	skipped []string        // in the file, under the name of an endpoint that is not the file's
}

type update struct{ old, next record.Record }

func planDeclaration(stored, declared []record.Record) (plan declarationPlan) {
	plan.added = slices.Clone(declared) // less those that turn out to be stored
	for _, old := range stored {
		i := slices.IndexFunc(plan.added, func(r record.Record) bool { return r.Name == old.Name })
		if i < 0 {
			if old.Source == endpoint.FromConfig && !old.Undeclared() {
				plan.dropped = append(plan.dropped, old)
			}
			continue
		}
		switch r := plan.added[i]; {
		case old.Source != endpoint.FromConfig:
			plan.skipped = append(plan.skipped, old.Name)
		case r.Digest != old.Digest:
			plan.updates = append(plan.updates, update{old: old, next: redeclared(old, r)})
		}
		plan.added = slices.Delete(plan.added, i, i+1)
	}
	return plan
}

// redeclared returns r, a changed declaration, with what it keeps of the stored endpoint.
func redeclared(old, r record.Record) record.Record {
	r.ID = old.ID
	r.Revision = old.Revision
	r.Active = old.Active
	sameDocumentURL := r.SpecURL != "" && r.SpecURL == old.SpecURL
	if r.URL == "" && old.URLFromSpec && sameDocumentURL {
		// The server stays, because a fetched document must never move the credentials.
		r.URL = old.URL
		r.URLFromSpec = true
	}
	if r.Auth.PerPerson && r.Kind == endpoint.MCP {
		// Only an admin's login could find the tools again, so they stay unless they may have changed.
		r.Discovered = old.Discovered && r.URL == old.URL && reflect.DeepEqual(r.Filter, old.Filter)
	}
	return r
}

func (s *Service) applyDeclaration(tx *db.Tx, plan declarationPlan) error {
	for _, u := range plan.updates {
		if err := s.save(tx, u.old, u.next, u.next.Audited(audit.Update)); err != nil {
			return err
		}
	}
	for _, r := range plan.dropped {
		if err := s.undeclare(tx, r); err != nil {
			return err
		}
	}
	for _, r := range plan.added {
		if err := s.save(tx, record.Record{}, r, r.Audited(audit.Create)); err != nil {
			return err
		}
	}
	return nil
}

// undeclare makes an endpoint unusable but keeps it, so that one start without the config
// file does not lose its login.
func (s *Service) undeclare(tx *db.Tx, r record.Record) error {
	r.Digest = ""
	if err := s.Records.Save(tx, r); err != nil {
		return err
	}
	s.Connections.DisconnectAfter(tx, r.ID)
	return audit.Record(tx, r.OrgID, r.Audited(audit.Update))
}
