package pipeline

import (
	"context"
	"iter"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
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
	WaitingFor string         `json:"waiting_for" enum:",person,owner" doc:"A person takes its assignment, and an owner answers its waiting run."`
	Fields     rawjson.Object `json:"fields"      doc:"Each input and field that has a value."`
	Originals  rawjson.Object `json:"originals"   doc:"The model's own value of each field that a person has corrected."`
	Versions   map[string]int `json:"versions"    doc:"The version whose prompt generated each LLM field's value."`
	Stale      []string       `json:"stale"       doc:"The LLM fields that were generated from a value which has changed since."`
	Extra      rawjson.Object `json:"extra"       doc:"The file's other columns."`
	Error      string         `json:"error"       doc:"Why it has failed, or why a field was not generated again."`
	Flags      []Flag         `json:"flags"       enum:"tool_error,round_limit,max_tokens,stale,regenerate_failed"`
	Review     Verdict        `json:"review"      enum:",passed,failed" doc:"The latest."`
	Reason     string         `json:"review_reason" doc:"Of the latest failed review."`
	CostUSD    *float64       `json:"cost_usd"`
	Tokens     int64          `json:"tokens"`
	UpdatedAt  time.Time      `json:"updated_at"`
}

func (t *task) view() Task {
	v := Task{
		ID: t.id, PipelineID: t.version.pipelineID, BatchID: t.batchID, Row: t.position, Version: t.version.number, Status: t.status, Node: t.node,
		Fields: t.values, Versions: t.fieldVersions(), Stale: t.stale(), Extra: t.extra,
		Error: t.errorText(), Flags: t.flags().names(), Review: t.Review, Reason: t.Reason,
		CostUSD: t.Spent.Cost(), Tokens: t.Spent.Tokens, UpdatedAt: t.updatedAt,
	}
	for _, field := range t.values {
		if original := t.Origins[field.Name].Original; original != nil {
			v.Originals.Set(field.Name, original)
		}
	}
	if t.Assignment != "" {
		v.WaitingFor = "person"
	}
	for _, a := range t.Attempts {
		if a.Waiting {
			v.WaitingFor = "owner"
		}
	}
	return v
}

func (s *Service) page(r db.Reader, query *db.Query, page db.Page) (db.List[*task], error) {
	tasks, err := s.tasks(r, query.Ascending("id", page))
	return db.Paged(page, tasks, func(t *task) string { return t.id }), err
}

// Tasks lists a pipeline's tasks in the order of their rows.
func (s *Service) Tasks(ctx context.Context, scope auth.Scope, ref string, filter TaskFilter, page db.Page) (list db.List[Task], err error) {
	key, err := find(s.DB.Read(ctx), scope, ref)
	if err == nil {
		err = filter.check(s.DB.Read(ctx), key.pipelineID)
	}
	if err != nil {
		return list, err
	}
	tasks, err := s.page(s.DB.Read(ctx), filter.query(key.pipelineID), page)
	list = db.List[Task]{Items: make([]Task, len(tasks.Items)), NextCursor: tasks.NextCursor}
	for i, t := range tasks.Items {
		list.Items[i] = t.view()
	}
	return list, err
}

// each yields the chosen tasks in the order of their rows, and holds a page of them at a time.
func (s *Service) each(ctx context.Context, pipelineID string, filter TaskFilter) iter.Seq2[*task, error] {
	return s.walk(s.DB.Read(ctx), func() *db.Query { return filter.query(pipelineID) })
}

// walk is each for any query of tasks. It calls query once for each page.
func (s *Service) walk(r db.Reader, query func() *db.Query) iter.Seq2[*task, error] {
	return func(yield func(*task, error) bool) {
		for page := (db.Page{Limit: 200}); ; {
			list, err := s.page(r, query(), page)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, t := range list.Items {
				if !yield(t, nil) {
					return
				}
			}
			if list.NextCursor == nil {
				return
			}
			page.Cursor = *list.NextCursor
		}
	}
}
