package endpoint

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// A Choice is some of an endpoint's tools. The zero value is all of them.
type Choice struct {
	OnlyReadOnly bool
	Names        []string
}

// Includes reports whether a tool is one of them.
func (c Choice) Includes(name string, readOnly bool) bool {
	return (c.Names == nil || slices.Contains(c.Names, name)) && (readOnly || !c.OnlyReadOnly)
}

// A Target is an endpoint as a run found it. Its JSON form is stored with the run.
type Target struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	URL  string `json:"url,omitzero"` // without its keys, which each call reads from the endpoint
}

// A Selection is the chosen tools of an endpoint, and its terms for them.
type Selection struct {
	Target    Target
	Tools     []tool.Discovered
	Approval  Approval
	TimeoutMS int
	Warnings  []string // see FilterWarnings
	// Unusable says why a run cannot start with them now, or is nil.
	Unusable error
}

// Select returns tools of an endpoint that the scope's project may use. Its
// faults are about the fields endpoint and tools.
func (s *Service) Select(ctx context.Context, scope auth.Scope, ref string, choice Choice) (Selection, error) {
	r, err := s.lookUpFor(ctx, scope, ref)
	if err != nil {
		return Selection{}, err
	}
	unusable := r.checkActive()
	if unusable == nil && !r.discovered {
		if r, err = s.discoverLate(ctx, r); err != nil {
			return Selection{}, err
		}
	}
	selection := r.selection(s.Limits)
	selection.Unusable = fault.Under("endpoint", unusable)
	if selection.Warnings, err = r.storedFilterWarnings(s.DB.Read(ctx)); err != nil {
		return Selection{}, err
	}
	selection.Tools, err = catalog{r, s.DB.Read(ctx), nil}.choose(choice)
	if err != nil && unusable != nil {
		err = selection.Unusable
	}
	return selection, err
}

// SelectKnown is Select for a run that will send nothing. It takes the tools as they
// were last discovered, even of an endpoint that is switched off, and contacts no server.
func (s *Service) SelectKnown(ctx context.Context, scope auth.Scope, ref string, choice Choice, supposed Supposed) (Selection, error) {
	r, err := s.lookUpFor(ctx, scope, ref)
	if err == nil && !r.discovered && r.Kind == Platform {
		r, err = s.discoverLate(ctx, r)
	}
	if err != nil {
		return Selection{}, err
	}
	selection := r.selection(s.Limits)
	selection.Tools, err = catalog{r, s.DB.Read(ctx), supposed[r.id]}.choose(choice)
	if !r.discovered && len(selection.Tools) == 0 {
		err = fault.Invalid("endpoint", "the tools of %q are not known yet, and a recorded run contacts no server; refresh the endpoint first", r.Name)
	}
	return selection, err
}

func (s *Service) lookUpFor(ctx context.Context, scope auth.Scope, ref string) (record, error) {
	r, err := s.lookUp(ctx, scope.OrgID, ref)
	if fault.Is(err, fault.KindNotFound) || err == nil && !r.allows(scope.ProjectID) {
		return r, fault.Invalid("endpoint", "there is no endpoint %q that this project may use", ref)
	}
	return r, err
}

func (r record) selection(limits Limits) Selection {
	return Selection{
		Target:    Target{ID: r.id, Name: r.Name, Kind: r.Kind, URL: r.shownURL()},
		Approval:  r.Approval,
		TimeoutMS: cmp.Or(r.TimeoutMS, int(limits.ToolTimeout.Milliseconds())),
	}
}

// discoverLate is for an endpoint that could not be reached when it was defined.
func (s *Service) discoverLate(ctx context.Context, r record) (record, error) {
	_, err := once(ctx, s, "discover "+r.id, func(ctx context.Context) (struct{}, error) { return struct{}{}, s.Rediscover(ctx, r.orgID, r.id) })
	if problem, ok := errors.AsType[*fault.Error](err); ok {
		return r, fault.Invalid("endpoint", "the tools of %q could not be discovered: %v", r.Name, problem)
	}
	if err != nil {
		return r, err
	}
	return s.find(s.DB.Read(ctx), r.orgID, r.id)
}
