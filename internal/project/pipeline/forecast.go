package pipeline

import (
	"slices"

	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
)

// forecast returns the LLM fields for which the task has runs to come, by following its
// graph from where it stands. A field is true if its run is certain, and false if it lies
// beyond a gate. Reworks are not foreseen. The batch makes its estimate from these.
func (t *task) forecast() batch.Forecast {
	if t.status != Pending && t.status != InProgress {
		return nil
	}
	forecast := batch.Forecast{}
	if t.Regenerating != nil {
		forecast[t.Regenerating.Field] = true
		if !t.Regenerating.Status.isUnfinished() {
			return forecast
		}
	}

	here := &t.version.Nodes[0]
	if t.status == InProgress {
		here = t.currentNode()
	}
	certain := map[*graph.Node]bool{}
	for node := here; node != nil && node.Kind != graph.Gate; node = t.version.Node(node.NextID()) {
		certain[node] = true
	}
	for field := range t.version.AllFields() {
		if field.Source != graph.FromLLM || slices.Contains(t.KeptCorrections, field.Name) {
			continue
		}
		isLackingHere := field.Node == here && !t.hasCurrentValue(field)
		if isLackingHere || t.version.Precedes(here.ID, field.Node.ID) {
			forecast[field.Name] = forecast[field.Name] || certain[field.Node]
		}
	}
	return forecast
}
