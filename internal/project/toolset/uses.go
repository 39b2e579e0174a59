package toolset

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// A Use is a toolset that binds an endpoint.
type Use struct {
	Project string `json:"project"`
	Toolset string `json:"toolset"`
	Version int    `json:"version" doc:"The newest that binds it."`
	ByName  bool   `json:"by_name" doc:"One of its versions binds the name, and not the id."`
}

// Uses returns the toolsets, of all the org's projects, that bind an endpoint in any of
// their versions. Each toolset comes once.
func (s *Service) Uses(ctx context.Context, orgID string, e endpoint.Endpoint) ([]Use, error) {
	return prompt.FindBindings(s.DB.Read(ctx), versions.Toolset, orgID, e, func(row db.Row) (u Use, err error) {
		err = row.Scan(&u.Project, &u.Toolset, &u.Version, &u.ByName)
		return u, err
	})
}
