package pipeline

import (
	"context"
	"errors"
	"hash/crc32"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// tasksPerWrite keeps a write on many tasks short enough not to hold up the others.
const tasksPerWrite = 64

// A tendJob says that a batch may have something to do. Its JSON form is stored.
type tendJob struct {
	ProjectID string `json:"project_id"`
	BatchID   string `json:"batch_id"`
}

// Kind implements river.JobArgs.
func (tendJob) Kind() string { return "batch" }

func (s *Service) wake(tx *db.Tx, b *batch) error {
	return s.Jobs.Add(tx, pool.Batch, tendJob{b.scope.ProjectID, b.id})
}

// tend does all that a batch's state calls for. It is safe to repeat, and to run
// twice at once: its lock only spares the second the wasted work.
func (s *Service) tend(ctx context.Context, j tendJob) error {
	lock := &s.feeders[crc32.ChecksumIEEE([]byte(j.BatchID))%uint32(len(s.feeders))]
	for {
		lock.Lock()
		more, err := s.tendOnce(ctx, j)
		lock.Unlock()
		if err != nil && !errors.Is(err, errStale) {
			return err
		}
		if !more {
			return nil
		}
	}
}

func (s *Service) tendOnce(ctx context.Context, j tendJob) (more bool, err error) {
	b, err := scanBatch(s.DB.Read(ctx).Row(selectBatches+`WHERE project_id = $1 AND id = $2`, j.ProjectID, j.BatchID))
	switch {
	case db.NoRows(err):
		return false, nil
	case err != nil:
		return false, err
	case b.hidden:
		return false, s.purge(ctx, b)
	case b.Cancelled && b.Counts.open()+b.Counts.Failed > 0:
		_, err := s.changeAll(ctx, b.scope, b.pipelineID, TaskFilter{Batch: b.id}, cancelling)
		return false, err
	case b.Lineage.CarriedUpTo != nil:
		return true, s.finishCarryingOver(ctx, b)
	default:
		return s.feed(ctx, b)
	}
}

// feed lets a batch's ready runs go on or, if it has none, starts new ones.
func (s *Service) feed(ctx context.Context, b *batch) (more bool, err error) {
	r := s.DB.Read(ctx)
	active, err := countActiveRuns(r, b.id)
	if err != nil {
		return false, err
	}
	switch ready, err := hasReadyRuns(r, b.id); {
	case err != nil:
		return false, err
	case !ready:
		return s.startRuns(ctx, b, b.capacity()-active)
	case active < b.returnCapacity():
		return true, s.readmit(ctx, b)
	default:
		return false, nil
	}
}

// startRuns takes some due tasks as far as their next runs, of which there is room for so
// many. It works out their steps beforehand, as preparing a run is too slow for a write.
func (s *Service) startRuns(ctx context.Context, b *batch, room int) (more bool, err error) {
	if room <= 0 {
		return false, nil
	}
	tasks, err := s.tasks(s.DB.Read(ctx), db.Select(selectTasks+`WHERE batch_id = $1 AND due ORDER BY id LIMIT $2`, b.id, min(room, tasksPerWrite)))
	tasks = slices.DeleteFunc(tasks, func(t *task) bool { return !b.admits(t.position) })
	if err != nil || len(tasks) == 0 {
		return false, err
	}

	var steps []step
	for _, t := range tasks {
		next, err := s.nextStep(ctx, b, t, room)
		if err != nil {
			return false, err
		}
		steps, room = append(steps, next), room-next.runs()
		if room == 0 || t.status == Failed {
			break
		}
	}
	err = s.DB.Write(ctx, func(tx *db.Tx) error {
		return changeBatch(tx, b.scope.ProjectID, b.id, func(b *batch) error { return s.commitSteps(tx, b, steps) })
	})
	return room > 0 || err != nil, err
}

// commitSteps stops at a step for which there is no room after all: costs may have
// come in since it was worked out, or another process may have started runs.
func (s *Service) commitSteps(tx *db.Tx, b *batch, steps []step) error {
	active, err := countActiveRuns(tx.Reader, b.id)
	for i := 0; i < len(steps) && err == nil; i++ {
		if active+max(1, steps[i].runs()) > b.capacity() {
			return s.wake(tx, b)
		}
		active, err = active+steps[i].runs(), s.commit(tx, b, steps[i])
	}
	return err
}

// A step is a task as it will be once its wanted runs are under way.
type step struct {
	*task
	drafts  map[string]engine.Prepared // by field
	resumed []attempt
}

func (s step) runs() int { return len(s.drafts) + len(s.resumed) }

// nextStep has at most room runs. The task stays due for any others that it wants.
func (s *Service) nextStep(ctx context.Context, b *batch, t *task, room int) (step, error) {
	t.begin()
	next := step{task: t, drafts: map[string]engine.Prepared{}}
	wanted := t.wanted()
	for _, slot := range wanted[:min(room, len(wanted))] {
		if a := t.Attempts[slot.Name]; a != nil {
			next.resumed, a.Resume = append(next.resumed, *a), false
			continue
		}
		a := &attempt{Version: t.generator.number, History: slot.ToolHistory}
		put(&t.Attempts, slot.Name, a)
		commission, err := s.commission(s.DB.Read(ctx), b, t, slot.Name)
		if err != nil {
			return next, err
		}
		draft, err := s.draft(ctx, t.scope, t.generator, slot, t.readable(), commission)
		if _, refused := errors.AsType[*fault.Error](err); refused {
			a.Error = err.Error()
			t.reassess()
			break
		}
		if err != nil {
			return next, err
		}
		a.RunID, next.drafts[slot.Name] = draft.ID(), draft
	}
	return next, nil
}

func (s *Service) commit(tx *db.Tx, b *batch, next step) error {
	if err := s.save(tx, b, next.task); err != nil {
		return err
	}
	for field, draft := range next.drafts {
		if err := errors.Join(s.Runs.Begin(tx, draft), insertGeneration(tx, next.task, field, draft.ID())); err != nil {
			return err
		}
	}
	for _, a := range next.resumed {
		if err := s.resumeGeneration(tx, b, a); err != nil {
			return err
		}
	}
	return nil
}
