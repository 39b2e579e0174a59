package eval

import (
	"context"
	"errors"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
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

// A header is the part of a suite that says what it tests. Reading only this spares decoding the cases.
type header struct {
	Prompt prompt.Source `json:"prompt"`
	Model  string        `json:"model"`
}

// currentHeaders returns those of the latest and the labelled versions of a project's suites.
func currentHeaders(r db.Reader, projectID string) ([]versions.Version[header, outline], error) {
	return versions.Store[header, outline]{Kind: versions.Suite}.Current(r, projectID)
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
		current, err := currentHeaders(s.DB.Read(ctx), project.ID)
		if err != nil {
			return nil, err
		}
		lastID := "" // the versions of one suite come together
		for _, v := range current {
			if v.Document.Prompt.Document == nil {
				continue
			}
			own := prompt.Pinned{Document: *v.Document.Prompt.Document}
			if !own.Binds(e) {
				continue
			}
			if v.ID != lastID {
				uses = append(uses, Use{Project: project.Name, Suite: v.Name})
				lastID = v.ID
			}
			if own.Binds(e.OnlyName()) {
				uses[len(uses)-1].ByName = true
			}
		}
	}
	return uses, nil
}

// Testing returns the latest and the labelled versions of a project's suites whose prompt,
// on the model that a check would use, matches. They are ordered by name, and then newest
// first. A version that cannot be checked as it is matches nothing.
func (s *Service) Testing(ctx context.Context, scope auth.Scope, matches func(prompt.Pinned) bool) ([]versions.Info, error) {
	current, err := currentHeaders(s.DB.Read(ctx), scope.ProjectID)
	if err != nil {
		return nil, err
	}
	var testing []versions.Info
	for _, v := range current {
		pinned, err := pin(ctx, s.Prompts.Offline(), scope, v.Document.Prompt, v.Document.Model)
		if _, isRefused := errors.AsType[*fault.Error](err); isRefused {
			continue
		}
		if err != nil {
			return nil, err
		}
		if matches(pinned) {
			testing = append(testing, v.Info)
		}
	}
	return testing, nil
}
