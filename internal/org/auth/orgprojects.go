package auth

import "github.com/toolroom-dev/toolroom/internal/store/db"

// OrgProjects returns all of an org's projects by name, whoever asks. It is for finding
// what depends on something of the org, such as an endpoint.
func OrgProjects(r db.Reader, orgID string) ([]Project, error) {
	return db.All(r, scanProject, selectProjects+`WHERE org_id = $1 ORDER BY name`, orgID)
}
