package loop_test

import (
	"context"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

func TestRecordedCallsShareTheirTurnsCommit(t *testing.T) {
	bubble(t, "with no admission, approval or backend", func(t *testing.T) {
		w := newTool("w", guarded, nil)
		r := newRig(t, tools(w), asks("w", "w", "w"))
		r.AdmitCall = func(context.Context, *tool.Tool) (func(), error) { return nil, errKilled }
		r.Recording = &loop.Recording{Calls: []loop.RecordedCall{
			{Name: "w", Arguments: "{ }", Status: loop.OK, Images: []tool.Image{{MediaType: "image/png", Data: []byte("png")}}},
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
