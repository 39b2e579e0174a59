package pipeline

import (
	"maps"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// runParams returns what a task's next run for a field begins with, besides its prompt.
// It uses up an owner's choice to have that run send its writes again.
func (s *Service) runParams(r db.Reader, b *taskBatch, t *task, field string) (engine.Params, error) {
	ledger, err := s.ledger(r, t, field)
	if err != nil {
		return engine.Params{}, err
	}
	params := engine.Params{
		Purpose:  run.Purpose{PipelineID: t.version.pipelineID, BatchID: t.batchID, TaskID: t.id},
		Priority: pool.Batch, Ledger: ledger, Restored: b.HoldsWrites(),
	}
	if i := slices.Index(t.SendAgain, field); i >= 0 {
		t.SendAgain = slices.Delete(t.SendAgain, i, i+1)
		params.Ledger = ledger.ForResend()
		params.Restored = false
	}
	return params, nil
}

// ledger returns what has been written for one of the task's fields.
func (s *Service) ledger(r db.Reader, t *task, field string) (*loop.Ledger, error) {
	names := append([]string{field}, t.FormerNames[field]...)
	ledger := &loop.Ledger{Subject: t.lineOfTasks()[0] + "/" + names[len(names)-1]}
	for _, id := range t.lineOfTasks() {
		if id == t.id {
			ledger.Wrote = ledger.Wrote && !t.Heritage.Revised || t.Heritage.Unsure
		}
		runs, err := s.runsFor(r, t, id, field)
		if err == nil {
			err = journal.EnterWrites(r, t.scope, ledger, runs)
		}
		if err != nil {
			return nil, err
		}
	}
	return ledger, nil
}

// runsFor returns the runs of the task, or of an ancestor, whose writes count as a field's,
// oldest first: its own under any name, and those of fields whose work it may have taken over.
func (s *Service) runsFor(r db.Reader, t *task, taskID, field string) (ids []string, err error) {
	type fieldRun struct {
		id, field string
		version   int
	}
	scan := func(row db.Row) (f fieldRun, err error) {
		err = row.Scan(&f.id, &f.field, &f.version)
		return f, err
	}
	runs, err := db.All(r, scan, `SELECT run_id, field, version FROM generations WHERE task_id = $1 ORDER BY visit, run_id`, taskID)
	for _, earlier := range runs {
		was, err := s.version(r, versionKey{t.version.pipelineID, earlier.version})
		if err != nil {
			return nil, err
		}
		present := t.presentName(earlier.field)
		hasHandedOver := func(target string) bool {
			return slices.Contains(t.generator.writeTargetsOf(field), target) && !slices.Contains(t.generator.writeTargetsOf(present), target)
		}
		if t.wasCalled(field, earlier.field) || present == "" || slices.ContainsFunc(was.writeTargetsOf(earlier.field), hasHandedOver) {
			ids = append(ids, earlier.id)
		}
	}
	return ids, err
}

func (v *version) writeTargetsOf(field string) []string {
	pinned := v.prompts[field]
	return pinned.Document.WriteTargets()
}

// wasCalled reports whether a field has, or has had, that name.
func (t *task) wasCalled(field, name string) bool {
	return field == name || slices.Contains(t.FormerNames[field], name)
}

// presentName returns the LLM field of the task's generator that was called so, or nothing.
func (t *task) presentName(name string) string {
	for slot := range t.generator.AllFields() {
		if slot.Source == graph.FromLLM && t.wasCalled(slot.Name, name) {
			return slot.Name
		}
	}
	return ""
}

// retryAfresh is retry with new runs, which send their writes again.
func (t *task) retryAfresh() bool {
	if t.status == Failed {
		for field, a := range t.Attempts {
			if a.Error != "" {
				t.abandon(field)
				t.SendAgain = append(t.SendAgain, field)
			}
		}
		return t.retry()
	}
	had := maps.Clone(t.Origins)
	if !t.retry() {
		return false
	}
	for field := range had {
		if _, kept := t.Origins[field]; !kept {
			t.SendAgain = append(t.SendAgain, field)
		}
	}
	return true
}

// lapseSendAgain ends an owner's choice that no run has used by the time that the task
// stops or is reviewed, so that it cannot pass to a later retry or rework.
func (t *task) lapseSendAgain() {
	if t.status != InProgress || t.wantsPerson() && t.version.Node(t.node).Kind == graph.Review {
		t.SendAgain = nil
	}
}
