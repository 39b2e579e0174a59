package pipeline

import (
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
)

// A Use is an LLM field that binds an endpoint.
type Use struct {
	Project  string `json:"project"`
	Pipeline string `json:"pipeline"`
	Field    string `json:"field"`
	ByName   bool   `json:"by_name" doc:"It binds the name, and not the id."`
}

// Uses returns those of the org's live fields that bind an endpoint, each once.
func (s *Service) Uses(ctx context.Context, orgID string, e endpoint.Endpoint) (uses []Use, err error) {
	projects, err := auth.OrgProjects(s.DB.Read(ctx), orgID)
	if err != nil {
		return nil, err
	}
	for _, project := range projects {
		fields, err := s.LiveFields(ctx, auth.Scope{OrgID: orgID, ProjectID: project.ID})
		if err != nil {
			return nil, err
		}
		for _, f := range fields {
			if f.Prompt.Binds(e) {
				uses = addUse(uses, Use{project.Name, f.Pipeline, f.Field, f.Prompt.Binds(e.OnlyName())})
			}
		}
	}
	return uses, nil
}

// addUse joins a use to any that another version of its field has.
func addUse(uses []Use, use Use) []Use {
	i := slices.IndexFunc(uses, func(u Use) bool {
		return u.Project == use.Project && u.Pipeline == use.Pipeline && u.Field == use.Field
	})
	if i < 0 {
		return append(uses, use)
	}
	uses[i].ByName = uses[i].ByName || use.ByName
	return uses
}
