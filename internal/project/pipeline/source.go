package pipeline

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Rerun says where an upload's rows come from, so that a changed file can be
// uploaded again without its finished rows being run again.
type Rerun struct {
	Source       string `query:"source"        doc:"Names the file for as long as it is edited. The batch goes on from the last one of that source."`
	KeepFinished bool   `query:"keep_finished" doc:"With a source: keep finished rows though the pipeline has changed, or the file has another name."`
	SendAgain    bool   `query:"send_again"    doc:"With a source: run every row anew, and send its writes again."`
}

func (r Rerun) validate() error {
	hasChoice := r.KeepFinished || r.SendAgain
	switch {
	case len(r.Source) > 256:
		return fault.Invalid("source", "is longer than 256 bytes")
	case r.KeepFinished && r.SendAgain:
		return fault.Invalid("keep_finished", "cannot go with send_again")
	case hasChoice && r.Source == "":
		return fault.Invalid("source", "is required with keep_finished or send_again")
	default:
		return nil
	}
}

// A lineage relates a batch to the earlier ones of its source. Its JSON form is stored.
type lineage struct {
	// Version is the one that the batch's rows were uploaded to.
	Version int `json:"version,omitzero"`
	// Continues is the id of the batch that it has taken over from, if any.
	Continues string `json:"continues,omitzero"`
	// HasEdits says that its new rows may be edits of failed or pending ones of that batch.
	HasEdits bool `json:"mends,omitzero"`
	// SentAgain says that it was uploaded with send_again.
	SentAgain bool `json:"resent,omitzero"`
	// Effects are those of its runs, and of all the batches that it continues.
	run.Effects

	// CarriedUpTo is nil unless tasks are still to be carried over. Until then it is the id
	// of the last task that has been dealt with, which is empty at first.
	CarriedUpTo *string `json:"carried_up_to,omitzero"`
	// KeptRows counts the rows that had finished already when they were carried over.
	KeptRows int `json:"kept,omitzero"`
}

// isRecorded is false for a batch of release 0.1, which kept no lineage, until
// recordLineage gives it one.
func (l lineage) isRecorded() bool { return l.Version != 0 }

func (l lineage) isCarryingOver() bool { return l.CarriedUpTo != nil }

// recordSource is recordLineage for the batch that a repeated upload has found by its key.
// That batch becomes the last of the upload's source, in place of any other.
func (s *Service) recordSource(ctx context.Context, b *taskBatch, source string) error {
	return s.recordLineage(ctx, b, func(tx *db.Tx) error { return b.setSource(tx, source) })
}

// recordLineage brings an existing batch's lineage up to date, both in b and as it is stored,
// and calls setSource in the same write. It refuses a batch that another upload has replaced
// since b was read: going on from it would run that upload's rows again.
func (s *Service) recordLineage(ctx context.Context, b *taskBatch, setSource func(*db.Tx) error) error {
	r := s.DB.Read(ctx)
	effects, err := b.effects(r)
	if err != nil {
		return err
	}
	if !b.Lineage.isRecorded() {
		b.Lineage.Version, err = db.Column[int](r.Row(`SELECT MIN(version) FROM tasks WHERE batch_id = $1`, b.ID))
		if err != nil {
			return err
		}
	}
	b.Lineage.Add(effects)
	return s.Engine.Write(ctx, b.ID, func(tx *db.Tx) error {
		return changeBatch(tx, b.Scope.ProjectID, b.ID, func(stored *taskBatch) error {
			if err := stored.refuseIfReplaced(tx.Reader); err != nil {
				return err
			}
			stored.Lineage.Version = b.Lineage.Version
			stored.Lineage.Add(effects)
			return setSource(tx)
		})
	})
}

// refuseIfReplaced is for a batch that an upload has found by its key, its source or its name.
// The upload that replaces a batch takes both its key and its sources.
func (b *taskBatch) refuseIfReplaced(r db.Reader) error {
	if !b.Lineage.isRecorded() {
		return nil // a replacement would have recorded it
	}
	hasKeyOrSource, err := db.Column[bool](r.Row(`
		SELECT idempotency_key IS NOT NULL OR EXISTS (SELECT 1 FROM batch_sources WHERE batch_id = $1) FROM batches WHERE id = $1`, b.ID))
	if err != nil || hasKeyOrSource {
		return err
	}
	return errReplaced(b.ID)
}

func errReplaced(batchID string) error {
	return fault.Conflict("another upload has taken the place of %s meanwhile; try again", batchID)
}

// effects returns what the batch has written so far. Its lineage lacks the runs that have
// not yet been reported as stopped, so those are read from their journals.
func (b *taskBatch) effects(r db.Reader) (run.Effects, error) {
	if b.Lineage.Unrepeatable {
		return b.Lineage.Effects, nil
	}
	var runIDs []string
	var err error
	if b.Lineage.isRecorded() {
		runIDs, err = batch.OpenRuns(r, b.ID)
	} else {
		runIDs, err = r.Strings(`SELECT run_id FROM generations WHERE task_id IN (SELECT id FROM tasks WHERE batch_id = $1)`, b.ID)
	}
	if err != nil {
		return run.Effects{}, err
	}
	effects, err := journal.EffectsOf(r, b.Scope, runIDs)
	effects.Add(b.Lineage.Effects)
	return effects, err
}

// setSource makes b the last batch of a source, in place of any other.
func (b *taskBatch) setSource(tx *db.Tx, source string) error {
	_, err := tx.Exec(`
		INSERT INTO batch_sources (org_id, project_id, pipeline_id, source, batch_id) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (pipeline_id, source) DO UPDATE SET batch_id = excluded.batch_id`,
		b.Scope.OrgID, b.Scope.ProjectID, b.PipelineID, source, b.ID)
	return err
}

// claimSource makes b the last batch of a source that had no other. It refuses if another upload
// has become that meanwhile, as the two would each run the rows that they share.
func (b *taskBatch) claimSource(tx *db.Tx, source string) error {
	if err := tx.Lock(db.KeyLock("source", b.PipelineID+" "+source)); err != nil {
		return err
	}
	other, err := lastOfSource(tx.Reader, b.PipelineID, source)
	if err != nil {
		return err
	}
	if other != nil && other.ID != b.ID {
		return fault.Conflict("another upload of this source has made %s meanwhile; try again", other.ID)
	}
	return b.setSource(tx, source)
}

// lastOfSource returns a source's last batch, or nil if it has had none.
func lastOfSource(r db.Reader, pipelineID, source string) (*taskBatch, error) {
	batches, err := db.All(r, scanBatch, selectBatches+`AND NOT hidden AND id IN (SELECT batch_id FROM batch_sources WHERE pipeline_id = $1 AND source = $2)`,
		pipelineID, source)
	if len(batches) == 0 {
		return nil, err
	}
	return batches[0], err
}

// lastOfSources returns the set of the ids of the batches that are the last of some source.
// An empty projectID stands for all projects.
func lastOfSources(r db.Reader, projectID string) (map[string]bool, error) {
	ids, err := r.Strings(`SELECT batch_id FROM batch_sources WHERE $1 IN ('', project_id)`, projectID)
	isLast := map[string]bool{}
	for _, id := range ids {
		isLast[id] = true
	}
	return isLast, err
}

// isUnfinishedWithName reports whether a batch of release 0.1 has rows left to do, and was
// made of a file of that name. Such a batch has no source, so its name has to serve as one.
func (b *taskBatch) isUnfinishedWithName(name string) bool {
	return !b.Lineage.isRecorded() && b.Settings.Name == name && !b.isDone()
}

// findUnfinishedWithName returns the newest such batch of a pipeline, or nil.
func findUnfinishedWithName(r db.Reader, pipelineID, name string) (*taskBatch, error) {
	batches, err := db.All(r, scanBatch, selectBatches+`AND pipeline_id = $1 AND NOT hidden ORDER BY id DESC`, pipelineID)
	if err != nil {
		return nil, err
	}
	for _, b := range batches {
		if b.isUnfinishedWithName(name) {
			return b, nil
		}
	}
	return nil, nil
}

// refuseIfContinued keeps a batch from being deleted while a later one continues it. Its
// runs are the record of what has been written for the later one's rows.
func (b *taskBatch) refuseIfContinued(r db.Reader) error {
	batches, err := db.All(r, scanBatch, selectBatches+`AND pipeline_id = $1 AND id > $2 AND NOT hidden`, b.PipelineID, b.ID)
	if err != nil {
		return err
	}
	for _, later := range batches {
		if later.Lineage.Continues == b.ID {
			return fault.Conflict("the later batch %s goes on from this one, and needs its runs; delete that first", later.ID)
		}
	}
	return nil
}

// NoBatchIsNeeded reports whether an install can be deleted for all its batches care: none
// has rows left to do, or is the record of a write that must not be repeated.
func NoBatchIsNeeded(r db.Reader) (bool, error) {
	batches, err := db.All(r, scanBatch, selectBatches+`AND NOT hidden`)
	if err != nil {
		return false, err
	}
	isLast, err := lastOfSources(r, "")
	if err != nil {
		return false, err
	}
	for _, b := range batches {
		hasRowsLeft := !b.isDone() && b.mayBeContinued(isLast)
		if hasRowsLeft || b.Lineage.Unrepeatable {
			return false, nil
		}
	}
	return true, nil
}

// mayBeContinued reports whether a later upload could take over from the batch, given the
// result of lastOfSources.
func (b *taskBatch) mayBeContinued(isLast map[string]bool) bool {
	return isLast[b.ID] || !b.Lineage.isRecorded()
}
