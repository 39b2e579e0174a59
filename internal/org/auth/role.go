package auth

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Role is a set of things that its holder may do.
type Role string

// The roles. Admin is held in an org, and the others in a project.
const (
	Admin    Role = "admin"
	Owner    Role = "owner"
	Runner   Role = "runner"
	Viewer   Role = "viewer"
	Tasker   Role = "tasker"
	Reviewer Role = "reviewer"
)

// A Grant is a role and where it is held.
type Grant struct {
	Role    Role   `json:"role"             enum:"admin,owner,runner,viewer,tasker,reviewer"`
	Project string `json:"project,omitzero" doc:"A project's name, or in a request its id. Absent for admin; otherwise default, if absent."`
}

// includes reports whether the holder of g may do all that other allows.
func (g Grant) includes(other Grant) bool {
	return g == other || g.Role == Admin || g.Role == Owner && other.Role != Admin && g.Project == other.Project
}

// grants are Grants as they are stored: each Project is an id.
type grants []Grant

func (held grants) include(wanted Grant) bool {
	return slices.ContainsFunc(held, func(g Grant) bool { return g.includes(wanted) })
}

func (held grants) admin() bool { return held.include(Grant{Role: Admin}) }

// holdIn reports whether there is the role, or one that includes it, in the
// project of each of the others. That of an admin's grant is the whole org.
func (held grants) holdIn(role Role, others grants) bool {
	return !slices.ContainsFunc(others, func(g Grant) bool { return !held.include(Grant{role, g.Project}) })
}

// within returns what both held and limit allow.
func (held grants) within(limit grants) grants {
	both := slices.DeleteFunc(slices.Concat(held, limit), func(g Grant) bool { return !held.include(g) || !limit.include(g) })
	return both.tidy()
}

// tidy drops each grant that another includes.
func (held grants) tidy() (kept grants) {
	for _, g := range held {
		if !kept.include(g) {
			kept = append(slices.DeleteFunc(kept, g.includes), g)
		}
	}
	return kept
}

// A directory has the names of an org's projects, by id.
type directory map[string]string

func readDirectory(r db.Reader, orgID string) (directory, error) {
	projects, err := db.All(r, scanProject, selectProjects+`WHERE org_id = $1`, orgID)
	names := directory{}
	for _, p := range projects {
		names[p.ID] = p.Name
	}
	return names, err
}

// show returns grants as people read them.
func (names directory) show(held grants) []Grant {
	shown := []Grant{}
	for _, g := range held {
		shown = append(shown, Grant{g.Role, names[g.Project]})
	}
	slices.SortFunc(shown, func(a, b Grant) int {
		return cmp.Or(strings.Compare(a.Project, b.Project), cmp.Compare(a.Role, b.Role))
	})
	return shown
}

const maxGrants = 1000

// resolve checks the field roles of a request, which may hand on only what the caller holds.
func (c Caller) resolve(r db.Reader, asked []Grant) (grants, error) {
	if len(asked) > maxGrants {
		return nil, fault.Invalid("roles", "has more than %d items", maxGrants)
	}
	resolved := make(grants, len(asked))
	for i, g := range asked {
		var err error
		if resolved[i], err = c.resolveGrant(r, g); err != nil {
			return nil, fault.At("roles", i, err)
		}
		if !c.grants.include(resolved[i]) {
			return nil, fault.At("roles", i, fault.Forbidden("you cannot give the role %s, which is more than you hold", g.Role))
		}
	}
	return resolved.tidy(), nil
}

func (c Caller) resolveGrant(r db.Reader, g Grant) (Grant, error) {
	switch g.Role {
	case Admin:
		if g.Project != "" {
			return g, fault.Invalid("project", "does not go with admin, which is a role in the whole org")
		}
		return g, nil
	case Owner, Runner, Viewer, Tasker, Reviewer:
		ref := cmp.Or(g.Project, DefaultProject)
		project, err := c.findProject(r, ref)
		if fault.Is(err, fault.KindNotFound) {
			err = fault.Invalid("project", "%v", err)
		}
		return Grant{g.Role, project.ID}, err
	default:
		return g, fault.Invalid("role", "must be admin, owner, runner, viewer, tasker or reviewer")
	}
}
