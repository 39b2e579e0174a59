package pipeline

import (
	"context"
	"errors"
	"reflect"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A sequel is how a new batch follows on from the earlier ones of its source.
type sequel struct {
	source    string
	replaces  *taskBatch       // nil if the source is new
	heritages map[int]heritage // by position, for the rows that are not simply new
}

const howToChoose = "keep the finished rows and run the others with keep_finished (--keep-finished), " +
	"or run all and send their writes again with send_again (--send-again)"

// planSequel decides what b takes over from earlier batches, and gives it its lineage.
// Where that could repeat a write or pass over a row that was meant, the owner must choose.
func (s *Service) planSequel(ctx context.Context, b *taskBatch, v *version, u upload, rerun Rerun) (sequel, error) {
	plan := sequel{source: rerun.Source}
	b.Lineage = lineage{Version: v.number, Resent: rerun.SendAgain}
	if rerun.Source == "" {
		return plan, nil
	}
	earlier, err := s.findEarlier(ctx, b, v, u, rerun)
	if plan.replaces = earlier; earlier == nil || err != nil || rerun.SendAgain {
		return plan, err
	}
	match, err := s.matchRows(ctx, earlier, v, u)
	if err != nil {
		return plan, err
	}
	restart, err := s.mustRestart(s.DB.Read(ctx), earlier, v, rerun)
	if err != nil {
		return plan, err
	}
	if plan.heritages, err = match.heritages(s.DB.Read(ctx), earlier, restart); len(plan.heritages) > 0 || earlier.Lineage.Wrote {
		b.continueFrom(earlier)
		b.Lineage.Mends = match.mends()
	}
	return plan, err
}

// findEarlier returns the batch that b goes on from, as its source's last, or nil.
func (s *Service) findEarlier(ctx context.Context, b *taskBatch, v *version, u upload, rerun Rerun) (*taskBatch, error) {
	r := s.DB.Read(ctx)
	earlier, err := lastOfSource(r, v.pipelineID, rerun.Source)
	if earlier == nil && err == nil {
		earlier, err = b.findNamesake(r)
	}
	if earlier == nil && err == nil && !rerun.SendAgain {
		earlier, err = findOriginal(r, b, v, u, rerun.KeepFinished)
	}
	if earlier == nil || err != nil {
		return nil, err
	}
	return earlier, s.adopt(ctx, earlier, rerun.Source)
}

// findOriginal returns the batch of another source that has written for some of b's rows, or
// nil. Only the owner knows whether b is a mended copy of it, so it refuses b unless they have said so.
func findOriginal(r db.Reader, b *taskBatch, v *version, u upload, isCopy bool) (*taskBatch, error) {
	targets := writeTargets(v.prompts)
	if targets == nil {
		return nil, nil
	}
	job, err := newJob(v.Document, targets, u.Table)
	if err != nil {
		return nil, err
	}
	original, shared, err := job.findOverlap(r, b.Scope.ProjectID)
	switch {
	case original == nil || err != nil:
		return nil, err
	case original.PipelineID != v.pipelineID:
		name, err := db.Column[string](r.Row(`SELECT name FROM documents WHERE id = $1`, original.PipelineID))
		if err != nil {
			return nil, err
		}
		return nil, fault.Conflict(
			"%d of these rows have run in the pipeline %s (batch %s), which has written through the same tools; "+
				"if this is that pipeline, give it that name again, or else run all and send their writes with send_again (--send-again)", shared, name, original.ID)
	case !isCopy:
		return nil, fault.Conflict("%d of these rows have run in the batch %s (%s), whose rows have written; %s",
			shared, original.ID, original.Settings.Name, howToChoose)
	default:
		return original, nil
	}
}

// sameAs reports whether a task would come to the same in either version.
func (v *version) sameAs(other *version) bool {
	return reflect.DeepEqual(v.Document, other.Document) && reflect.DeepEqual(v.prompts, other.prompts)
}

// mustRestart reports whether finished rows are run again, as they are when the pipeline
// has changed and none has written.
func (s *Service) mustRestart(r db.Reader, earlier *taskBatch, v *version, rerun Rerun) (bool, error) {
	was, err := s.version(r, versionKey{v.pipelineID, earlier.Lineage.Version})
	switch {
	case err != nil || was.sameAs(v):
		return false, err
	case rerun.KeepFinished && !reflect.DeepEqual(was.Inputs, v.Inputs):
		return false, fault.Conflict("the pipeline's inputs have changed, so the rows that %s has finished cannot be told; leave them out of the file, and use send_again (--send-again)", earlier.ID)
	case !rerun.KeepFinished && earlier.Lineage.Wrote:
		return false, fault.Conflict("the pipeline has changed since the batch %s, whose rows have written; %s", earlier.ID, howToChoose)
	default:
		return !rerun.KeepFinished, nil
	}
}

func (b *taskBatch) continueFrom(earlier *taskBatch) {
	b.Lineage.Continues, b.Lineage.Effects, b.Lineage.CarriedUpTo = earlier.ID, earlier.Lineage.Effects, new("")
	if earlier.HoldsWrites() {
		b.Restore = batch.WritesHeld
	}
}

// batches returns the ids of those that commit changes, oldest first.
func (plan sequel) batches(b *taskBatch) []string {
	if plan.replaces == nil {
		return []string{b.ID}
	}
	return []string{plan.replaces.ID, b.ID}
}

// commit is part of the write that ends b's import. The batch that b replaces begins no further row.
func (plan sequel) commit(tx *db.Tx, b *taskBatch) error {
	if plan.source == "" {
		return nil
	}
	if plan.replaces == nil {
		return b.setNewSource(tx, plan.source)
	}
	err := tx.ExecOr(fault.Conflict("another upload has taken the place of %s meanwhile; try again", plan.replaces.ID),
		`UPDATE batch_sources SET batch_id = $2 WHERE batch_id = $1`, plan.replaces.ID, b.ID)
	if err != nil {
		return err
	}
	return changeBatch(tx, b.Scope.ProjectID, plan.replaces.ID, func(earlier *taskBatch) error {
		if earlier.Counts.Pending > 0 {
			earlier.Held = batch.ByReplacement
		}
		return errors.Join(earlier.releaseKey(tx), b.setSource(tx, plan.source))
	})
}

// setNewSource makes b the first batch of a source. It refuses if another upload has become
// that meanwhile, as the two would each run the rows that they share.
func (b *taskBatch) setNewSource(tx *db.Tx, source string) error {
	if err := tx.Lock(db.KeyLock("source", b.PipelineID+" "+source)); err != nil {
		return err
	}
	other, err := lastOfSource(tx.Reader, b.PipelineID, source)
	if err != nil {
		return err
	}
	if other != nil {
		return fault.Conflict("another upload of this source has made %s meanwhile; try again", other.ID)
	}
	return b.setSource(tx, source)
}
