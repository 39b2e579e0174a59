package pipeline

import (
	"maps"
	"math"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
)

// An outlook has the LLM fields for which an open task has runs to come, and for each
// whether that is certain: a gate may lead past it. Reworks are not foreseen.
type outlook map[string]bool

// outlook follows the task's graph from where it stands.
func (t *task) outlook() outlook {
	if t.status != Pending && t.status != InProgress {
		return nil
	}
	ahead := outlook{}
	if t.Redo != nil {
		if ahead[t.Redo.Field] = true; !t.Redo.Status.unfinished() {
			return ahead
		}
	}
	here := &t.version.Nodes[0]
	if t.status == InProgress {
		here = t.version.Node(t.node)
	}
	certain := map[*graph.Node]bool{}
	for node := here; node != nil && node.Kind != graph.Gate; node = t.version.Node(node.Following()) {
		certain[node] = true
	}
	for slot := range t.version.Slots(nil) {
		isAhead := slot.Node == here && !t.has(slot) || t.version.Precedes(here.ID, slot.Node.ID)
		if slot.Source == graph.FromLLM && isAhead && !slices.Contains(t.Kept, slot.Name) {
			ahead[slot.Name] = ahead[slot.Name] || certain[slot.Node]
		}
	}
	return ahead
}

// A fieldTally is what a batch knows of one LLM field's cost. Its JSON form is stored.
type fieldTally struct {
	Answered Spend `json:"answered,omitzero"` // by the runs that gave it a value

	Certain  int `json:"certain,omitzero"`  // open tasks that have its run to come
	Possible int `json:"possible,omitzero"` // those for which a gate has yet to decide
	Reached  int `json:"reached,omitzero"`  // tasks that gates have led to it
	Bypassed int `json:"bypassed,omitzero"` // and past it
}

// expectedRuns takes gates to go on deciding as they have.
func (f *fieldTally) expectedRuns() float64 {
	share := 1.0
	if f.Reached > 0 {
		share = float64(f.Reached) / float64(f.Reached+f.Bypassed)
	}
	return float64(f.Certain) + share*float64(f.Possible)
}

// fieldTallies are a batch's, by field.
type fieldTallies map[string]*fieldTally

func (f *fieldTallies) of(field string) *fieldTally {
	if (*f)[field] == nil {
		put((*map[string]*fieldTally)(f), field, &fieldTally{})
	}
	return (*f)[field]
}

// expect adds n tasks that have an outlook, or takes them away if n is negative.
func (f *fieldTallies) expect(ahead outlook, n int) {
	for field, certain := range ahead {
		if certain {
			f.of(field).Certain += n
		} else {
			f.of(field).Possible += n
		}
	}
}

// follow takes in a task's step, from the outlook that it was loaded with.
func (f *fieldTallies) follow(t *task) {
	now := t.outlook()
	f.expect(t.foreseen, -1)
	f.expect(now, 1)
	if t.status != InProgress && t.status != Finished {
		return
	}
	for field, wasCertain := range t.foreseen {
		switch isCertain, isAhead := now[field]; {
		case wasCertain:
		case isCertain:
			f.of(field).Reached++
		case !isAhead:
			f.of(field).Bypassed++
		}
	}
}

// rest prices the runs to come at the average of their fields' runs so far. Its Runs
// are those that the averages are from. It leaves out the unpriced fields, which have had none.
func (f fieldTallies) rest() (rest Spend, unpriced []string) {
	var tokens float64
	for _, field := range slices.Sorted(maps.Keys(f)) {
		seen, runs := f[field].Answered, f[field].expectedRuns()
		rest.Runs += seen.Runs
		switch {
		case runs <= 0:
		case seen.Runs == 0:
			unpriced = append(unpriced, field)
		default:
			share := runs / float64(seen.Runs)
			rest.add(Spend{USD: seen.USD * share, Unpriced: seen.Unpriced, Unmetered: seen.Unmetered})
			tokens += float64(seen.Tokens) * share
		}
	}
	rest.Tokens = int64(math.Round(tokens))
	return rest, unpriced
}
