package pipeline

import (
	"context"
	"errors"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A batchOwner is the batch.Owner of one upload. It tells the engine which runs the
// tasks need, and gives the tasks their answers. An item's name is its task's id.
type batchOwner struct {
	service *Service
	b       *taskBatch
}

// owner is the batch.NewOwner of uploads.
func (s *Service) owner(scope auth.Scope, batchID string) batch.Owner {
	return batchOwner{s, newBatch(scope, batchID)}
}

// Batch implements batch.Owner.
func (o batchOwner) Batch() *batch.Batch { return &o.b.Batch }

// Maintain implements batch.Owner. A batch that continues an earlier one starts no
// run until it has carried that one's tasks over.
func (o batchOwner) Maintain(ctx context.Context) (changed bool, err error) {
	b := o.b
	switch {
	case b.Hidden:
		return false, o.service.purgeBatch(ctx, b)
	case b.Cancelled && b.hasUnfinishedTasks():
		_, err := o.service.applyToAll(ctx, b.Scope, b.PipelineID, TaskFilter{Batch: b.ID}, cancelTask)
		return false, err
	case b.Lineage.isCarryingOver():
		return true, o.service.finishCarryingOver(ctx, b)
	default:
		return false, nil
	}
}

// fileBytesPerWrite keeps short the write that starts runs, in which each gets a copy of its files.
const fileBytesPerWrite = 8 << 20

// Next implements batch.Owner.
func (o batchOwner) Next(ctx context.Context, room int) (steps []batch.Step, err error) {
	due := db.Select(selectTasks+`WHERE batch_id = $1 AND due ORDER BY id LIMIT $2`, o.b.ID, min(room, tasksPerWrite))
	tasks, err := o.service.loadTasks(o.service.DB.Read(ctx), due)
	if err != nil {
		return nil, err
	}
	fileBytes := 0
	for _, t := range tasks {
		if !o.b.Admits(t.position) || fileBytes >= fileBytesPerWrite {
			break
		}
		step, err := o.step(ctx, t, room)
		if err != nil {
			return nil, err
		}
		steps = append(steps, step)
		for _, file := range t.files() {
			fileBytes += file.Blob.Size * len(step.Start)
		}
		room -= step.Runs()
		if room == 0 || t.status == Failed { // a failure may pause the batch
			break
		}
	}
	return steps, nil
}

// step takes a task as far as its next runs, of which it prepares at most room. The
// task stays due for any others that it needs. A run that is refused fails the task.
func (o batchOwner) step(ctx context.Context, t *task, room int) (batch.Step, error) {
	s := o.service
	started := map[string]string{} // the ids of new runs, by field
	step := batch.Step{Item: t.id}
	step.Save = func(tx *db.Tx) error {
		if err := s.saveTask(tx, o.b, t); err != nil {
			return err
		}
		return insertFieldRuns(tx, t, started)
	}

	t.begin()
	due := t.dueFields()
	for _, field := range due[:min(room, len(due))] {
		if a := t.Attempts[field.Name]; a != nil {
			a.Resume = false
			step.Resume = append(step.Resume, batch.Continuation{RunID: a.RunID, Message: a.Reask})
			continue
		}
		a := &attempt{Version: t.promptVersion.number, History: field.ToolHistory}
		setEntry(&t.Attempts, field.Name, a)
		params, err := s.runParams(s.DB.Read(ctx), o.b, t, field.Name)
		if err != nil {
			return step, err
		}
		prepared, err := s.prepareRun(ctx, t.runScope(o.b), t.promptVersion, field, t.readableValues(), params)
		if _, refused := errors.AsType[*fault.Error](err); refused {
			a.Error = err.Error()
			t.updateStatus()
			break
		}
		if err != nil {
			return step, err
		}
		a.RunID = prepared.ID()
		started[field.Name] = a.RunID
		step.Start = append(step.Start, prepared)
	}
	return step, nil
}

// Stopped implements batch.Owner. A task needs nothing that is too slow for a write.
func (o batchOwner) Stopped(context.Context, batch.Run) (func(*db.Tx, batch.Report) error, error) {
	return o.recordStop, nil
}

// recordStop gives a task the result of one of its runs. A run that the task has
// abandoned is only charged for.
func (o batchOwner) recordStop(tx *db.Tx, report batch.Report) error {
	b := o.b
	b.Lineage.Add(report.Effects)
	return o.charge(tx, report, func(t *task) error {
		field, awaited := t.fieldAwaiting(report.ID)
		if !awaited {
			return nil
		}
		t.recordResult(field, report.Result)
		if t.hasValueFrom(report.ID) {
			b.Stages.Of(field).Answered.Add(report.Total)
		}
		// One answer does not end a streak of failures. If it did, a first field that
		// always works would hide a second that never does.
		if t.hasSucceededSoFar() {
			b.RecordSuccess()
		}
		return nil
	})
}

// hasSucceededSoFar reports whether the task has come as far as runs can take it, with no failure.
func (t *task) hasSucceededSoFar() bool {
	hasFailed := t.status == Failed || t.regenerationFailure != ""
	return !hasFailed && len(t.Attempts) == 0 && !t.isDue()
}

// Charged implements batch.Owner.
func (o batchOwner) Charged(tx *db.Tx, report batch.Report) error {
	return o.charge(tx, report, func(t *task) error {
		if !report.Late {
			return nil
		}
		// A price has been found for the run. The task's cost is known once all its runs have one.
		var field string
		err := tx.Row(`
			SELECT field, EXISTS (SELECT 1 FROM generations g JOIN batch_runs r ON r.run_id = g.run_id WHERE g.task_id = $2 AND r.unpriced)
			FROM generations WHERE run_id = $1`, report.ID, t.id).Scan(&field, &t.Spent.Unpriced)
		if err != nil {
			return err
		}
		_, awaited := t.fieldAwaiting(report.ID)
		if !awaited && report.Result.Status == run.Completed {
			o.b.Stages.Of(field).Answered.USD += report.Added.USD
		}
		return nil
	})
}

// charge adds what a report's run has used to its task, changes the task further, and saves it.
func (o batchOwner) charge(tx *db.Tx, report batch.Report, change func(*task) error) error {
	t, err := o.service.loadTask(tx.Reader, o.b.Scope.ProjectID, report.Item)
	if err != nil {
		return err
	}
	t.Spent.Add(report.Added)
	if err := change(t); err != nil {
		return err
	}
	return o.service.saveTask(tx, o.b, t)
}

// Awaits implements batch.Owner. It refuses the retry of a failed run that its task has abandoned.
func (o batchOwner) Awaits(reader db.Reader, r batch.Run, from run.Status) (bool, error) {
	t, err := o.service.loadTask(reader, o.b.Scope.ProjectID, r.Item)
	if err != nil {
		return false, err
	}
	if _, awaited := t.fieldAwaiting(r.ID); awaited {
		return true, nil
	}
	if from == run.Failed && !t.hasValueFrom(r.ID) {
		return false, fault.Conflict("the run's task has gone on without it, and a retry could repeat that task's writes; retry the task %s, or fork the run", t.id)
	}
	return false, nil
}
