package pipeline

import (
	"context"
	"reflect"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/rowmatch"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A reupload is the plan by which a new batch takes over from the earlier ones of its
// source. That of an upload with no source is the zero value, and does nothing.
type reupload struct {
	source     string
	replaces   *taskBatch       // the source's last batch, or nil if the source is new
	ancestries map[int]ancestry // by position, for the rows that are not simply new
}

// howToChoose ends the message of a refusal that either choice of a Rerun gets past.
const howToChoose = "keep the finished rows and run the others with keep_finished (--keep-finished), " +
	"or run all and send their writes again with send_again (--send-again)"

// planReupload decides what an upload takes over from earlier batches, and gives its batch
// a lineage. Where going on could repeat a write, or skip a row that was meant to be run, it
// refuses the upload until the owner has chosen.
func (s *Service) planReupload(ctx context.Context, u upload, rerun Rerun) (reupload, error) {
	b := u.batch
	b.Lineage = lineage{Version: u.version.number, SentAgain: rerun.SendAgain}
	if rerun.Source == "" {
		return reupload{}, nil
	}
	r := s.DB.Read(ctx)
	last, err := findReplaced(r, u, rerun)
	if err != nil {
		return reupload{}, err
	}
	plan := reupload{source: rerun.Source, replaces: last}
	if last == nil {
		return plan, nil
	}
	if err := s.recordLineage(ctx, last, func(tx *db.Tx) error { return last.claimSource(tx, rerun.Source) }); err != nil {
		return reupload{}, err
	}
	if rerun.SendAgain {
		return plan, nil
	}

	match, err := s.matchRows(ctx, u, last)
	if err != nil {
		return reupload{}, err
	}
	restart, err := s.mustRestart(r, last, u.version, rerun)
	if err != nil {
		return reupload{}, err
	}
	links, err := match.Links(func(taskID string) (bool, error) { return hasWritten(r, last.Scope, taskID) })
	if err != nil {
		return reupload{}, err
	}
	plan.ancestries = map[int]ancestry{}
	for position, link := range links {
		plan.ancestries[position] = ancestryOf(link, restart)
	}
	if len(links) > 0 || last.Lineage.Wrote {
		b.continueFrom(last)
		b.Lineage.HasEdits = match.HasEdits()
	}
	return plan, nil
}

// findReplaced returns the batch whose place an upload with a source takes, or nil.
func findReplaced(r db.Reader, u upload, rerun Rerun) (*taskBatch, error) {
	last, err := lastOfSource(r, u.version.pipelineID, rerun.Source)
	if err != nil || last != nil {
		return last, err
	}
	last, err = findUnfinishedWithName(r, u.version.pipelineID, u.batch.Settings.Name)
	if err != nil || last != nil {
		return last, err
	}
	if rerun.SendAgain {
		return nil, nil
	}
	return findOriginal(r, u, rerun.KeepFinished)
}

// findOriginal returns the batch of another source that has written for some of an upload's
// rows, or nil. Only the owner knows whether the upload is an edited copy of that batch's
// file, so it is refused unless they have said so.
func findOriginal(r db.Reader, u upload, isCopy bool) (*taskBatch, error) {
	targets := writeTargets(u.version.prompts)
	if targets == nil {
		return nil, nil
	}
	workload, err := newWorkload(u.version.Document, targets, u.table)
	if err != nil {
		return nil, err
	}
	original, shared, err := workload.findOverlap(r, u.batch.Scope.ProjectID)
	if err != nil || original == nil {
		return nil, err
	}
	if original.PipelineID != u.version.pipelineID {
		name, err := db.Column[string](r.Row(`SELECT name FROM documents WHERE id = $1`, original.PipelineID))
		if err != nil {
			return nil, err
		}
		return nil, fault.Conflict(
			"%d of these rows have run in the pipeline %s (batch %s), which has written through the same tools; "+
				"if this is that pipeline, give it that name again, or else run all and send their writes with send_again (--send-again)", shared, name, original.ID)
	}
	if !isCopy {
		return nil, fault.Conflict("%d of these rows have run in the batch %s (%s), whose rows have written; %s",
			shared, original.ID, original.Settings.Name, howToChoose)
	}
	return original, nil
}

// matchRows pairs an upload's rows with those that its source has had.
func (s *Service) matchRows(ctx context.Context, u upload, last *taskBatch) (rowmatch.Match, error) {
	earlier, err := s.earlierRows(ctx, last, u.version.Inputs)
	if err != nil {
		return rowmatch.Match{}, err
	}
	var file []rowmatch.Fingerprint
	for row, err := range u.table.Rows() {
		if err != nil {
			return rowmatch.Match{}, err
		}
		file = append(file, rowmatch.FingerprintOf(u.version.Inputs, row.Inputs, row.Extra))
	}
	return rowmatch.New(file, earlier, last.Counts), nil
}

// earlierRows returns the rows of a source whose tasks have not been carried over. Rows that
// had left the file before its last batch are included only if the source has written, as
// otherwise it does no harm to run one again that comes back.
func (s *Service) earlierRows(ctx context.Context, last *taskBatch, inputs []graph.Input) (earlier []rowmatch.EarlierRow, err error) {
	if err := s.finishCarryingOver(ctx, last); err != nil {
		return nil, err
	}
	b := last
	for {
		for t, err := range s.filteredTasks(ctx, b.PipelineID, TaskFilter{Batch: b.ID}) {
			if err != nil {
				return nil, err
			}
			if t.Successor != "" {
				continue
			}
			row := rowmatch.EarlierRow{
				Fingerprint: rowmatch.FingerprintOf(inputs, t.values, t.extra),
				TaskIDs:     t.selfAndAncestors(),
				Status:      batch.ItemStatus(t.status),
			}
			if b == last {
				row.Position = t.position
			}
			earlier = append(earlier, row)
		}
		if b.Lineage.Continues == "" || !last.Lineage.Wrote {
			return earlier, nil
		}
		b, err = findBatch(s.DB.Read(ctx), b.Scope.ProjectID, b.Lineage.Continues)
		if err != nil {
			return nil, err
		}
	}
}

// hasWritten reports whether any run of a task has written, or may have.
func hasWritten(r db.Reader, scope auth.Scope, taskID string) (bool, error) {
	runIDs, err := r.Strings(`SELECT run_id FROM generations WHERE task_id = $1`, taskID)
	if err != nil {
		return false, err
	}
	effects, err := journal.EffectsOf(r, scope, runIDs)
	return effects.Wrote, err
}

// mustRestart reports whether even unchanged rows are run from the start. They are if the
// pipeline has changed, unless the owner has chosen to keep them. It refuses a restart of
// rows that have written.
func (s *Service) mustRestart(r db.Reader, last *taskBatch, v *version, rerun Rerun) (bool, error) {
	uploadedTo, err := s.loadVersion(r, versionKey{v.pipelineID, last.Lineage.Version})
	if err != nil {
		return false, err
	}
	if uploadedTo.sameAs(v) {
		return false, nil
	}
	if rerun.KeepFinished {
		if !reflect.DeepEqual(uploadedTo.Inputs, v.Inputs) {
			return false, fault.Conflict("the pipeline's inputs have changed, so the rows that %s has finished cannot be told; leave them out of the file, and use send_again (--send-again)", last.ID)
		}
		return false, nil
	}
	if last.Lineage.Wrote {
		return false, fault.Conflict("the pipeline has changed since the batch %s, whose rows have written; %s", last.ID, howToChoose)
	}
	return true, nil
}

// continueFrom links a new batch to the one that it replaces, and has it carry tasks over
// before it starts a run.
func (b *taskBatch) continueFrom(last *taskBatch) {
	b.Lineage.Continues = last.ID
	b.Lineage.Effects = last.Lineage.Effects
	b.Lineage.CarriedUpTo = new("")
	if last.HoldsWrites() {
		b.Restore = batch.WritesHeld
	}
}

// changedBatches returns the ids of the batches whose locks commit needs, oldest first.
func (plan reupload) changedBatches(b *taskBatch) []string {
	if plan.replaces == nil {
		return []string{b.ID}
	}
	return []string{plan.replaces.ID, b.ID}
}

// commit makes b the last batch of its source, in the write that ends b's import. The batch
// that it replaces begins no further row. It fails if another upload has come first.
func (plan reupload) commit(tx *db.Tx, b *taskBatch) error {
	if plan.source == "" {
		return nil
	}
	if plan.replaces == nil {
		return b.claimSource(tx, plan.source)
	}
	err := tx.ExecOr(errReplaced(plan.replaces.ID), `UPDATE batch_sources SET batch_id = $2 WHERE batch_id = $1`, plan.replaces.ID, b.ID)
	if err != nil {
		return err
	}
	return changeBatch(tx, b.Scope.ProjectID, plan.replaces.ID, func(replaced *taskBatch) error {
		if replaced.Counts.Pending > 0 {
			replaced.Held = batch.ByReplacement
		}
		if err := replaced.releaseKey(tx); err != nil {
			return err
		}
		return b.setSource(tx, plan.source)
	})
}
