package catalog

import (
	"cmp"
	"context"
	"errors"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Selection is the chosen tools of an endpoint, and its rules for calling them.
type Selection struct {
	Target    endpoint.Target
	Tools     []tool.Discovered
	Approval  endpoint.Approval
	TimeoutMS int
	// Warnings name the patterns in the endpoint's filter that match no tool.
	Warnings []string
	// Unusable says why a run cannot start with these tools now, or is nil. A prompt that
	// binds them can be saved all the same.
	Unusable error
}

// Select returns tools of an endpoint that the scope's project may use, and discovers them
// first if they are not known yet. Its faults are about a binding's fields endpoint and tools.
func (s *Service) Select(ctx context.Context, scope auth.Scope, ref string, choice Choice) (Selection, error) {
	r, err := s.lookUpForProject(ctx, scope, ref)
	if err != nil {
		return Selection{}, err
	}
	unusable := r.Unusable()
	if unusable == nil && !r.Discovered {
		if r, err = s.discoverAtFirstUse(ctx, r); err != nil {
			return Selection{}, err
		}
	}
	selection := s.newSelection(r)
	selection.Unusable = fault.Under("endpoint", unusable)
	if selection.Warnings, err = filterWarnings(s.DB.Read(ctx), r); err != nil {
		return Selection{}, err
	}
	selection.Tools, err = chooser{endpoint: r, reader: s.DB.Read(ctx)}.choose(choice)
	if err != nil {
		return selection, cmp.Or(selection.Unusable, err) // being unusable may be why a tool is unknown
	}
	return selection, nil
}

// SelectKnown is Select for a run that will send nothing. It takes the tools as they were
// last discovered, even of an endpoint that is switched off, and contacts no server.
// overlay may be nil.
func (s *Service) SelectKnown(ctx context.Context, scope auth.Scope, ref string, choice Choice, overlay Overlay) (Selection, error) {
	r, err := s.lookUpForProject(ctx, scope, ref)
	if err != nil {
		return Selection{}, err
	}
	if !r.Discovered && r.Kind == endpoint.Platform {
		if r, err = s.discoverAtFirstUse(ctx, r); err != nil {
			return Selection{}, err
		}
	}
	selection := s.newSelection(r)
	selection.Tools, err = chooser{endpoint: r, reader: s.DB.Read(ctx), overlay: overlay[r.ID]}.choose(choice)
	if !r.Discovered && len(selection.Tools) == 0 {
		err = fault.Invalid("endpoint", "the tools of %q are not known yet, and a recorded run contacts no server; refresh the endpoint first", r.Name)
	}
	return selection, err
}

// lookUpForProject gives the same fault for an endpoint that the project may not use as for
// one that does not exist.
func (s *Service) lookUpForProject(ctx context.Context, scope auth.Scope, ref string) (record.Record, error) {
	r, err := s.Records.LookUp(ctx, scope.OrgID, ref)
	isForOthers := err == nil && !r.Allows(scope.ProjectID)
	if isForOthers || fault.Is(err, fault.KindNotFound) {
		return record.Record{}, fault.Invalid("endpoint", "there is no endpoint %q that this project may use", ref)
	}
	return r, err
}

func (s *Service) newSelection(r record.Record) Selection {
	return Selection{Target: r.Target(r.ID), Approval: r.Approval, TimeoutMS: r.CallTimeoutMS(s.Limits)}
}

// discoverAtFirstUse is for an endpoint that was not reached when it was defined. Runs that
// start together share one discovery. It returns the record as that has left it.
func (s *Service) discoverAtFirstUse(ctx context.Context, r record.Record) (record.Record, error) {
	if r.Auth.PerPerson && r.Kind == endpoint.MCP {
		return r, fault.Invalid("endpoint", "the tools of %q are not known yet; an admin has to connect their own account to it, or refresh it", r.Name)
	}
	_, err := s.discoveries.Do(ctx, r.ID, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, s.Rediscover(ctx, auth.Scope{OrgID: r.OrgID}, r.ID)
	})
	if problem, ok := errors.AsType[*fault.Error](err); ok {
		return r, fault.Invalid("endpoint", "the tools of %q could not be discovered: %v", r.Name, problem)
	}
	if err != nil {
		return r, err
	}
	return s.Records.Find(s.DB.Read(ctx), r.OrgID, r.ID)
}

// filterWarnings returns those of the last discovery, each with the endpoint's name.
func filterWarnings(reader db.Reader, r record.Record) ([]string, error) {
	if len(r.IncludeTools)+len(r.ExcludeTools) == 0 {
		return nil, nil // which spares most runs the reading of a report
	}
	report, err := r.ReadReport(reader)
	warnings := endpoint.FilterWarnings(report.Warnings)
	for i := range warnings {
		warnings[i] = r.Name + ": " + warnings[i]
	}
	return warnings, err
}
