package prompt

import (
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
