package eval

import (
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// A Use is a suite whose own prompt binds an endpoint.
type Use struct {
	Project string `json:"project"`
	Suite   string `json:"suite"`
	ByName  bool   `json:"by_name" doc:"It binds the name, and not the id."`
}

// Uses returns the suites, of all the org's projects, whose own prompts bind an endpoint
// in the latest version or in one with a label. Each suite comes once.
func (s *Service) Uses(ctx context.Context, orgID string, e endpoint.Endpoint) ([]Use, error) {
	projects, err := auth.OrgProjects(s.DB.Read(ctx), orgID)
	if err != nil {
		return nil, err
	}
	var uses []Use
	for _, project := range projects {
		current, err := suiteStore().Current(s.DB.Read(ctx), project.ID)
		if err != nil {
			return nil, err
		}
		lastID := "" // the versions of one suite come together
		for _, v := range current {
			if !v.Document.binds(e) {
				continue
			}
			if v.ID != lastID {
				uses = append(uses, Use{Project: project.Name, Suite: v.Name})
				lastID = v.ID
			}
			if v.Document.binds(e.OnlyName()) {
				uses[len(uses)-1].ByName = true
			}
		}
	}
	return uses, nil
}

// binds reports whether a prompt that the suite holds, and that a variant runs, binds an endpoint.
func (s Suite) binds(e endpoint.Endpoint) bool {
	return slices.ContainsFunc(choicesOf(s, Request{}, ""), func(c choice) bool {
		return c.Prompt.Document != nil && prompt.Pinned{Document: *c.Prompt.Document}.Binds(e)
	})
}

// Testing returns the latest and the labelled versions of a project's suites of which a check
// would run a prompt that matches. They are ordered by name, and then newest first. A version
// that cannot be checked as it is matches nothing.
func (s *Service) Testing(ctx context.Context, scope auth.Scope, matches func(prompt.Pinned) bool) ([]versions.Info, error) {
	current, err := suiteStore().Current(s.DB.Read(ctx), scope.ProjectID)
	if err != nil {
		return nil, err
	}
	var testing []versions.Info
	for _, v := range current {
		prompts, err := s.promptsOf(ctx, scope, v)
		if db.IsRefusal(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(prompts, matches) {
			testing = append(testing, v.Info)
		}
	}
	return testing, nil
}

// promptsOf returns what a check of a version would run. A judge, a simulator or a simulated user
// counts as a prompt that has only a model, and the tools of the cases as one that has only those.
func (s *Service) promptsOf(ctx context.Context, scope auth.Scope, v storedSuite) (prompts []prompt.Pinned, err error) {
	variants, err := pinAll(ctx, s.Prompts.Offline(), scope, choicesOf(v.Document, Request{}, ""))
	if err != nil {
		return nil, err
	}
	for _, variant := range variants {
		prompts = append(prompts, variant.Prompt)
	}
	for _, model := range v.Derived.SideModels {
		prompts = append(prompts, prompt.Pinned{Document: prompt.Document{Model: model}})
	}
	tools, err := caseTools(s.DB.Read(ctx), v.Info)
	if rows := v.Document.Rows; rows != nil {
		tools = append(tools, rows.Tools...)
	}
	return append(prompts, prompt.Pinned{Document: prompt.Document{Tools: tools}}), err
}
