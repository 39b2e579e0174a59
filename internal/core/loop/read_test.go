package loop_test

import (
	"context"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

func longResult(context.Context, tool.Call, int) (tool.Result, error) {
	return tool.Result{Text: strings.Repeat("x", 2000) + "end"}, nil
}

// A countingJournal counts the blobs that are read.
type countingJournal struct {
	*journal
	reads int
}

func (j *countingJournal) ReadBlob(ctx context.Context, blob tool.Blob) ([]byte, error) {
	j.reads++
	return j.journal.ReadBlob(ctx, blob)
}

func TestTheReadsOfARoundLoadAResultOnce(t *testing.T) {
	r := newRig(t, tools(newTool("get", read, longResult)), asks("get"), asks(
		`read_result {"result": "r1", "offset": 2000}`, `read_result {"result": "r9"}`, `read_result {"result": "r1", "pattern": "end$"}`))
	counting := &countingJournal{journal: r.journal}
	r.Journal = counting
	r.runUntil(loop.StopAnswer)
	r.wantStatuses(loop.OK, loop.OK, loop.Failed, loop.OK)
	if calls := r.calls(); counting.reads != 1 || calls[1].Result != "end" || !strings.HasPrefix(calls[3].Result, "[offset 1800]") {
		t.Errorf("%d reads gave %q and %q", counting.reads, calls[1].Result, calls[3].Result)
	}
}

func TestTheNoteThatIsShownIsTheModels(t *testing.T) {
	r := newRig(t, tools(newTool("read_result", read, longResult)), asks("read_result"))
	r.runUntil(loop.StopAnswer)
	c := r.journal.replay()
	c.Reader = loop.ReadResult.Name(func(name string) bool { return r.Tool(name) != nil })
	call := &c.Exchanges[0].Turns[0].Calls[0]
	call.Handle = 0 // as release 0.1 stored it
	if want := r.results()[0].Text(); c.ShownText(call) != want || c.Messages()[2].Text() != want {
		t.Errorf("the model got %q, and is said to have got %q", want, c.ShownText(call))
	}
}
