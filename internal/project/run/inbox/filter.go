package inbox

import (
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Filter narrows the inbox by the fields that it has. The API takes a pipeline's name
// too, but this package needs its id.
type Filter struct {
	Status   loop.Status `query:"status"   json:"status,omitzero"   enum:"needs_approval,needs_response,outcome_unknown,needs_login"`
	Tool     string      `query:"tool"     json:"tool,omitzero"`
	Endpoint string      `query:"endpoint" json:"endpoint,omitzero" doc:"The name that it had when the run began."`
	Pipeline string      `query:"pipeline" json:"pipeline,omitzero" doc:"An id or a name."`
	Batch    string      `query:"batch"    json:"batch,omitzero"`
	Task     string      `query:"task"     json:"task,omitzero"`
	Prompt   string      `query:"prompt"   json:"prompt,omitzero"   doc:"A prompt's name."`
	Toolset  string      `query:"toolset"  json:"toolset,omitzero"  doc:"A toolset's name."`
	Run      string      `query:"run"      json:"run,omitzero"`
}

// splitsGroups reports whether the filter can match only part of a Group.
func (f Filter) splitsGroups() bool {
	return f.Task != "" || f.Prompt != "" || f.Toolset != "" || f.Run != ""
}

// narrow adds the filter's conditions to a query of open_calls. They fit open_call_groups
// too, unless the filter splits groups.
func (f Filter) narrow(query *db.Query) *db.Query {
	return query.
		If(f.Status != "", "status = ?", f.Status).
		If(f.Tool != "", "name = ?", f.Tool).
		If(f.Endpoint != "", "endpoint = ?", f.Endpoint).
		If(f.Pipeline != "", "pipeline_id = ?", f.Pipeline).
		If(f.Batch != "", "batch_id = ?", f.Batch).
		If(f.Run != "", "run_id = ?", f.Run).
		If(f.Task != "", "EXISTS (SELECT 1 FROM runs WHERE id = run_id AND task_id = ?)", f.Task).
		If(f.Prompt != "", "EXISTS (SELECT 1 FROM runs WHERE id = run_id AND prompt_name = ?)", f.Prompt).
		If(f.Toolset != "", "EXISTS (SELECT 1 FROM runs WHERE id = run_id AND toolset_name = ?)", f.Toolset)
}

// An item is a row of open_calls.
type item struct {
	ItemID
	openedAt time.Time
}

// items returns a page of the matching items that arrived later than after, and no later
// than asOf, oldest first.
func (f Filter) items(r db.Reader, scope auth.Scope, after, asOf int64, limit int) ([]item, error) {
	scan := func(row db.Row) (it item, err error) {
		err = row.Scan(&it.RunID, &it.CallID, &it.Arrival, db.Time(&it.openedAt))
		return it, err
	}
	query := db.Select(`SELECT run_id, call_id, number, opened_at FROM open_calls WHERE project_id = $1 AND number > $2 AND number <= $3`,
		scope.ProjectID, after, asOf)
	return db.Fetch(r, scan, f.narrow(query).Ascending("number", db.Page{Limit: limit}))
}
