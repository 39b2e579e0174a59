package pipeline

import (
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Rerun says where an upload's rows come from, so that a changed file can be
// uploaded again without its finished rows being run again.
type Rerun struct {
	Source       string `query:"source"        doc:"Names the file for as long as it is edited. The batch goes on from the last one of that source."`
	KeepFinished bool   `query:"keep_finished" doc:"With a source: keep finished rows though the pipeline has changed, or the file has another name."`
	SendAgain    bool   `query:"send_again"    doc:"With a source: run every row anew, and send its writes again."`
}

func (r Rerun) check() error {
	switch {
	case len(r.Source) > 256:
		return fault.Invalid("source", "is longer than 256 bytes")
	case r.KeepFinished && r.SendAgain:
		return fault.Invalid("keep_finished", "cannot go with send_again")
	case r.Source == "" && (r.KeepFinished || r.SendAgain):
		return fault.Invalid("source", "is required with keep_finished or send_again")
	default:
		return nil
	}
}

// A lineage is a batch's place among those of one source. Its JSON form is stored.
type lineage struct {
	Version     int    `json:"version,omitzero"`   // that its rows were uploaded to
	Continues   string `json:"continues,omitzero"` // the batch whose tasks it has carried over
	Mends       bool   `json:"mends,omitzero"`     // its new rows may stand for failed or pending ones of that batch
	Resent      bool   `json:"resent,omitzero"`    // it was uploaded with send_again
	run.Effects        // of its runs, and those of the batch that it continues

	CarriedUpTo *string `json:"carried_up_to,omitzero"` // while it is carrying tasks over: the id of the last, or empty
	Kept        int     `json:"kept,omitzero"`          // rows that were finished already
}

// recorded is false for a batch of release 0.1, until an upload adopts it.
func (l lineage) recorded() bool { return l.Version != 0 }

func (b *taskBatch) done() bool { return b.Cancelled || b.Counts.Open()+b.Counts.Failed == 0 }

// findRepeat returns the batch that an upload asks for once more, if there is one. An
// upload with a source may use a key again to start over, to read its file otherwise, or
// for a version that differs.
func (s *Service) findRepeat(ctx context.Context, v *version, key uploadKey, rerun Rerun) (id string, err error) {
	r := s.DB.Read(ctx)
	if rerun.Source == "" {
		return key.find(r)
	}
	b, err := scanBatch(r.Row(selectBatches+`AND pipeline_id = $1 AND idempotency_key = $2 AND NOT hidden`, key.pipelineID, key.key))
	if db.NoRows(err) {
		return key.find(r)
	}
	if err == nil {
		err = s.adopt(ctx, b, rerun.Source)
	}
	if err != nil {
		return "", err
	}
	was, err := s.version(r, versionKey{v.pipelineID, b.Lineage.Version})
	if err != nil {
		return "", err
	}
	// Starting over is done once, so that the same upload can take up an interrupted one.
	startsOver := rerun.SendAgain && (!b.Lineage.Resent || b.done())
	if id, err = key.find(r); !startsOver && was.sameAs(v) && !fault.Is(err, fault.KindInvalid) {
		return id, err
	}
	return "", s.Engine.Write(ctx, b.ID, b.releaseKey)
}

func (b *taskBatch) releaseKey(tx *db.Tx) error {
	_, err := tx.Exec(`UPDATE batches SET idempotency_key = NULL WHERE id = $1`, b.ID)
	return err
}

// adopt makes a batch its source's last, and brings its lineage up to date, in b too.
func (s *Service) adopt(ctx context.Context, b *taskBatch, source string) (err error) {
	r := s.DB.Read(ctx)
	effects, err := b.effects(r)
	if err == nil && !b.Lineage.recorded() {
		b.Lineage.Version, err = db.Column[int](r.Row(`SELECT MIN(version) FROM tasks WHERE batch_id = $1`, b.ID))
	}
	if err != nil {
		return err
	}
	b.Lineage.Add(effects)
	return s.Engine.Write(ctx, b.ID, func(tx *db.Tx) error {
		return changeBatch(tx, b.Scope.ProjectID, b.ID, func(stored *taskBatch) error {
			stored.Lineage.Version = b.Lineage.Version
			stored.Lineage.Add(effects)
			return stored.setSource(tx, source)
		})
	})
}

// isUnfinishedNamesake reports whether the batch knows no source, has rows left, and is of a file of that name.
func (b *taskBatch) isUnfinishedNamesake(name string) bool {
	return !b.Lineage.recorded() && b.Settings.Name == name && !b.done()
}

// findNamesake returns the newest unfinished namesake of b in its pipeline, or nil.
func (b *taskBatch) findNamesake(r db.Reader) (*taskBatch, error) {
	batches, err := db.All(r, scanBatch, selectBatches+`AND pipeline_id = $1 AND NOT hidden ORDER BY id DESC`, b.PipelineID)
	if i := slices.IndexFunc(batches, func(other *taskBatch) bool { return other.isUnfinishedNamesake(b.Settings.Name) }); i >= 0 {
		return batches[i], err
	}
	return nil, err
}

func (b *taskBatch) setSource(tx *db.Tx, source string) error {
	_, err := tx.Exec(`
		INSERT INTO batch_sources (org_id, project_id, pipeline_id, source, batch_id) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (pipeline_id, source) DO UPDATE SET batch_id = excluded.batch_id`,
		b.Scope.OrgID, b.Scope.ProjectID, b.PipelineID, source, b.ID)
	return err
}

// lastOfSource returns nil for a source that has had no batch.
func lastOfSource(r db.Reader, pipelineID, source string) (*taskBatch, error) {
	batches, err := db.All(r, scanBatch, selectBatches+`AND NOT hidden AND id IN (SELECT batch_id FROM batch_sources WHERE pipeline_id = $1 AND source = $2)`,
		pipelineID, source)
	if len(batches) == 0 {
		return nil, err
	}
	return batches[0], err
}

// lastOfSources returns the ids of the batches that are some source's last. An empty projectID is any project.
func lastOfSources(r db.Reader, projectID string) (map[string]bool, error) {
	ids, err := r.Strings(`SELECT batch_id FROM batch_sources WHERE $1 IN ('', project_id)`, projectID)
	isLast := map[string]bool{}
	for _, id := range ids {
		isLast[id] = true
	}
	return isLast, err
}

// mustHaveNoSequel refuses to delete a batch whose runs are the record of a later one's rows.
func (b *taskBatch) mustHaveNoSequel(r db.Reader) error {
	later, err := db.All(r, scanBatch, selectBatches+`AND pipeline_id = $1 AND id > $2 AND NOT hidden`, b.PipelineID, b.ID)
	if i := slices.IndexFunc(later, func(sequel *taskBatch) bool { return sequel.Lineage.Continues == b.ID }); i >= 0 {
		return fault.Conflict("the later batch %s goes on from this one, and needs its runs; delete that first", later[i].ID)
	}
	return err
}
