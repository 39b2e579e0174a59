package eval

import (
	"slices"

	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// A Substitution is a tool that was called in place of another. Its JSON form is stored.
type Substitution struct {
	Expected string `json:"expected" doc:"Empty if no call was expected in its place."`
	Called   string `json:"called"   doc:"Empty if no call was made in its place."`
}

// substitutions returns how the tools that a run has called differ from those that are expected,
// whatever their arguments. Each comes once. Those that are left over on both sides are paired in order.
func (m *matcher) substitutions(r run.Run) (found []Substitution) {
	var missing, extra []string
	for _, c := range m.matchedCalls(r) {
		extra = append(extra, c.Tool)
	}
	for _, expected := range m.Calls {
		if i := slices.Index(extra, expected.Tool); i >= 0 {
			extra = slices.Delete(extra, i, i+1)
		} else {
			missing = append(missing, expected.Tool)
		}
	}
	add := func(s Substitution) {
		if s.Called = shortened(s.Called); len(found) < maxDivergences && !slices.Contains(found, s) {
			found = append(found, s)
		}
	}

	paired := min(len(missing), len(extra))
	for i := range paired {
		add(Substitution{Expected: missing[i], Called: extra[i]})
	}
	if hasWholeAnswer(r) { // or else it might have gone on to call them
		for _, tool := range missing[paired:] {
			add(Substitution{Expected: tool})
		}
	}
	for _, tool := range extra[paired:] {
		if m.allowsNoOther() || slices.Contains(m.NotCalled, tool) {
			add(Substitution{Called: tool})
		}
	}
	return found
}

// allowsNoOther reports whether any call but the expected ones fails a try.
func (e Expectations) allowsNoOther() bool {
	isZero := func(n *int) bool { return n != nil && *n == 0 }
	return e.Only || isZero(e.Rounds) || isZero(e.MaxRounds)
}
