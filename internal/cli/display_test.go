package cli

import (
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

func TestACallThatWaitsForALoginShowsItsWholeLink(t *testing.T) {
	t.Parallel()
	var shown strings.Builder
	link := "https://toolroom.example/connect#" + strings.Repeat("a", 400)
	newDisplay(Process{Stderr: &shown}, false).show(&run.CallEvent{Call: run.Call{Name: "find", Arguments: "{}", Status: loop.NeedsLogin, LoginURL: link}})
	if want := "→ find {}\n? find needs_login\n  connect at " + link + "\n"; shown.String() != want {
		t.Errorf("shown:\n%swant:\n%s", &shown, want)
	}
}

func TestAProgramsCallsAreShownUnderIt(t *testing.T) {
	t.Parallel()
	var shown strings.Builder
	screen := newDisplay(Process{Stderr: &shown}, false)
	for _, call := range []run.Call{
		{ID: "1", Name: "run_code", Arguments: "{}", Status: loop.Running},
		{ID: "2", ParentID: "1", Name: "find", Arguments: "{}", Status: loop.OK, Result: "7"},
		{ID: "1", Name: "run_code", Status: loop.OK, Result: "8"},
	} {
		screen.show(&run.CallEvent{Call: call})
	}
	screen.show(&run.SummaryEvent{Turn: run.Turn{Summary: "It is\n8.", Window: run.Window{Summarized: []int{1, 2}}}})
	const want = "→ run_code {}\n    → find {}\n    ← find 7\n← run_code 8\nThe model summarised 2 earlier messages to make room: It is 8.\n"
	if shown.String() != want {
		t.Errorf("shown:\n%swant:\n%s", &shown, want)
	}
}
