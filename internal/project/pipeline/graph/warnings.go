package graph

import (
	"fmt"
	"slices"
	"strings"
)

// Warnings names the inputs that have no effect: no prompt reads them, no gate
// mentions them, and no person is shown them.
func (g *Graph) Warnings() (warnings []string) {
	read := map[string]bool{}
	var conditions []string
	for _, node := range g.Nodes {
		if node.Kind == Review || slices.ContainsFunc(node.Fields, func(f Field) bool { return f.Source == FromPerson }) {
			return nil
		}
		for _, branch := range node.Branches {
			conditions = append(conditions, branch.When)
		}
	}
	for slot := range g.Slots(nil) {
		for _, name := range slot.Reads {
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
