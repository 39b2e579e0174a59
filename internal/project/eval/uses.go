package eval

import (
	"context"
	"errors"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Use is a suite whose own prompt binds an endpoint.
type Use struct {
	Project string `json:"project"`
	Suite   string `json:"suite"`
	ByName  bool   `json:"by_name" doc:"It binds the name, and not the id."`
}

// Uses returns the suites, of all the org's projects, whose own prompts bind an endpoint.
func (s *Service) Uses(ctx context.Context, orgID string, e endpoint.Endpoint) ([]Use, error) {
	scan := func(row db.Row) ([]Use, error) {
		var use Use
		var suite struct {
			Prompt prompt.Source `json:"prompt"`
		}
		if err := row.Scan(&use.Project, &use.Suite, db.JSON(&suite)); err != nil || suite.Prompt.Document == nil {
			return nil, err
		}
		own := prompt.Pinned{Document: *suite.Prompt.Document}
		if !own.Binds(e) {
			return nil, nil
		}
		use.ByName = own.Binds(e.OnlyName())
		return []Use{use}, nil
	}
	uses, err := db.All(s.DB.Read(ctx), scan, `
		SELECT projects.name, suites.name, suites.document FROM suites JOIN projects ON projects.id = suites.project_id
		WHERE suites.org_id = $1 AND suites.prompt_name = '' ORDER BY 1, 2`, orgID)
	return slices.Concat(uses...), err
}

// Testing returns, in order, the names of a project's suites whose prompt, on the model
// that a check would use, matches. A suite that cannot be checked as it is matches nothing.
func (s *Service) Testing(ctx context.Context, scope auth.Scope, matches func(prompt.Pinned) bool) ([]string, error) {
	type header struct {
		Name   string        `json:"name"`
		Prompt prompt.Source `json:"prompt"`
		Model  string        `json:"model"`
	}
	suites, err := db.All(s.DB.Read(ctx), db.ScanJSON[header], `SELECT document FROM suites WHERE project_id = $1 ORDER BY name`, scope.ProjectID)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, suite := range suites {
		pinned, err := pin(ctx, s.Prompts.Offline(), scope, suite.Prompt, suite.Model)
		if _, isRefused := errors.AsType[*fault.Error](err); err != nil && !isRefused {
			return nil, err
		}
		if err == nil && matches(pinned) {
			names = append(names, suite.Name)
		}
	}
	return names, nil
}
