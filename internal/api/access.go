package api

import (
	"cmp"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// An access says who may use a route. A role counts in the request's project or,
// for a route of the org, in any project. Owners hold every role of their
// project, and admins every role. Its text is the operation's x-access.
type access string

const (
	anyone           access = "anyone"           // with no sign-in
	signedIn         access = "signed in"        // any person or token
	people           access = "person"           // any person, but no token
	viewersOrRunners access = "viewer or runner" // a runner reaches only its own runs
	contributors     access = "tasker or reviewer"
	scorers          access = "runner or reviewer" // only a viewer reaches others' runs
	runners          access = "runner"
	viewers          access = "viewer"
	owners           access = "owner"
	admins           access = "admin"
)

// roles returns the roles of which a caller needs one, or nil if none is needed.
func (a access) roles() []auth.Role {
	switch a {
	case anyone, signedIn, people:
		return nil
	case viewersOrRunners:
		return []auth.Role{auth.Viewer, auth.Runner}
	case contributors:
		return []auth.Role{auth.Tasker, auth.Reviewer}
	case scorers:
		return []auth.Role{auth.Runner, auth.Reviewer}
	case runners, viewers, owners, admins:
		return []auth.Role{auth.Role(a)}
	default:
		panic("a route must say who may use it")
	}
}

// A rule is what ServeHTTP checks for one route, before the route sees a request.
type rule struct {
	who   access
	roles []auth.Role // of who
	level level

	forToolsetTokens bool // see openToToolsetTokens

	operation  *huma.Operation // as the OpenAPI document has it
	parameters queryParameters
	key        keyUse
}

var errOnlyToolsets = fault.Forbidden("this token is limited to toolsets: it reaches only those, at /mcp/NAME, and its own runs, tokens and logins")

// openToToolsetTokens lets a token that is limited to toolsets use routes that have been
// added, by their patterns. Every other route refuses such a token, whatever its roles.
func (s *server) openToToolsetTokens(patterns ...string) {
	for _, pattern := range patterns {
		if _, isFull := s.rules[pattern]; !isFull {
			pattern = strings.Replace(pattern, " ", " "+Prefix, 1)
		}
		r, ok := s.rules[pattern]
		if !ok {
			panic("there is no route " + pattern)
		}
		r.forToolsetTokens = true
		s.rules[pattern] = r
	}
}

// authorize refuses a caller whom the rule does not allow, and sets the request's project
// and scope. A project in which the caller has no role is as unknown as another org's.
func (s *server) authorize(req *request, r rule) (err error) {
	c := req.caller
	req.scope = c.Scope()
	if c.IsForToolsets() {
		if !r.forToolsetTokens {
			return errOnlyToolsets
		}
		req.scope.RunnerID = c.ID // whatever its roles
	}
	holds := c.HoldsAnywhere
	if r.level == inProject {
		if req.project, err = s.Auth.ProjectOf(req.r.Context(), c, req.projectRef()); err != nil {
			return err
		}
		req.scope.ProjectID = req.project.ID
		holds = func(role auth.Role) bool { return c.Holds(role, req.project.ID) }
	}
	if r.who == people && !c.IsPerson() {
		return fault.Forbidden("this is for a person who has signed in, not for a token")
	}
	if r.roles == nil {
		return nil
	}
	held := slices.IndexFunc(r.roles, holds)
	if held < 0 {
		return fault.Forbidden("this takes the role %s", r.who)
	}
	if r.keepsToOwnRuns(r.roles[held], holds) {
		req.scope.RunnerID = c.ID
	}
	return nil
}

// mayChangePrices refuses a token that has a budget, which would not hold if models cost nothing.
func mayChangePrices(scope auth.Scope) error {
	if len(scope.Budgets) > 0 {
		return fault.Forbidden("a token that has a budget cannot add or change providers, whose prices it pays")
	}
	return nil
}

// keepsToOwnRuns reports whether a caller, whom a role has let in, reaches only the runs that they started.
func (r rule) keepsToOwnRuns(admitting auth.Role, holds func(auth.Role) bool) bool {
	if r.who == scorers { // one may score what one may read
		return !holds(auth.Viewer)
	}
	return admitting == auth.Runner && !holds(auth.Owner)
}

// projectRef returns the id or name of the project that a request is for. Many clients
// of model APIs can be given no more than a URL and a key, so the served routes also take a
// header, or else the caller's only project.
func (req *request) projectRef() string {
	named := req.r.URL.Query().Get("project")
	if isMCP(req.r.URL.Path) {
		named = cmp.Or(named, req.caller.OnlyProject())
	}
	if isServed(req.r.URL.Path) {
		named = cmp.Or(named, servedProject(req.r), req.caller.OnlyProject())
	}
	return cmp.Or(named, auth.DefaultProject)
}
