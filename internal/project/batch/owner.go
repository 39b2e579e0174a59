package batch

import (
	"context"
	"errors"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// An Owner knows the items of one batch. The engine makes one for each piece of work
// and uses it from one goroutine.
//
// The engine has loaded the batch when it calls Maintain or Next. It loads it afresh at
// the start of each write and saves it at the end, so a function that is given a write
// sees the batch as it is then, and may change it. An owner keeps the batch's Counts,
// Stages and streak of failures in step with its items. An error undoes the write.
type Owner interface {
	// Batch returns the same batch on every call.
	Batch() *Batch

	// Maintain does what the batch calls for besides runs, in writes of its own. It
	// ends the items of a cancelled batch, and deletes a hidden one. The feeder calls
	// it first each time, even during a pause, so it must be cheap when there is
	// nothing to do. If it reports a change, the feeder starts over.
	Maintain(ctx context.Context) (changed bool, err error)

	// Next returns steps for the first items that are due and that the batch Admits:
	// at most ItemsPerWrite steps, with at most room runs in all. It is called outside
	// any write, as preparing a run is slow, and must store nothing. The engine may
	// drop any of the last steps.
	Next(ctx context.Context, room int) ([]Step, error)

	// Stopped is called outside any write when a run may have ended or begun to wait for a
	// person. It does whatever is slow, and returns the function that gives the item the
	// news. The engine calls that only if the run is still stopped, and once for each stop.
	Stopped(ctx context.Context, r Run) (record func(*db.Tx, Report) error, err error)

	// Charged tells of a cost that does not come with a stop: that of a turn, or one
	// that has been priced late.
	Charged(tx *db.Tx, report Report) error

	// Awaits reports whether a run's item still waits for it, as the run is about to go
	// on from a status. Only such a run is kept to the batch's pace. Any other is a
	// person's own conversation by now. A fault keeps the run from going on.
	Awaits(reader db.Reader, r Run, from run.Status) (bool, error)
}

// NewOwner returns the owner of a batch, which it need not load.
type NewOwner func(scope auth.Scope, batchID string) Owner

// ErrStale is what an owner returns from a write when something that it read
// beforehand has changed. The engine then asks it again at once.
var ErrStale = errors.New("the item has changed since it was read")

// A Step takes one item as far as its next runs. It has none if the item ends without them.
type Step struct {
	// Item is the owner's name for the item, which comes back in each Run.
	Item string
	// Save stores the item as it is once its runs are under way.
	Save func(*db.Tx) error

	Start  []engine.Prepared
	Resume []Continuation
}

// Runs returns how many runs the step sets to work.
func (s Step) Runs() int { return len(s.Start) + len(s.Resume) }

// A Continuation has a run of the batch go on: a failed one from where it failed, and
// a completed one with a message.
type Continuation struct {
	RunID   string
	Message string
}

// A Run is one of a batch's runs.
type Run struct {
	ID   string
	Item string // of the Step that started it

	stop engine.Stop // if that is why the owner is called
}

// Snapshot returns the whole run, and the seq of its last entry. That is free for a run
// that has just completed in this process. A Report with a later seq shows that the
// snapshot is out of date.
func (r Run) Snapshot(reader db.Reader, scope auth.Scope) (_ run.Run, seq int64, err error) {
	if whole, seq, ok := r.stop.Snapshot(); ok {
		return whole, seq, nil
	}
	return engine.Snapshot(reader, scope, r.ID)
}

// A Report tells an owner how one of its runs stands. The batch has been charged already.
type Report struct {
	Run
	Result  engine.Result
	Effects run.Effects // known only when the run has stopped

	Added Spend // since the last report
	Total Spend
	Late  bool // Added is the price of turns whose model had none at the time
}
