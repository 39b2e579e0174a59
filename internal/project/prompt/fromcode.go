package prompt

import (
	"cmp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
)

// planCallsFromCode has run_code's description tell the model of the tools that its programs
// may call. It refuses a from_code that no program could use.
func (p *planner) planCallsFromCode(plan Plan) error {
	first := slices.IndexFunc(plan.Bindings, func(b plannedBinding) bool { return b.FromCode })
	if first < 0 {
		return nil
	}
	var runCode *plannedTool
	var names, endpoints []string
	var mustBeFound bool
	for _, binding := range plan.Bindings {
		for i := range binding.Tools {
			switch t := &binding.Tools[i]; {
			case t.isRunCode():
				runCode = t
			case binding.FromCode:
				names = append(names, t.Name)
				endpoints = append(endpoints, t.Endpoint.Name)
				mustBeFound = mustBeFound || binding.Search
			}
		}
	}
	if runCode == nil && !p.lacksSandbox {
		// The plan's first binding is not one of the document's.
		return fault.At("bindings", first-1, fault.Invalid("from_code", "needs the tool %s; bind the endpoint Platform Tools too", runcode.Name))
	}
	if runCode != nil && len(names) > 0 {
		runCode.Description += " " + runcode.DescribeCalls(names, slices.Compact(endpoints), mustBeFound)
	}
	return nil
}

func (t *plannedTool) isRunCode() bool {
	return t.Endpoint.Kind == endpoint.Platform && cmp.Or(t.OwnName, t.Name) == runcode.Name
}

// calledFromCode yields the tools that a program may call.
func (p Plan) calledFromCode(yield func(*plannedTool) bool) {
	for _, binding := range p.Bindings {
		for i := range binding.Tools {
			if binding.FromCode && !yield(&binding.Tools[i]) {
				return
			}
		}
	}
}

// writesFromCode reports whether a tool is run_code, which counts as a read, and its programs may write.
func (p Plan) writesFromCode(called *plannedTool) bool {
	if !called.isRunCode() {
		return false
	}
	for t := range p.calledFromCode {
		if !t.ReadOnly {
			return true
		}
	}
	return false
}

// EndpointsReachedBy returns the ids of the endpoints at which the arguments of a call of that
// tool decide what is done: its own, and for run_code those that its program may call.
func (p Plan) EndpointsReachedBy(name string) []string {
	called := p.find(name)
	ids := []string{called.Endpoint.ID}
	for t := range p.calledFromCode {
		if called.isRunCode() && !slices.Contains(ids, t.Endpoint.ID) {
			ids = append(ids, t.Endpoint.ID)
		}
	}
	return ids
}
