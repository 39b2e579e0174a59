package pipeline

import (
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const selectTasks = `
	SELECT id, org_id, project_id, pipeline_id, batch_id, position, version, revision, status, node, error, progress, fields, extra, updated_at
	FROM tasks `

// scanTask leaves the task's versions as bare keys, for tasks to look up.
func scanTask(row db.Row) (*task, error) {
	t := &task{version: &version{}}
	err := row.Scan(&t.id, &t.scope.OrgID, &t.scope.ProjectID, &t.version.pipelineID, &t.batchID, &t.position, &t.version.number, &t.revision,
		&t.status, &t.node, &t.err, db.JSON(&t.progress), db.JSON(&t.values), db.JSON(&t.extra), db.Time(&t.updatedAt))
	t.counted, t.storedNode = t.status, t.node
	return t, err
}

// tasks returns the tasks that a query of selectTasks finds.
func (s *Service) tasks(r db.Reader, query *db.Query) ([]*task, error) {
	tasks, err := db.Fetch(r, scanTask, query)
	for i := 0; i < len(tasks) && err == nil; i++ {
		t := tasks[i]
		t.version, err = s.version(r, t.version.versionKey)
		if t.generator = t.version; err == nil && t.Redo != nil {
			t.generator, err = s.version(r, versionKey{t.version.pipelineID, t.Redo.Version})
		}
		if err == nil {
			t.countedForecast = t.forecast()
		}
	}
	return tasks, err
}

func (s *Service) task(r db.Reader, projectID, id string) (*task, error) {
	tasks, err := s.tasks(r, db.Select(selectTasks+`WHERE project_id = $1 AND id = $2`, projectID, id))
	if err == nil && tasks == nil {
		err = fault.NotFound("task", id)
	}
	if err != nil {
		return nil, err
	}
	return tasks[0], nil
}

// changeTask applies a change to a task and its batch, and saves both.
func (s *Service) changeTask(tx *db.Tx, projectID, id string, change func(*taskBatch, *task) error) error {
	t, err := s.task(tx.Reader, projectID, id)
	if err != nil {
		return err
	}
	return changeBatch(tx, projectID, t.batchID, func(b *taskBatch) error {
		if err := change(b, t); err != nil {
			return err
		}
		return s.save(tx, b, t)
	})
}

// due reports whether the feeder has something to do for the task.
func (t *task) due() bool { return t.status == Pending || len(t.wanted()) > 0 }

// save stores a task, and has its assignment, its runs and its batch's counts follow. It
// returns batch.ErrStale if the task has changed since it was read.
func (s *Service) save(tx *db.Tx, b *taskBatch, t *task) error {
	t.lapseSendAgain()
	previous := t.Assignment
	if !t.wantsPerson() {
		t.Assignment = ""
	} else if previous == "" || t.node != t.storedNode {
		t.Assignment = db.NewID("asg")
	}
	t.updatedAt = db.Now()
	err := tx.ExecOr(batch.ErrStale, `
		UPDATE tasks SET revision = revision + 1, version = $3, status = $4, node = $5, due = $6, flags = $7, error = $8,
			progress = $9, fields = $10, words = $11, updated_at = $12, review = $13, field_versions = $14
		WHERE id = $1 AND revision = $2`,
		t.id, t.revision, t.version.number, t.status, t.node, t.due(), t.flags(), storable(t.err),
		db.JSON(&t.progress), db.JSON(t.values), words(t.values, t.extra), db.Time(&t.updatedAt), t.Review, t.versionTags())
	if err == nil && t.Assignment != previous {
		err = reassign(tx, t, previous)
	}
	for i := 0; i < len(t.abandoned) && err == nil; i++ {
		err = s.Runs.Abandon(tx, t.scope, t.abandoned[i])
	}
	if err == nil {
		b.count(t)
	}
	return err
}

// words returns the text that a search looks through.
func words(objects ...rawjson.Object) string {
	var text strings.Builder
	for _, object := range objects {
		for _, member := range object {
			text.WriteString(document.AsText(member.Value))
			text.WriteByte('\n')
		}
	}
	return storable(strings.ToLower(text.String()))
}

// storable drops the one character that PostgreSQL cannot keep in text.
func storable(text string) string { return strings.ReplaceAll(text, "\x00", "") }
