package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// A Change counts the tasks that a filter has found.
type Change struct {
	Changed int          `json:"changed"`
	Skipped int          `json:"skipped" doc:"Those to which the action does not apply."`
	Reasons []SkipReason `json:"reasons" doc:"Why those were skipped."`
}

// A SkipReason counts the tasks that an action has passed over for one reason.
type SkipReason struct {
	Reason string `json:"reason"`
	Tasks  int    `json:"tasks"`
	TaskID string `json:"task_id" doc:"The first of them."`
}

func (c *Change) addSkipped(more SkipReason) {
	c.Skipped += more.Tasks
	if i := slices.IndexFunc(c.Reasons, func(r SkipReason) bool { return r.Reason == more.Reason }); i >= 0 {
		c.Reasons[i].Tasks += more.Tasks
	} else {
		c.Reasons = append(c.Reasons, more)
	}
}

// An action changes a task and its batch. If it returns a skip, the task is not saved.
type action func(*db.Tx, *taskBatch, *task) error

// A skip is why an action does not apply to a task. It quotes none of the task's
// values, so that many tasks share it.
type skip string

func (s skip) Error() string { return string(s) }

func skipf(format string, args ...any) error { return skip(fmt.Sprintf(format, args...)) }

func cancelling(_ *db.Tx, _ *taskBatch, t *task) error {
	if !t.cancel() {
		return skip("it has ended")
	}
	return nil
}

// CancelTasks cancels the chosen tasks that are unfinished.
func (s *Service) CancelTasks(ctx context.Context, scope auth.Scope, ref string, filter TaskFilter) (Change, error) {
	return s.act(ctx, scope, ref, audit.Cancel, filter, cancelling)
}

// RetryOptions say how tasks are taken up again.
type RetryOptions struct {
	SendAgain bool `json:"send_again,omitzero" doc:"Start new runs and send their writes, even those that earlier runs have made."`
}

// A Retry chooses tasks to take up again.
type Retry struct {
	TaskFilter
	RetryOptions
}

// RetryTasks takes up the chosen tasks that have failed or, if chosen by their ids
// or status, are quarantined. It ends a pause that failures have caused.
func (s *Service) RetryTasks(ctx context.Context, scope auth.Scope, ref string, chosen Retry) (Change, error) {
	filter, retry := chosen.TaskFilter, (*task).retry
	if chosen.SendAgain {
		retry = (*task).retryAfresh
	}
	if filter.Status == "" && filter.IDs == nil {
		filter.Status = Failed
	}
	return s.act(ctx, scope, ref, audit.Retry, filter, func(_ *db.Tx, b *taskBatch, t *task) error {
		if b.Cancelled {
			return skip("its batch is cancelled")
		}
		if !retry(t) {
			return skip("it is neither failed nor quarantined")
		}
		b.Reopen()
		return nil
	})
}

// RetryBatch is RetryTasks for a batch.
func (s *Service) RetryBatch(ctx context.Context, scope auth.Scope, id string, options RetryOptions) error {
	b, err := findBatch(s.DB.Read(ctx), scope.ProjectID, id)
	if err != nil {
		return err
	}
	if err := b.RefuseIfCancelled(); err != nil {
		return err
	}
	_, err = s.RetryTasks(ctx, scope, b.PipelineID, Retry{TaskFilter{Batch: id}, options})
	return err
}

func isClaimed(r db.Reader, t *task) (bool, error) {
	return db.Column[bool](r.Row(`SELECT EXISTS (SELECT 1 FROM assignments WHERE id = $1 AND expires_at > $2)`, t.Assignment, db.Time(new(db.Now()))))
}

func (s *Service) act(ctx context.Context, scope auth.Scope, ref string, name audit.Action, filter TaskFilter, act action) (Change, error) {
	if err := versions.Pipeline.RefuseSelector("", ref); err != nil {
		return Change{}, err
	}
	v, err := s.findVersion(ctx, scope, ref)
	if err != nil {
		return Change{}, err
	}
	return s.actWith(ctx, scope, v, name, filter, act)
}

// actWith is changeAll for an owner's action, which is audited under that name.
func (s *Service) actWith(ctx context.Context, scope auth.Scope, v *version, name audit.Action, filter TaskFilter, act action) (Change, error) {
	return s.changeAll(ctx, scope, v.pipelineID, filter, audited(tasksChange(name, v, filter), act))
}

// changeAll applies an action to the tasks of a filter, a few in each write. It
// finds them outside the write, as a search may have to read many.
func (s *Service) changeAll(ctx context.Context, scope auth.Scope, pipelineID string, filter TaskFilter, act action) (total Change, err error) {
	if err := filter.check(s.DB.Read(ctx), pipelineID); err != nil {
		return total, err
	}
	for page := (db.Page{Limit: tasksPerWrite}); ; {
		batchID, ids, err := nextOfOneBatch(s.DB.Read(ctx), pipelineID, filter, page)
		if err != nil || len(ids) == 0 {
			return total, err
		}
		var some Change
		err = s.Engine.Write(ctx, batchID, func(tx *db.Tx) (err error) {
			some, err = s.changeSome(tx, scope, batchID, ids, act)
			return err
		})
		if err != nil {
			return total, err
		}
		total.Changed += some.Changed
		for _, reason := range some.Reasons {
			total.addSkipped(reason)
		}
		page.Cursor = ids[len(ids)-1]
	}
}

// nextOfOneBatch returns the ids of a page of a filter's tasks. It ends the page before
// a task of another batch, as a write holds the lock of one.
func nextOfOneBatch(r db.Reader, pipelineID string, filter TaskFilter, page db.Page) (batchID string, ids []string, err error) {
	type found struct{ id, batchID string }
	scan := func(row db.Row) (f found, err error) {
		err = row.Scan(&f.id, &f.batchID)
		return f, err
	}
	tasks, err := db.Fetch(r, scan, filter.narrow(db.Select(`SELECT id, batch_id FROM tasks `+ofPipeline, pipelineID)).Ascending("id", page))
	if err != nil || len(tasks) == 0 {
		return "", nil, err
	}
	batchID = tasks[0].batchID
	for _, t := range tasks {
		if t.batchID != batchID {
			break
		}
		ids = append(ids, t.id)
	}
	return batchID, ids, nil
}

// changeSome applies an action to some tasks of one batch, whose lock the write holds.
func (s *Service) changeSome(tx *db.Tx, scope auth.Scope, batchID string, ids []string, act action) (change Change, err error) {
	tasks, err := s.tasks(tx.Reader, db.Select(selectTasks+`WHERE project_id = $1`, scope.ProjectID).In("id", ids))
	if err != nil || len(tasks) == 0 {
		return change, err
	}
	err = changeBatch(tx, scope.ProjectID, batchID, func(b *taskBatch) error {
		for _, t := range tasks {
			var err error = skip("a later batch has carried it over")
			if t.Heir == "" {
				err = act(tx, b, t)
			}
			if reason, skipped := errors.AsType[skip](err); skipped {
				change.addSkipped(SkipReason{Reason: string(reason), Tasks: 1, TaskID: t.id})
				continue
			}
			if err != nil {
				return err
			}
			if err := s.save(tx, b, t); err != nil {
				return err
			}
			change.Changed++
		}
		if change.Changed == 0 || b.Cancelled {
			return nil
		}
		return s.Engine.Wake(tx, &b.Batch)
	})
	return change, err
}
