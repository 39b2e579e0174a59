package pipeline

import (
	"cmp"
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A TaskHistory is a task with all that was done for it, oldest first.
type TaskHistory struct {
	Task
	Runs        []FieldRun   `json:"runs"`
	Submissions []Submission `json:"submissions"`
}

// A FieldRun is a run that was to generate a field.
type FieldRun struct {
	Field   string  `json:"field"`
	Version int     `json:"version" doc:"Of the pipeline, whose prompt it ran."`
	Current bool    `json:"current" doc:"The field's value is this run's."`
	Run     run.Run `json:"run"`
}

// A Submission is a person's finished assignment.
type Submission struct {
	Node     string `json:"node"`
	Kind     string `json:"kind" enum:"subtask,review"`
	PersonID string `json:"person_id"`
	Person   string `json:"person"`
	Answer
	SubmittedAt time.Time `json:"submitted_at"`
}

// Task returns a task's history.
func (s *Service) Task(ctx context.Context, scope auth.Scope, id string) (h TaskHistory, err error) {
	r := s.DB.Read(ctx)
	t, err := s.task(r, scope.ProjectID, id)
	if err != nil {
		return h, err
	}
	scanRun := func(row db.Row) (f FieldRun, err error) {
		err = row.Scan(&f.Run.ID, &f.Field, &f.Version)
		f.Current = t.hasValueFrom(f.Run.ID)
		return f, err
	}
	scanSubmission := func(row db.Row) (s Submission, err error) {
		err = row.Scan(&s.Node, &s.Kind, &s.PersonID, &s.Person, db.JSON(&s.Answer), db.Time(&s.SubmittedAt))
		return s, err
	}
	runs, runsErr := db.Fetch(r, scanRun, db.Select(`SELECT run_id, field, version FROM generations WHERE TRUE`).In("task_id", t.lineOfTasks()).OrderBy("run_id"))
	submissions, err := db.Fetch(r, scanSubmission,
		db.Select(`SELECT node, kind, holder, holder_name, answer, updated_at FROM assignments WHERE status = 'submitted'`).In("task_id", t.lineOfTasks()).OrderBy("id"))
	err = cmp.Or(err, runsErr)
	for i := 0; i < len(runs) && err == nil; i++ {
		runs[i].Run, err = s.Runs.Get(ctx, scope, runs[i].Run.ID)
	}
	return TaskHistory{Task: t.view(), Runs: runs, Submissions: submissions}, err
}
