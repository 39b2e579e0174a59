package pipeline

import (
	"cmp"

	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// uploadKind describes a pipeline's batches to the batch engine.
var uploadKind = &batch.Kind{
	Name: "batch", Items: "tasks", Unit: "row", Audit: audit.Batch,
	DefaultConcurrency: 64, MaxConcurrency: 2000, DefaultMaxFailures: 10,
}

// A taskBatch is one upload: a batch whose items are tasks, and whose stages are the
// pipeline's LLM fields. It must be made by newBatch, and not be copied.
type taskBatch struct {
	batch.Batch
	batchDetails
}

// batchDetails are what a pipeline keeps with the engine's state. Their JSON form is stored.
type batchDetails struct {
	Lineage lineage  `json:"lineage,omitzero"`
	Notes   []string `json:"notes,omitzero"`
}

func newBatch(scope auth.Scope, id string) *taskBatch {
	b := &taskBatch{Batch: uploadKind.Batch(scope, id)}
	b.Details = &b.batchDetails
	return b
}

// selectBatches begins a query of the batches of pipelines, which leaves out those of
// checks. It goes on with AND.
const selectBatches = `SELECT ` + batch.Columns + ` FROM batches WHERE pipeline_id IS NOT NULL `

func scanBatch(row db.Row) (*taskBatch, error) {
	b := newBatch(auth.Scope{}, "")
	return b, b.Scan(row)
}

func findBatch(r db.Reader, projectID, id string) (*taskBatch, error) {
	b := newBatch(auth.Scope{ProjectID: projectID}, id)
	return b, b.Load(r)
}

// changeBatch loads a batch, changes it and saves it, within a write that holds its lock.
func changeBatch(tx *db.Tx, projectID, id string, change func(*taskBatch) error) error {
	b := newBatch(auth.Scope{ProjectID: projectID}, id)
	return b.Change(tx, func() error { return change(b) })
}

// count keeps the batch's counts, estimate and streak of failures in step with a task
// that has changed since it was loaded.
func (b *taskBatch) count(t *task) {
	b.Counts.Move(1, batch.ItemStatus(t.counted), batch.ItemStatus(t.status))

	forecast := t.forecast()
	b.Stages.Expect(t.countedForecast, -1)
	b.Stages.Expect(forecast, 1)
	if t.status == InProgress || t.status == Finished {
		b.Stages.Learn(t.countedForecast, forecast)
	}

	hasJustFailed := t.status == Failed && t.counted != Failed
	if hasJustFailed || t.redoFailure != "" {
		b.RecordFailure(cmp.Or(t.redoFailure, t.err))
	}
}
