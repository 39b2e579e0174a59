package pipeline

import (
	"context"
	"iter"
	"strings"
	"time"

	"github.com/toolroom-dev/toolroom/internal/auth"
	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/fault"
	"github.com/toolroom-dev/toolroom/internal/rawjson"
)

// A TaskFilter narrows a pipeline's tasks by the fields that it has.
type TaskFilter struct {
	IDs     []string `json:"ids,omitzero"     query:"ids"     doc:"Up to 1,000."`
	Batch   string   `json:"batch,omitzero"   query:"batch"`
	Status  Status   `json:"status,omitzero"  query:"status"  enum:"pending,in_progress,finished,failed,cancelled,quarantined"`
	Node    string   `json:"node,omitzero"    query:"node"    doc:"Where the task is now."`
	Version int      `json:"version,omitzero" query:"version"`
	Flag    Flag     `json:"flag,omitzero"    query:"flag"    enum:"tool_error,round_limit,max_tokens"`
	Review  Verdict  `json:"review,omitzero"  query:"review"  enum:"passed,failed" doc:"The latest."`
	Search  string   `json:"search,omitzero"  query:"search"  doc:"Text in any input, extra column or field, in any letter case."`
}

func (f TaskFilter) check() error {
	switch {
	case f.IDs != nil && len(f.IDs) == 0 || len(f.IDs) > 1000: // an empty choice must not stand for all
		return fault.Invalid("ids", "must hold from 1 to 1000 ids")
	case f.Status != "" && new(Counts).byStatus()[f.Status] == nil:
		return fault.Invalid("status", "must be pending, in_progress, finished, failed, cancelled or quarantined")
	case f.Flag != "" && f.Flag.bit() == 0:
		return fault.Invalid("flag", "must be tool_error, round_limit or max_tokens")
	case f.Review != "" && f.Review != Passed && f.Review != Rejected:
		return fault.Invalid("review", "must be passed or failed")
	case len(f.Search) > 1000:
		return fault.Invalid("search", "is longer than 1000 bytes")
	default:
		return fault.Between("version", f.Version, 0, 1<<30)
	}
}

const ofPipeline = `WHERE pipeline_id = $1 AND batch_id NOT IN (SELECT id FROM batches WHERE hidden)`

func (f TaskFilter) narrow(q *db.Query) *db.Query {
	pattern := "%" + strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`).Replace(storable(strings.ToLower(f.Search))) + "%"
	return q.In("id", f.IDs).
		If(f.Batch != "", "batch_id = ?", f.Batch).
		If(f.Status != "", "status = ?", f.Status).
		If(f.Node != "", "node <> ''").
		If(f.Node != "", "node = ?", f.Node).
		If(f.Version != 0, "version = ?", f.Version).
		If(f.Flag != "", "flags <> 0").
		If(f.Flag != "", "flags & ? <> 0", f.Flag.bit()).
		If(f.Review != "", "review = ?", f.Review).
		If(f.Search != "", `words LIKE ? ESCAPE '\'`, pattern)
}

// A Task is one row, as owners and viewers see it.
type Task struct {
	ID         string         `json:"id"`
	PipelineID string         `json:"pipeline_id"`
	BatchID    string         `json:"batch_id"`
	Row        int            `json:"row"         doc:"Its place in its batch, from 1."`
	Version    int            `json:"version"`
	Status     Status         `json:"status"      enum:"pending,in_progress,finished,failed,cancelled,quarantined"`
	Node       string         `json:"node"`
	WaitingFor string         `json:"waiting_for" enum:",person,owner" doc:"A person takes its assignment, and an owner answers its waiting run."`
	Fields     rawjson.Object `json:"fields"      doc:"Each input and field that has a value."`
	Originals  rawjson.Object `json:"originals"   doc:"The model's own value of each field that a person has corrected."`
	Extra      rawjson.Object `json:"extra"       doc:"The file's other columns."`
	Error      string         `json:"error"`
	Flags      []Flag         `json:"flags"       enum:"tool_error,round_limit,max_tokens"`
	Review     Verdict        `json:"review"      enum:",passed,failed" doc:"The latest."`
	Reason     string         `json:"review_reason" doc:"Of the latest failed review."`
	CostUSD    *float64       `json:"cost_usd"`
	Tokens     int64          `json:"tokens"`
	UpdatedAt  time.Time      `json:"updated_at"`
}

func (t *task) view() Task {
	v := Task{
		ID: t.id, PipelineID: t.version.pipelineID, BatchID: t.batchID, Row: t.position, Version: t.version.number, Status: t.status, Node: t.node,
		Fields: t.values, Extra: t.extra, Error: t.err, Flags: t.flags().names(), Review: t.Review, Reason: t.Reason,
		CostUSD: t.Spent.cost(), Tokens: t.Spent.Tokens, UpdatedAt: t.updatedAt,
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

func (s *Service) page(ctx context.Context, pipelineID string, filter TaskFilter, page db.Page) (db.List[*task], error) {
	if err := filter.check(); err != nil {
		return db.List[*task]{}, err
	}
	tasks, err := s.tasks(s.DB.Read(ctx), filter.narrow(db.Select(selectTasks+ofPipeline, pipelineID)).Ascending("id", page))
	return db.Paged(page, tasks, func(t *task) string { return t.id }), err
}

// Tasks lists a pipeline's tasks in the order of their rows.
func (s *Service) Tasks(ctx context.Context, scope auth.Scope, ref string, filter TaskFilter, page db.Page) (list db.List[Task], err error) {
	key, err := find(s.DB.Read(ctx), scope, ref)
	if err != nil {
		return list, err
	}
	tasks, err := s.page(ctx, key.pipelineID, filter, page)
	list = db.List[Task]{Items: make([]Task, len(tasks.Items)), NextCursor: tasks.NextCursor}
	for i, t := range tasks.Items {
		list.Items[i] = t.view()
	}
	return list, err
}

// each yields the chosen tasks in the order of their rows, and holds a page of them at a time.
func (s *Service) each(ctx context.Context, pipelineID string, filter TaskFilter) iter.Seq2[*task, error] {
	return func(yield func(*task, error) bool) {
		for page := (db.Page{Limit: 200}); ; {
			list, err := s.page(ctx, pipelineID, filter, page)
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
