package eval

import (
	"slices"

	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/scoring"
)

// A Substitution is a tool that was called in place of another. Its JSON form is stored.
type Substitution struct {
	Expected string `json:"expected" doc:"Empty if no call was expected in its place."`
	Called   string `json:"called"   doc:"Empty if no call was made in its place."`
}

// substitutions returns how the tools that a run has called differ from those that are expected,
// whatever their arguments. Each comes once. Those that are left over on both sides are paired in order.
func (m *matcher) substitutions(r run.Run) (found []Substitution) {
	missing, extra := m.leftOver(r)
	if !m.allowsNoOther() {
		extra = m.suspects(r, extra, len(missing))
	}
	add := func(s Substitution) {
		if s.Called = shortened(s.Called); len(found) < maxDivergences && !slices.Contains(found, s) {
			found = append(found, s)
		}
	}

	paired := min(len(missing), len(extra))
	for i := range paired {
		add(Substitution{Expected: missing[i], Called: extra[i].Tool})
	}
	if hasWholeAnswer(r) { // or else it might have gone on to call them
		for _, tool := range missing[paired:] {
			add(Substitution{Expected: tool})
		}
	}
	for _, c := range extra[paired:] {
		if m.allowsNoOther() || slices.Contains(m.NotCalled, c.Tool) {
			add(Substitution{Called: c.Tool})
		}
	}
	return found
}

// leftOver returns the expected tools that a run has not called, and its calls of other tools.
func (m *matcher) leftOver(r run.Run) (missing []string, extra []scoring.Call) {
	extra = m.matchedCalls(r)
	for _, expected := range m.Calls {
		if i := slices.IndexFunc(extra, func(c scoring.Call) bool { return c.Tool == expected.Tool }); i >= 0 {
			extra = slices.Delete(extra, i, i+1)
		} else {
			missing = append(missing, expected.Tool)
		}
	}
	return missing, extra
}

// suspects is for a case that allows further calls, most of which are steps that a passing try takes
// too. It returns the extra calls that are forbidden or unanswered. If the run has answered with more
// calls missing than that, its last steps make up the number.
func (m *matcher) suspects(r run.Run, extra []scoring.Call, missing int) (suspects []scoring.Call) {
	var steps []scoring.Call
	for _, c := range extra {
		if isUnanswered := c.Status.Open() && c.Mock == ""; isUnanswered || slices.Contains(m.NotCalled, c.Tool) {
			suspects = append(suspects, c)
		} else {
			steps = append(steps, c)
		}
	}
	if !hasWholeAnswer(r) {
		return suspects
	}
	lacking := max(0, missing-len(suspects))
	return append(suspects, steps[max(0, len(steps)-lacking):]...)
}

// allowsNoOther reports whether any call but the expected ones fails a try.
func (e Expectations) allowsNoOther() bool {
	isZero := func(n *int) bool { return n != nil && *n == 0 }
	return e.Only || isZero(e.Rounds) || isZero(e.MaxRounds)
}
