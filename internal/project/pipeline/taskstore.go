package pipeline

import (
	"context"
	"iter"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// selectTasks begins a query for loadTasks.
const selectTasks = `
	SELECT id, org_id, project_id, pipeline_id, batch_id, position, version, revision, status, node, error, progress, fields, extra, updated_at
	FROM tasks `

// scanTask reads a row of selectTasks. The task's version has only its key, until
// attachVersions replaces it.
func scanTask(row db.Row) (*task, error) {
	t := &task{version: &version{}}
	err := row.Scan(&t.id, &t.scope.OrgID, &t.scope.ProjectID, &t.version.pipelineID, &t.batchID, &t.position, &t.version.number, &t.revision,
		&t.status, &t.node, &t.err, db.JSON(&t.progress), db.JSON(&t.values), db.JSON(&t.extra), db.Time(&t.updatedAt))
	return t, err
}

// loadTasks returns the tasks that a query of selectTasks finds.
func (s *Service) loadTasks(r db.Reader, query *db.Query) ([]*task, error) {
	tasks, err := db.Fetch(r, scanTask, query)
	if err != nil {
		return nil, err
	}
	for _, t := range tasks {
		if err := s.attachVersions(r, t); err != nil {
			return nil, err
		}
		t.storedStatus = t.status
		t.storedNode = t.node
		t.storedForecast = t.forecast()
	}
	return tasks, nil
}

// attachVersions gives a scanned task its compiled versions.
func (s *Service) attachVersions(r db.Reader, t *task) (err error) {
	t.version, err = s.loadVersion(r, t.version.versionKey)
	if err != nil {
		return err
	}
	t.promptVersion = t.version
	if t.Regenerating != nil {
		t.promptVersion, err = s.loadVersion(r, versionKey{t.version.pipelineID, t.Regenerating.Version})
	}
	return err
}

// loadTask returns one task. A task of another project is not found.
func (s *Service) loadTask(r db.Reader, projectID, id string) (*task, error) {
	tasks, err := s.loadTasks(r, db.Select(selectTasks+`WHERE project_id = $1 AND id = $2`, projectID, id))
	if err != nil {
		return nil, err
	}
	if len(tasks) == 0 {
		return nil, fault.NotFound("task", id)
	}
	return tasks[0], nil
}

// loadTaskPage returns one page of a query's tasks, in the order of their rows.
func (s *Service) loadTaskPage(r db.Reader, query *db.Query, page db.Page) (db.List[*task], error) {
	tasks, err := s.loadTasks(r, query.Ascending("id", page))
	return db.Paged(page, tasks, func(t *task) string { return t.id }), err
}

// walkTasks yields all of a query's tasks in the order of their rows, and holds only a
// page of them at a time. It calls query once for each page. An error ends the sequence.
func (s *Service) walkTasks(r db.Reader, query func() *db.Query) iter.Seq2[*task, error] {
	return db.Walk(db.Page{Limit: 200}, func(page db.Page) (db.List[*task], error) {
		return s.loadTaskPage(r, query(), page)
	})
}

// filteredTasks is walkTasks for the tasks of a pipeline that a valid filter chooses.
func (s *Service) filteredTasks(ctx context.Context, pipelineID string, filter TaskFilter) iter.Seq2[*task, error] {
	return s.walkTasks(s.DB.Read(ctx), func() *db.Query { return filter.query(pipelineID) })
}

// changeTask loads a task and its batch, changes them and saves both, within a write
// that holds the batch's lock.
func (s *Service) changeTask(tx *db.Tx, projectID, id string, change func(*taskBatch, *task) error) error {
	t, err := s.loadTask(tx.Reader, projectID, id)
	if err != nil {
		return err
	}
	return changeBatch(tx, projectID, t.batchID, func(b *taskBatch) error {
		if err := change(b, t); err != nil {
			return err
		}
		return s.saveTask(tx, b, t)
	})
}

// saveTask stores a task, and makes the rest agree with it: it opens or withdraws its
// assignment, cancels the runs that it has abandoned, and updates the counts in b, which
// the caller saves. It returns batch.ErrStale if the task has changed since it was loaded.
// A task that has been saved must be loaded again before a further change.
func (s *Service) saveTask(tx *db.Tx, b *taskBatch, t *task) error {
	t.expireSendAgain()
	previous := t.Assignment
	if !t.awaitsPerson() {
		t.Assignment = ""
	} else if previous == "" || t.node != t.storedNode {
		t.Assignment = db.NewID("asg")
	}
	t.updatedAt = db.Now()

	err := tx.ExecOr(batch.ErrStale, `
		UPDATE tasks SET revision = revision + 1, version = $3, status = $4, node = $5, due = $6, flags = $7, error = $8,
			progress = $9, fields = $10, words = $11, updated_at = $12, review = $13, field_versions = $14
		WHERE id = $1 AND revision = $2`,
		t.id, t.revision, t.version.number, t.status, t.node, t.isDue(), t.flags(), withoutNUL(t.err),
		db.JSON(&t.progress), db.JSON(t.values), searchText(withFileNames(t.version.Inputs, t.values), t.extra), db.Time(&t.updatedAt), t.Review, t.versionTags())
	if err != nil {
		return err
	}
	if t.Assignment != previous {
		if err := replaceAssignment(tx, t, previous); err != nil {
			return err
		}
	}
	for _, runID := range t.abandonedRuns {
		if err := s.Runs.Abandon(tx, t.scope, runID); err != nil {
			return err
		}
	}
	b.count(t)
	return nil
}

// searchText returns the text of all the objects' values, in lower case, for a filter's
// search to look through.
func searchText(objects ...rawjson.Object) string {
	var text strings.Builder
	for _, object := range objects {
		for _, member := range object {
			text.WriteString(document.AsText(member.Value))
			text.WriteByte('\n')
		}
	}
	return withoutNUL(strings.ToLower(text.String()))
}

// withoutNUL drops the one character that PostgreSQL cannot keep in text.
func withoutNUL(text string) string { return strings.ReplaceAll(text, "\x00", "") }
