package pipeline

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// draft prepares the run that generates a field from a task's values. A variable
// that is empty, or whose node the task has not passed, is empty text.
func (s *Service) draft(ctx context.Context, scope auth.Scope, v *version, slot *graph.Slot, values rawjson.Object, commission engine.Commission) (engine.Prepared, error) {
	pinned, variables := v.prompts[slot.Name], prompt.Variables{}
	for _, name := range pinned.Document.Variables() {
		if value := values.Get(graph.Root(name)); value == nil || value.Kind() == 'n' {
			variables[name] = rawjson.Quote("")
		} else {
			variables[prompt.Path(name)[0]] = value
		}
	}
	prepared, err := s.Prompts.PreparePinned(ctx, scope, pinned, variables)
	if err != nil {
		return engine.Prepared{}, err
	}
	prepared.Instruct(slot.Instruction())
	draft, err := s.Runs.PrepareForTask(ctx, scope, prepared, variables, commission)
	return draft, fault.Under("prompt", err)
}

func insertGeneration(tx *db.Tx, t *task, field, runID string) error {
	_, err := tx.Exec(`
		INSERT INTO generations (run_id, org_id, project_id, pipeline_id, batch_id, task_id, field, visit, version, state, seq, cost_usd, tokens, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 'active', 0, 0, 0, $10)`,
		runID, t.scope.OrgID, t.scope.ProjectID, t.version.pipelineID, t.batchID, t.id, field, t.Visit, t.generator.number, db.Time(&t.updatedAt))
	return err
}

// resumeGeneration leaves a run that someone has retried by its own route in the meantime.
func (s *Service) resumeGeneration(tx *db.Tx, b *batch, a attempt) error {
	seq, err := db.Column[int64](tx.Row(`UPDATE generations SET state = 'active' WHERE run_id = $1 AND state = 'settled' RETURNING seq`, a.RunID))
	if db.NoRows(err) {
		return nil
	}
	if err != nil {
		return err
	}
	return s.Runs.Resume(tx, b.scope, a.RunID, engine.Resumption{Seq: seq, Message: a.Correction, Restored: b.Restore == doubted, Trusted: b.Restore == trusted})
}
