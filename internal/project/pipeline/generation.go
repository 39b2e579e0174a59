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

// prepareRun prepares the run that generates a field from a task's values. A variable
// that is empty, or whose node the task has not passed, is empty text.
func (s *Service) prepareRun(ctx context.Context, scope auth.Scope, v *version, slot *graph.CompiledField, values rawjson.Object, params engine.Params) (engine.Prepared, error) {
	pinned, variables := v.prompts[slot.Name], prompt.Variables{}
	for _, name := range pinned.Document.Variables() {
		if value := values.Get(graph.Root(name)); value == nil || value.Kind() == 'n' {
			variables[name] = rawjson.Quote("")
		} else {
			variables[prompt.Path(name)[0]] = value
		}
	}
	filled, err := s.Prompts.PreparePinned(ctx, scope, pinned, variables)
	if err != nil {
		return engine.Prepared{}, err
	}
	filled.Instruct(slot.Instruction())
	params.Prompt, params.Variables = filled, variables
	prepared, err := s.Runs.Prepare(ctx, scope, params)
	return prepared, fault.Under("prompt", err)
}

// insertGenerations records for which of a task's fields its new runs are, given their ids by field.
func insertGenerations(tx *db.Tx, t *task, runIDs map[string]string) error {
	for field, runID := range runIDs {
		_, err := tx.Exec(`
			INSERT INTO generations (run_id, org_id, project_id, pipeline_id, batch_id, task_id, field, visit, version, created_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
			runID, t.scope.OrgID, t.scope.ProjectID, t.version.pipelineID, t.batchID, t.id, field, t.Visit, t.generator.number, db.Time(&t.updatedAt))
		if err != nil {
			return err
		}
	}
	return nil
}
