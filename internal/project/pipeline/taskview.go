package pipeline

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Task is one row, as owners and viewers see it.
type Task struct {
	ID         string         `json:"id"`
	PipelineID string         `json:"pipeline_id"`
	BatchID    string         `json:"batch_id"`
	Row        int            `json:"row"         doc:"Its place in its batch, from 1."`
	Version    int            `json:"version"     doc:"That the task is on. Its values may be from others: see versions."`
	Status     Status         `json:"status"      enum:"pending,in_progress,finished,failed,cancelled,quarantined"`
	Node       string         `json:"node"`
	WaitingFor string         `json:"waiting_for" enum:",person,owner" doc:"A person takes its assignment, and an owner answers its waiting run, unless a login lets that go on."`
	Fields     rawjson.Object `json:"fields"      doc:"Each input and field that has a value."`
	Originals  rawjson.Object `json:"originals"   doc:"The model's own value of each field that a person has corrected."`
	Versions   map[string]int `json:"versions"    doc:"The version whose prompt generated each LLM field's value."`
	Stale      []string       `json:"stale"       doc:"The LLM fields that were generated from a value which has changed since."`
	Extra      rawjson.Object `json:"extra"       doc:"The file's other columns."`
	Error      string         `json:"error"       doc:"Why it has failed, or why a field was not generated again."`
	Flags      []Flag         `json:"flags"       enum:"tool_error,round_limit,budget,max_tokens,stale,regenerate_failed"`
	Review     Verdict        `json:"review"      enum:",passed,failed" doc:"The latest."`
	Reason     string         `json:"review_reason" doc:"Of the latest failed review."`
	CostUSD    *float64       `json:"cost_usd"`
	Tokens     int64          `json:"tokens"`
	UpdatedAt  time.Time      `json:"updated_at"`
}

// view returns the task as the API shows it. Contributors get an Assignment in its place.
func (t *task) view() Task {
	v := Task{
		ID:         t.id,
		PipelineID: t.version.pipelineID,
		BatchID:    t.batchID,
		Row:        t.position,
		Version:    t.version.number,
		Status:     t.status,
		Node:       t.node,
		WaitingFor: t.waitingFor(),
		Fields:     t.values,
		Versions:   t.fieldVersions(),
		Stale:      t.staleFields(),
		Extra:      t.extra,
		Error:      t.errorText(),
		Flags:      t.flags().names(),
		Review:     t.Review,
		Reason:     t.Reason,
		CostUSD:    t.Spent.Cost(),
		Tokens:     t.Spent.Tokens,
		UpdatedAt:  t.updatedAt,
	}
	for _, field := range t.values {
		if from := t.Origins[field.Name]; from.isCorrected() {
			v.Originals.Set(field.Name, from.Original)
		}
	}
	return v
}

// waitingFor returns Task.WaitingFor.
func (t *task) waitingFor() string {
	for _, a := range t.Attempts {
		if a.Waiting {
			return "owner"
		}
	}
	if t.Assignment != "" {
		return "person"
	}
	return ""
}

// errorText says why the task has failed, or else which fields were not generated again.
func (t *task) errorText() string {
	var failures []string
	for _, field := range slices.Sorted(maps.Keys(t.RegenerationErrors)) {
		failures = append(failures, field+" was not generated again: "+t.RegenerationErrors[field])
	}
	return cmp.Or(t.err, strings.Join(failures, "\n"))
}

// Tasks lists the chosen tasks of a pipeline, in the order of their rows.
func (s *Service) Tasks(ctx context.Context, scope auth.Scope, ref string, filter TaskFilter, page db.Page) (list db.List[Task], err error) {
	r := s.DB.Read(ctx)
	key, err := latestVersion(r, scope, ref)
	if err != nil {
		return list, err
	}
	if err := filter.validate(r, key.pipelineID); err != nil {
		return list, err
	}
	tasks, err := s.loadTaskPage(r, filter.query(key.pipelineID), page)
	if err != nil {
		return list, err
	}
	list = db.List[Task]{Items: make([]Task, len(tasks.Items)), NextCursor: tasks.NextCursor}
	for i, t := range tasks.Items {
		list.Items[i] = t.view()
	}
	return list, nil
}

// A TaskHistory is a task with all that was done for its row, oldest first. That includes
// what was done in the earlier batches of its source.
type TaskHistory struct {
	Task
	Runs        []FieldRun   `json:"runs"`
	Submissions []Submission `json:"submissions"`
}

// A FieldRun is a run that was started to generate a field, whether or not it did.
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

// Task returns a task with its history.
func (s *Service) Task(ctx context.Context, scope auth.Scope, id string) (TaskHistory, error) {
	t, err := s.loadTask(s.DB.Read(ctx), scope.ProjectID, id)
	if err != nil {
		return TaskHistory{}, err
	}
	runs, err := s.runsOf(ctx, scope, t)
	if err != nil {
		return TaskHistory{}, err
	}
	query := db.Select(`SELECT node, kind, holder, holder_name, answer, updated_at FROM assignments WHERE status = 'submitted'`)
	submissions, err := db.Fetch(s.DB.Read(ctx), scanSubmission, query.In("task_id", t.selfAndAncestors()).OrderBy("id"))
	return TaskHistory{Task: t.view(), Runs: runs, Submissions: submissions}, err
}

// runsOf returns TaskHistory.Runs.
func (s *Service) runsOf(ctx context.Context, scope auth.Scope, t *task) (runs []FieldRun, err error) {
	query := db.Select(selectFieldRuns+`WHERE TRUE`).In("task_id", t.selfAndAncestors()).OrderBy("run_id")
	stored, err := db.Fetch(s.DB.Read(ctx), scanFieldRun, query)
	if err != nil {
		return nil, err
	}
	for _, f := range stored {
		r, err := s.Runs.Get(ctx, scope, f.runID)
		if err != nil {
			return nil, err
		}
		runs = append(runs, FieldRun{Field: f.field, Version: f.version, Current: t.hasValueFrom(f.runID), Run: r})
	}
	return runs, nil
}

func scanSubmission(row db.Row) (s Submission, err error) {
	err = row.Scan(&s.Node, &s.Kind, &s.PersonID, &s.Person, db.JSON(&s.Answer), db.Time(&s.SubmittedAt))
	return s, err
}
