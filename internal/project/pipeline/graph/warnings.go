package graph

import (
	"fmt"
	"strings"
)

// Warnings names the inputs that have no effect: no prompt reads them, no gate
// mentions them, and no person is shown them.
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
		if !read[in.Name] && !strings.Contains(allConditions, in.Name) {
			warnings = append(warnings, fmt.Sprintf("nothing in the pipeline reads the input %q", in.Name))
		}
	}
	return warnings
}
