package compare

import (
	"testing"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

func stepWith(status run.Status, call loop.Call) step {
	s := step{state: new(journal.State), turn: &loop.Turn{Calls: []loop.Call{call}}}
	s.state.Status = status
	s.turn.Message.ToolCalls = []llm.ToolCall{{Name: "refund", Arguments: "{}"}}
	return s
}

func TestCallsWithoutAResultDoNotDiffer(t *testing.T) {
	waiting := stepWith(run.Waiting, loop.Call{Status: loop.NeedsResponse})
	anyText := func(_, _ loop.Call) bool { return true }
	for name, tt := range map[string]struct {
		other step
		want  Kind
	}{
		"handed over":           {stepWith(run.Completed, loop.Call{Status: loop.HandedOver}), ""},
		"cancelled":             {stepWith(run.Cancelled, loop.Call{Status: loop.Denied}), ""},
		"answered":              {stepWith(run.Cancelled, loop.Call{Status: loop.OK}), InResult},
		"denied in a recording": {stepWith(run.Cancelled, loop.Call{Status: loop.Denied, Recorded: true}), InResult},
		"denied by a limit":     {stepWith(run.Completed, loop.Call{Status: loop.Denied}), InResult},
	} {
		if got, _ := differ(waiting, tt.other, anyText); got != tt.want {
			t.Errorf("a waiting call and one that was %s differ in %q, want %q", name, got, tt.want)
		}
	}
}
