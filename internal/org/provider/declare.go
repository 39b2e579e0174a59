package provider

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Environment returns the providers that the makers' usual variables describe.
// A base URL alone is enough, for a local server.
func Environment(getenv func(string) string) ([]Draft, error) {
	var drafts []Draft
	for _, kind := range []Kind{OpenAI, Anthropic, Gemini} {
		prefix := strings.ToUpper(string(kind)) + "_"
		d := Draft{Name: string(kind), Kind: kind, APIKey: strings.TrimSpace(getenv(prefix + "API_KEY")), BaseURL: getenv(prefix + "BASE_URL")}
		if kind == Gemini {
			d.BaseURL = cmp.Or(d.BaseURL, getenv("GOOGLE_GEMINI_BASE_URL"))
		}
		if d.APIKey == "" && d.BaseURL == "" {
			continue
		}
		if problem, ok := errors.AsType[*fault.Error](d.Check()); ok {
			return nil, fault.Invalid(prefix+strings.ToUpper(problem.Field), "%s", problem.Message)
		}
		drafts = append(drafts, d)
	}
	return drafts, nil
}

type declaration struct {
	Draft
	source Source
}

// Declare makes the org's providers from the environment and from the config
// file, which wins, exactly the given ones, and sees that it has the demo.
// It returns the names that it skipped because the API has defined them.
func (s *Service) Declare(ctx context.Context, orgID string, environment, config []Draft) (skipped []string, err error) {
	declared := map[string]declaration{}
	for _, d := range environment {
		declared[d.Name] = declaration{d, FromEnvironment}
	}
	for _, d := range config {
		declared[d.Name] = declaration{d, FromConfig}
	}
	if _, ok := declared[string(Demo)]; ok {
		return nil, fault.Taken("provider", string(Demo))
	}
	declared[string(Demo)] = declaration{Draft{Name: string(Demo), Kind: Demo}, BuiltIn}

	err = s.db.WriteLocked(ctx, db.OrgLock(orgID), func(tx *db.Tx) error {
		stored, err := db.All(tx.Reader, s.scan, selectProviders+`WHERE org_id = $1 ORDER BY name`, orgID)
		if err != nil {
			return err
		}
		for _, p := range stored {
			d, isDeclared := declared[p.Name]
			delete(declared, p.Name)
			if p.Source != FromAPI {
				err = cmp.Or(err, s.redeclare(tx, orgID, p, d, isDeclared))
			} else if isDeclared {
				skipped = append(skipped, p.Name)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(declared)) {
			err = cmp.Or(err, s.insert(tx, orgID, declared[name].Draft, declared[name].source))
		}
		return err
	})
	return skipped, err
}

// redeclare keeps each quota and price that people set, unless the config file
// has its own. One start without the declaration loses only the key.
func (s *Service) redeclare(tx *db.Tx, orgID string, stored Provider, d declaration, isDeclared bool) error {
	if !isDeclared {
		d = declaration{Draft{Name: stored.Name, Kind: stored.Kind, BaseURL: stored.baseURL, Terms: stored.declared}, stored.Source}
	}
	declared := d.Terms
	d.Terms = stored.without(stored.declared).with(declared)
	if isDeclared == stored.Active && reflect.DeepEqual(d, stored.declaration()) && reflect.DeepEqual(declared, stored.declared) {
		return nil
	}
	stored.Source, stored.Active, stored.declared = d.source, isDeclared, declared
	if err := s.replace(tx, orgID, stored, d.Draft); err != nil {
		return err
	}
	return audit.Record(tx, orgID, stored.change(audit.Update))
}

func (p Provider) declaration() declaration {
	return declaration{Draft{Name: p.Name, Kind: p.Kind, BaseURL: p.baseURL, APIKey: p.apiKey, Terms: p.Terms}, p.Source}
}
