package run

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const maxMetadataBytes = 16 << 10

// A Draft is a run that has passed its checks, and is not yet stored.
type Draft struct {
	run     *state
	entries []entry // the last one queues it
}

// ID returns the id that the run will have.
func (d Draft) ID() string { return d.run.ID }

// An outset is what a run begins with.
type outset struct {
	Summary // its priority, metadata, purpose and lineage

	prepared  prompt.Prepared
	variables prompt.Variables
	recording *loop.Recording // nil if its tools are live
	history   string          // of a served run
	ledger    *loop.Ledger
	overtaken bool
	following []entry // what a fork has kept
}

// draft checks the run that would begin so.
func (s *Service) draft(ctx context.Context, scope auth.Scope, o outset) (d Draft, err error) {
	if o.Metadata, err = checkMetadata(o.Metadata); err != nil {
		return d, err
	}
	prepared := o.prepared
	origin, err := json.Marshal(Origin{Document: prepared.Document, PromptID: prepared.ID, Variables: o.variables, Instruction: prepared.Instruction})
	if err != nil {
		return d, err
	}
	o.ID, o.StartedBy, o.CreatedAt = db.NewID("run"), scope.CallerID, db.Now()
	o.Prompt, o.PromptVersion = prepared.Document.Name, prepared.Version
	o.Priority, o.Tools = cmp.Or(o.Priority, pool.Interactive), Live
	if o.recording != nil {
		o.Tools = Recorded
	}

	first := entry{Origin: origin, Plan: &prepared.Plan, Model: prepared.Document.Model, Input: prepared.Input, Recording: o.recording, History: o.history}
	first.Ledger, first.Overtaken = o.ledger, o.overtaken
	first.Warnings = prepared.Warnings
	d = Draft{run: &state{scope: scope, Summary: o.Summary}, entries: slices.Concat([]entry{first}, o.following)}
	d.entries[len(d.entries)-1].Status = Queued
	for i := range d.entries {
		d.entries[i].seq, d.entries[i].at = d.run.seq+1, o.CreatedAt
		d.run.apply(d.entries[i])
	}
	return d, s.check(ctx, d.run)
}

// checkMetadata returns an empty object for none.
func checkMetadata(metadata jsontext.Value) (jsontext.Value, error) {
	switch {
	case len(metadata) == 0 || metadata.Kind() == 'n':
		return jsontext.Value("{}"), nil
	case metadata.Kind() != '{':
		return nil, fault.Under("metadata", document.Expected("an object", metadata))
	case len(metadata) > maxMetadataBytes:
		return nil, fault.Invalid("metadata", "is larger than the limit of %d bytes", maxMetadataBytes)
	default:
		return metadata, nil
	}
}

// Begin stores and queues a run.
func (s *Service) Begin(tx *db.Tx, d Draft) error {
	_, err := s.create(tx, d, requestKey{})
	return err
}

// create stores and queues a run, unless another has its key.
func (s *Service) create(tx *db.Tx, d Draft, key requestKey) (created bool, err error) {
	run := d.run
	added, err := tx.Exec(`
		INSERT INTO runs (id, org_id, project_id, prompt_name, prompt_version, model, priority, metadata, status, outcome,
			last_seq, idempotency_key, request_digest, started_by, pipeline_id, batch_id, task_id, created_at, tools, forked_from, kept_rounds, served)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22)
		ON CONFLICT DO NOTHING`,
		run.ID, run.scope.OrgID, run.scope.ProjectID, run.Prompt, run.PromptVersion, run.Model, run.Priority,
		db.JSON(run.Metadata), run.Status, db.JSON(&run.Outcome), run.seq, key.key, key.digest, run.StartedBy, run.PipelineID, run.BatchID, run.TaskID,
		db.Time(&run.CreatedAt), run.Tools, run.ForkedFrom, run.KeptRounds, run.Served)
	if added == 0 {
		return false, err
	}
	for _, e := range d.entries {
		if _, err := s.insert(tx, run, e); err != nil {
			return false, err
		}
	}
	tx.AfterCommit(func() { s.fresh.put(run) })
	return true, s.enqueue(tx, run)
}
