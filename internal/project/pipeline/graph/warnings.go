package graph

import (
	"fmt"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
)

// Warnings names the inputs that have no effect: no prompt reads them, no gate
// mentions them, and no person is shown them. Only run_code can read a file.
func (g *Graph) Warnings() (warnings []string) {
	var conditions []string
	for _, node := range g.Nodes {
		if node.NeedsPerson() {
			return nil // a person is shown every input
		}
		for _, branch := range node.Branches {
			conditions = append(conditions, branch.When)
		}
	}
	read := map[string]bool{}
	for field := range g.AllFields() {
		for _, name := range field.Reads {
			read[name] = true
		}
	}
	allConditions := strings.Join(conditions, " ")
	for _, in := range g.Inputs {
		switch {
		case in.Type == rows.File && g.mayRunCode:
		case in.Type == rows.File:
			warnings = append(warnings, fmt.Sprintf("no field has run_code, so no model can read the file of the input %q; bind the endpoint %q", in.Name, endpoint.PlatformName))
		case !read[in.Name] && !strings.Contains(allConditions, in.Name):
			warnings = append(warnings, fmt.Sprintf("nothing in the pipeline reads the input %q", in.Name))
		}
	}
	return warnings
}
