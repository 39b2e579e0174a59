package eval

import (
	"context"
	"errors"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A checkOwner is the batch.Owner of one check. It prepares the run of each try, sends
// the run its case's follow-ups, and judges it.
type checkOwner struct {
	service *Service
	b       *batch.Batch
}

func (s *Service) owner(scope auth.Scope, checkID string) batch.Owner {
	return checkOwner{s, new(checkKind.Batch(scope, checkID))}
}

// Batch implements batch.Owner.
func (o checkOwner) Batch() *batch.Batch { return o.b }

// Maintain implements batch.Owner.
func (o checkOwner) Maintain(ctx context.Context) (changed bool, err error) {
	if !o.b.Cancelled || o.b.Counts.Open() == 0 {
		return false, nil
	}
	return false, o.service.Engine.Update(ctx, o.b, func(tx *db.Tx) error { return o.service.cancelTries(tx, o.b) })
}

// Next implements batch.Owner.
func (o checkOwner) Next(ctx context.Context, room int) (steps []batch.Step, err error) {
	if o.b.Counts.Pending == 0 {
		return nil, nil
	}
	tries, err := pendingTries(o.service.DB.Read(ctx), o.b.ID, min(room, batch.ItemsPerWrite))
	if err != nil {
		return nil, err
	}
	p, err := o.service.compiledPlan(ctx, o.b.Scope, o.b.ID)
	if err != nil {
		return nil, err
	}
	for _, t := range tries {
		if !o.b.Admits(t.position) {
			break
		}
		step, err := o.step(ctx, p, t)
		if isRefusal(err) {
			step = o.refusedStep(p, t, err)
		} else if err != nil {
			return nil, err
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// isRefusal reports whether an error says that a run cannot start, as when its provider
// has been deleted. An outage of the database says nothing of the run.
func isRefusal(err error) bool {
	_, isFault := errors.AsType[*fault.Error](err)
	return isFault && !db.Unavailable(err)
}

// step begins a try with a new run. A retry with live tools resumes the failed run
// instead, so that none of its writes is sent twice. A fault means that neither can be done.
func (o checkOwner) step(ctx context.Context, p *compiledPlan, t try) (batch.Step, error) {
	if t.runID != "" && p.Tools == run.Live {
		return o.resumeStep(ctx, p, t)
	}
	c := p.caseAt(t.position)
	prepared, err := o.service.prepareRun(ctx, o.b, p.plan, c)
	if err != nil {
		return batch.Step{}, err
	}
	save := func(tx *db.Tx) error { return t.begin(tx, o.b, c.Name, prepared.ID()) }
	return batch.Step{Item: t.item(), Save: save, Start: []engine.Prepared{prepared}}, nil
}

var errCannotResume = fault.Conflict(
	"the failed run has been removed or carried on since, and a new one could repeat its writes; start a new check")

// resumeStep has the failed run of a try go on, unless a person has done so meanwhile.
func (o checkOwner) resumeStep(ctx context.Context, p *compiledPlan, t try) (batch.Step, error) {
	failed, seq, err := engine.Snapshot(o.service.DB.Read(ctx), o.b.Scope, t.runID)
	if fault.Is(err, fault.KindNotFound) {
		return batch.Step{}, errCannotResume
	}
	if err != nil {
		return batch.Step{}, err
	}
	if failed.Status != run.Failed || failed.Model != p.Prompt.Document.Model {
		return batch.Step{}, errCannotResume
	}
	save := func(tx *db.Tx) error {
		now, err := engine.ResultOf(tx.Reader, o.b.Scope, t.runID)
		if fault.Is(err, fault.KindNotFound) || now.Seq > seq {
			return batch.ErrStale
		}
		if err != nil {
			return err
		}
		return t.begin(tx, o.b, p.caseAt(t.position).Name, t.runID)
	}
	return batch.Step{Item: t.item(), Save: save, Resume: []batch.Continuation{{RunID: t.runID}}}, nil
}

// refusedStep fails a try whose run cannot start. Its row keeps any earlier run, so that
// a later retry with live tools still knows of that.
func (o checkOwner) refusedStep(p *compiledPlan, t try, refusal error) batch.Step {
	save := func(tx *db.Tx) error {
		if err := t.begin(tx, o.b, p.caseAt(t.position).Name, t.runID); err != nil {
			return err
		}
		return t.end(tx, o.b, batch.ItemFailed, Try{Number: t.number, Divergences: []Divergence{{Message: refusal.Error()}}})
	}
	return batch.Step{Item: t.item(), Save: save}
}

// A recorder stores what has become of a try, in the write that records its run's stop.
type recorder = func(*db.Tx, batch.Report) error

// Stopped implements batch.Owner. It reads and judges the run outside the write, and
// has the engine start over if the run or its try has changed by then.
func (o checkOwner) Stopped(ctx context.Context, stopped batch.Run) (recorder, error) {
	t, err := tryOf(stopped)
	if err != nil {
		return nil, err
	}
	awaited, err := t.awaitsRun(o.service.DB.Read(ctx), o.b.ID)
	if err != nil {
		return nil, err
	}
	if !awaited {
		return o.ignore(t), nil
	}
	p, err := o.service.compiledPlan(ctx, o.b.Scope, o.b.ID)
	if err != nil {
		return nil, err
	}
	r, seq, err := stopped.Snapshot(o.service.DB.Read(ctx), o.b.Scope)
	if err != nil {
		return nil, err
	}
	var record recorder
	if n, ok := p.nextFollowUp(t.position, r); ok {
		record = o.followUp(t, r, p.caseAt(t.position), n)
	} else {
		record = o.conclude(t, r, p.judges[t.position-1].divergences(p.caseAt(t.position), r))
	}
	return func(tx *db.Tx, report batch.Report) error {
		switch {
		case o.b.Cancelled: // Maintain ends the try, if it has not yet
			return nil
		case report.Result.Seq > seq:
			return batch.ErrStale
		default:
			return record(tx, report)
		}
	}, nil
}

// ignore is for a run that its try does not wait for, unless a retry has just resumed it.
func (o checkOwner) ignore(t try) recorder {
	return func(tx *db.Tx, _ batch.Report) error {
		awaited, err := t.awaitsRun(tx.Reader, o.b.ID)
		if awaited {
			return batch.ErrStale
		}
		return err
	}
}

// followUp sends a run its case's n-th follow-up, after which the run waits for a slot like
// any other. A message that cannot be sent fails the try, and a retry would not change that.
func (o checkOwner) followUp(t try, r run.Run, c Case, n int) recorder {
	message, err := prompt.Message{Role: llm.RoleUser, Content: c.FollowUps[n-1]}.ForModel()
	if err != nil {
		return o.conclude(t, r, []Divergence{{Field: "follow_ups", Message: err.Error()}})
	}
	return func(tx *db.Tx, _ batch.Report) error {
		return o.service.Runs.SendFollowUp(tx, o.b.Scope, t.runID, message, c.filesWith(n))
	}
}

// conclude ends a try with its verdict, which is a pass if its run has no divergences.
func (o checkOwner) conclude(t try, r run.Run, divergences []Divergence) recorder {
	verdict := Try{
		Number: t.number, RunID: r.ID, Passed: len(divergences) == 0, Divergences: divergences,
		CostUSD: r.CostUSD, LatencyMS: r.UpdatedAt.Sub(r.CreatedAt).Milliseconds(),
	}
	status := statusAfter(verdict, r.Status == run.Failed)

	return func(tx *db.Tx, report batch.Report) error {
		if status == batch.ItemFinished {
			o.b.Stages.Of(tryStage).Answered.Add(report.Total)
		}
		if err := t.end(tx, o.b, status, verdict); err != nil {
			return err
		}
		if r.Status == run.Waiting { // and nobody is going to answer it
			return o.service.Engine.Abandon(tx, o.b, r.ID)
		}
		return nil
	}
}

// Charged implements batch.Owner. A late price goes into the estimate if the run is
// in its sample. A verdict stays as it was given.
func (o checkOwner) Charged(tx *db.Tx, report batch.Report) error {
	if !report.Late {
		return nil
	}
	t, err := tryOf(report.Run)
	if err != nil {
		return err
	}
	isSampled, err := t.hasStatus(tx.Reader, o.b.ID, batch.ItemFinished)
	if isSampled {
		o.b.Stages.Of(tryStage).Answered.USD += report.Added.USD
	}
	return err
}

// Awaits implements batch.Owner.
func (o checkOwner) Awaits(reader db.Reader, r batch.Run, _ run.Status) (bool, error) {
	t, err := tryOf(r)
	if err != nil {
		return false, err
	}
	return t.awaitsRun(reader, o.b.ID)
}
