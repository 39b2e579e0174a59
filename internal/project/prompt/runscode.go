package prompt

import (
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
)

// RunsCode reports whether the plan has run_code, the only tool that can read a run's files.
func (p Plan) RunsCode() bool {
	for t := range p.tools {
		if t.Endpoint.Kind == endpoint.Platform && t.ownName() == runcode.Name {
			return true
		}
	}
	return false
}

// MayRunCode is RunsCode before there is a plan. It is also true of a prompt that binds any
// endpoint by its id, which only a plan can tell from the built-in one.
func (p Pinned) MayRunCode() bool {
	for _, binding := range p.Document.Bindings {
		for _, e := range binding.Endpoints {
			if e.Endpoint == endpoint.PlatformName || strings.HasPrefix(e.Endpoint, "ep_") {
				return true
			}
		}
	}
	return false
}
