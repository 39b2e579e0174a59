package pipeline

import (
	"slices"

	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
)

// forecast returns the LLM fields for which the task has runs to come, by following its
// graph from where it stands. One beyond a gate is not certain. Reworks are not foreseen.
func (t *task) forecast() batch.Forecast {
	if t.status != Pending && t.status != InProgress {
		return nil
	}
	forecast := batch.Forecast{}
	if t.Redo != nil {
		forecast[t.Redo.Field] = true
		if !t.Redo.Status.unfinished() {
			return forecast
		}
	}
	here := &t.version.Nodes[0]
	if t.status == InProgress {
		here = t.version.Node(t.node)
	}
	certain := map[*graph.Node]bool{}
	for node := here; node != nil && node.Kind != graph.Gate; node = t.version.Node(node.NextID()) {
		certain[node] = true
	}
	for slot := range t.version.AllFields() {
		isLackingHere := slot.Node == here && !t.has(slot)
		isAhead := isLackingHere || t.version.Precedes(here.ID, slot.Node.ID)
		if slot.Source == graph.FromLLM && isAhead && !slices.Contains(t.Kept, slot.Name) {
			forecast[slot.Name] = forecast[slot.Name] || certain[slot.Node]
		}
	}
	return forecast
}
