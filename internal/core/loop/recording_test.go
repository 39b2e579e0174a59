package loop_test

import (
	"context"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

func TestRecordedCallsShareTheirTurnsCommit(t *testing.T) {
	bubble(t, "with no admission, approval or backend", func(t *testing.T) {
		w := newTool("w", guarded, nil)
		r := newRig(t, tools(w), asks("w", "w", "w"))
		r.AdmitCall = func(context.Context, *tool.Tool) (func(), error) { return nil, errKilled }
		r.Recording = &loop.Recording{Calls: []loop.RecordedCall{
			{Name: "w", Arguments: "{ }", Status: loop.OK, Media: tool.Media{Images: []tool.Image{{MediaType: "image/png", Data: []byte("png")}}}},
			{Name: "w", Arguments: "{}", Status: loop.Pending}, // as a faulty file might have it
			{Name: "w", Arguments: "{}", Status: loop.OK, Result: "cut", Truncated: true},
		}}
		r.runUntil(loop.StopAnswer)
		r.wantStatuses(loop.OK, loop.Failed, loop.OK)
		if entries, sent := len(r.journal.entries), len(attempts(w)); entries != 3 || sent != 0 {
			t.Errorf("%d entries and %d calls sent, want 3 and none", entries, sent)
		}
		if parts := r.results()[0].Parts; len(parts) != 1 || string(parts[0].Data) != "png" || !r.calls()[2].Truncated {
			t.Errorf("the model got %+v of the calls %+v", parts, r.calls())
		}
	})
}

func TestOnlyACancelledDenialHasNoResult(t *testing.T) {
	const words = "the run was cancelled" // which must decide nothing
	cancelled := func(call loop.Call) loop.Call {
		call.Cancel()
		return call
	}
	for name, tt := range map[string]struct {
		call      loop.Call
		hasResult bool
	}{
		"denied by a person":       {loop.Call{Status: loop.Denied, Error: words, Answers: []loop.Answer{{Action: loop.Deny}}}, true},
		"denied in a recording":    {loop.Call{Status: loop.Denied, Error: words, Recorded: true}, true},
		"cancelled while it waits": {cancelled(loop.Call{Status: loop.NeedsApproval}), false},
		"cancelled once approved":  {cancelled(loop.Call{Status: loop.Pending, Answers: []loop.Answer{{Action: loop.Approve}}}), false},
	} {
		turn := loop.Turn{Calls: []loop.Call{tt.call}}
		turn.Message.ToolCalls = []llm.ToolCall{{Name: "w", Arguments: "{}"}}
		c := loop.Conversation{Exchanges: []loop.Exchange{{Turns: []loop.Turn{turn}}}}
		recorded := len(c.Recording().Calls) == 1
		tt.call.Reopen()
		if reopened := tt.call.Status == loop.NeedsResponse; recorded != tt.hasResult || reopened == tt.hasResult {
			t.Errorf("%s: recorded is %t and reopened is %t", name, recorded, reopened)
		}
	}
}
