package eval

import (
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A driver takes one try one step further. A try goes like this, and waits for one run at a time:
//
//  1. It begins with its run, or with a simulated user who writes the first message.
//  2. While the run waits for a simulated call, a simulator gives the result.
//  3. After each answer the run gets the next follow-up, or the simulated user's next message.
//  4. The run is scored, by one judge after another, and held to its case (verdict.go).
//
// All but save is done outside any write: it changes only the driver's copy of the try, and
// leaves what else is to be stored in effects.
type driver struct {
	*Service
	try
	b    *batch.Batch
	plan *plan
	c    plannedCase

	read    try     // as it is stored
	run     run.Run // as of progress.Seq, once the driver has looked
	effects []func(*db.Tx) error
}

func (o checkOwner) newDriver(ctx context.Context, t try) (*driver, error) {
	p, c, err := o.service.loadCase(ctx, o.b.ID, t.position)
	if err != nil {
		return nil, err
	}
	return &driver{Service: o.service, try: t, b: o.b, plan: p, c: c, read: t}, nil
}

// then adds to what is done in the write that stores the try.
func (d *driver) then(effect func(*db.Tx) error) { d.effects = append(d.effects, effect) }

// save stores the try first, as that decides whether a run that goes on is awaited.
func (d *driver) save(tx *db.Tx) error {
	if err := d.try.save(tx, d.b, d.read); err != nil {
		return err
	}
	for _, effect := range d.effects {
		if err := effect(tx); err != nil {
			return err
		}
	}
	return nil
}

// saveIfRunIsUnchanged is save for a write that is not about the try's own run, which a person
// may have answered or continued since the driver looked.
func (d *driver) saveIfRunIsUnchanged(tx *db.Tx) error {
	if d.run.ID == "" {
		return d.save(tx)
	}
	now, err := engine.ResultOf(tx.Reader, d.b.Scope, d.run.ID)
	if fault.Is(err, fault.KindNotFound) || now.Seq > d.progress.Seq {
		return batch.ErrStale
	}
	if err != nil {
		return err
	}
	return d.save(tx)
}

// look takes in the try's run. What has been said of an earlier state of it no longer holds.
func (d *driver) look(r run.Run, seq int64) (hasChanged bool) {
	hasChanged = seq != d.progress.Seq
	if hasChanged {
		d.verdict.Scores = nil
	}
	d.run, d.progress.Seq = r, seq
	return hasChanged
}

// load reads the try's run and looks at it. d.run stays empty if retention has removed that.
func (d *driver) load(ctx context.Context) (hasChanged bool, err error) {
	r, seq, err := engine.Snapshot(d.DB.Read(ctx), d.b.Scope, d.runID)
	if fault.Is(err, fault.KindNotFound) {
		return true, nil
	}
	if err != nil {
		return false, err
	}
	return d.look(r, seq), nil
}

var errCannotResume = fault.Conflict(
	"the try's run cannot be taken up again, and a new one could repeat its writes; start a new check")

// begin returns the step that sets a pending try to work, for the first time or for a retry. A
// retry keeps a run that had completed, so that only what has failed is done again. If calls may
// have been sent, it resumes a failed run too, so that no write is sent twice.
func (d *driver) begin(ctx context.Context) (step batch.Step, err error) {
	d.status = batch.ItemInProgress
	d.verdict = Try{Scores: d.verdict.Scores, SideRuns: d.verdict.SideRuns}
	if d.plan.endsChunk(d.tryKey) {
		d.then(func(tx *db.Tx) error { return d.plan.listTries(tx, d.b, d.position) })
	}
	var hasChanged bool
	if d.runID != "" {
		if hasChanged, err = d.load(ctx); err != nil {
			return step, err
		}
	}

	step = batch.Step{Item: d.item(), Save: d.saveIfRunIsUnchanged}
	switch {
	case d.run.Status == run.Completed && !hasChanged:
		err = d.advance(ctx)
	case d.runID == "" || !d.plan.sendsCalls(d.c):
		step.Start, err = d.startAfresh(ctx)
	case d.run.Status == run.Failed && d.run.Model == d.plan.Variants[d.variant].Prompt.Document.Model:
		step.Resume = []batch.Continuation{{RunID: d.runID}}
	default:
		// It keeps its run as it last saw it, so that a later retry is refused too.
		d.run, d.progress.Seq = run.Run{}, d.read.progress.Seq
		err = errCannotResume
	}
	return step, d.endIfRefused("", err)
}

// startAfresh forgets any earlier run of the try, and returns the one that it begins with.
func (d *driver) startAfresh(ctx context.Context) ([]engine.Prepared, error) {
	d.runID, d.run, d.progress, d.verdict = "", run.Run{}, progress{}, Try{}
	if d.c.userOpens(d.plan.Variants[d.variant]) {
		return nil, d.askUser(ctx)
	}
	prepared, err := d.prepareOwnRun(ctx)
	if err != nil {
		return nil, err
	}
	return []engine.Prepared{prepared}, nil
}

func (d *driver) prepareOwnRun(ctx context.Context, opening ...prompt.Message) (engine.Prepared, error) {
	params, err := d.paramsOf(ctx, d.b, d.plan, d.variant, d.c, opening...)
	if err != nil {
		return engine.Prepared{}, err
	}
	prepared, err := d.prepareRun(ctx, d.b, d.plan, params)
	if err == nil {
		d.runID = prepared.ID()
	}
	return prepared, err
}

// advance decides what follows from the state of the try's run.
func (d *driver) advance(ctx context.Context) error {
	switch {
	case d.run.Status.Active(): // its stop is to come
		return nil
	case d.run.Status == run.Waiting:
		return d.answerCalls(ctx)
	case !hasWholeAnswer(d.run) || d.run.StopReason == loop.StopToolCalls:
	case d.followUpsSent() < len(d.c.FollowUps):
		d.sendFollowUp(d.followUpsSent() + 1)
		return nil
	case d.c.User != nil && !d.progress.UserDone && d.progress.UserTurns < d.c.User.maxTurns():
		return d.askUser(ctx)
	}
	return d.conclude(ctx)
}

func (d *driver) followUpsSent() int {
	fromStart := userMessages(d.plan.Variants[d.variant].Prompt.Document.Messages) + userMessages(d.c.Messages)
	return userMessages(d.run.Messages) - fromStart - d.progress.UserTurns
}

func userMessages(messages []prompt.Message) (n int) {
	for _, m := range messages {
		if m.Role == llm.RoleUser {
			n++
		}
	}
	return n
}

// sendFollowUp sends the case's n-th follow-up. One that cannot be sent fails the try, as a
// retry would not change that.
func (d *driver) sendFollowUp(n int) {
	message, err := prompt.Message{Role: llm.RoleUser, Content: d.c.FollowUps[n-1]}.ForModel()
	if err != nil {
		d.end(TryFailed, []Divergence{{Field: "follow_ups", Message: err.Error()}})
		return
	}
	d.send(message, d.c.filesWith(n))
}

// send has the run go on with a user's message, once it has a slot.
func (d *driver) send(message llm.Message, files []tool.File) {
	d.then(func(tx *db.Tx) error {
		return d.Runs.SendFollowUp(tx, d.b.Scope, d.runID, message, files, d.b.HoldsWrites())
	})
}

// answerCalls is for a run that waits. Nobody is going to answer a call that is not simulated.
func (d *driver) answerCalls(ctx context.Context) error {
	open := slices.DeleteFunc(slices.Clone(d.run.ToolCalls), func(c run.Call) bool { return !c.Status.Open() })
	if i := slices.IndexFunc(open, hasFaultyMock); i >= 0 {
		d.end(TryError, []Divergence{{Field: open[i].Mock + ".when", Round: open[i].Round, CallID: open[i].ID, Message: open[i].Error, Got: string(open[i].Arguments)}})
		return nil
	}
	if len(open) == 0 || slices.ContainsFunc(open, func(c run.Call) bool { return !c.Simulated }) {
		return d.conclude(ctx)
	}
	return d.askSimulator(ctx, open[0])
}

// hasFaultyMock reports whether a call waits because a mock's condition could not be decided.
func hasFaultyMock(c run.Call) bool {
	return c.Mock != "" && c.Status == loop.NeedsResponse && c.Error != ""
}
