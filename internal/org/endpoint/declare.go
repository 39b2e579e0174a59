package endpoint

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Declare makes the org's endpoints from the config file exactly the given ones.
// It contacts none: their tools are discovered by Refresh, or at their first use.
// It returns the names that it skipped because the API has defined them.
func (s *Service) Declare(ctx context.Context, orgID string, drafts []Draft) (skipped []string, err error) {
	declared := make([]record, len(drafts))
	for i, draft := range drafts {
		if declared[i], err = s.declaration(ctx, orgID, draft); err != nil {
			return nil, fmt.Errorf("the endpoint %s: %w", draft.Name, err)
		}
	}
	var changed []record
	err = s.DB.Write(ctx, func(tx *db.Tx) error {
		if err := forgetPlatformTools(tx); err != nil {
			return err
		}
		stored, err := db.All(tx.Reader, s.scan, selectRecords+`WHERE org_id = $1 ORDER BY name`, orgID)
		for i := 0; i < len(stored) && err == nil; i++ {
			old := stored[i]
			j := slices.IndexFunc(declared, func(r record) bool { return r.Name == old.Name })
			switch {
			case j >= 0 && old.source != FromConfig:
				skipped = append(skipped, old.Name)
			case j >= 0 && declared[j].digest != old.digest:
				r := declared[j].succeeding(old)
				changed, err = append(changed, r), s.replace(tx, old, r, r.change(audit.Update))
			case j >= 0: // it is declared as it was
			case old.source == FromConfig && !old.undeclared():
				err = s.undeclare(tx, old)
			}
			if j >= 0 {
				declared = slices.Delete(declared, j, j+1)
			}
		}
		for i := 0; i < len(declared) && err == nil; i++ {
			err = s.replace(tx, record{}, declared[i], declared[i].change(audit.Create))
		}
		return err
	})
	for i := 0; i < len(changed) && err == nil; i++ {
		err = s.hideEarlierCopies(ctx, changed[i])
	}
	return skipped, err
}

func (s *Service) declaration(ctx context.Context, orgID string, draft Draft) (record, error) {
	r := newRecord(orgID, FromConfig, draft)
	if err := s.check(ctx, &r); err != nil {
		return r, err
	}
	text, err := json.Marshal(r.definition, json.Deterministic(true))
	r.digest = s.Vault.Digest(text)
	return r, err
}

// succeeding returns a declaration with what it keeps of the stored one of its name.
func (r record) succeeding(old record) record {
	r.id, r.revision, r.active = old.id, old.revision, old.active
	if r.URL == "" && old.URLFromSpec && r.SpecURL != "" && r.SpecURL == old.SpecURL {
		r.URL, r.URLFromSpec = old.URL, true // a fetched document never moves a secret
	}
	return r
}

// undeclare keeps the endpoint, so that one start without the file does not lose its login.
func (s *Service) undeclare(tx *db.Tx, r record) error {
	r.digest = ""
	if err := s.save(tx, r); err != nil {
		return err
	}
	return audit.Record(tx, r.orgID, r.change(audit.Update))
}
