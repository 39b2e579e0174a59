package run

import (
	"context"
	"strconv"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// An InboxFilter narrows the inbox by the fields that it has.
type InboxFilter struct {
	Status   loop.Status `query:"status"   json:"status,omitzero"   enum:"needs_approval,needs_response,outcome_unknown,needs_login"`
	Tool     string      `query:"tool"     json:"tool,omitzero"`
	Endpoint string      `query:"endpoint" json:"endpoint,omitzero" doc:"The name that it had when the run began."`
	Pipeline string      `query:"pipeline" json:"pipeline,omitzero" doc:"An id or a name."`
	Batch    string      `query:"batch"    json:"batch,omitzero"`
	Task     string      `query:"task"     json:"task,omitzero"`
	Prompt   string      `query:"prompt"   json:"prompt,omitzero"   doc:"A prompt's name."`
	Run      string      `query:"run"      json:"run,omitzero"`
}

// splitsGroups reports whether the filter asks for what open_call_groups does not have.
func (f InboxFilter) splitsGroups() bool { return f.Task != "" || f.Prompt != "" || f.Run != "" }

// narrow serves open_calls, and open_call_groups unless the filter splits them. Its pipeline is an id.
func (f InboxFilter) narrow(query *db.Query) *db.Query {
	return query.
		If(f.Status != "", "status = ?", f.Status).
		If(f.Tool != "", "name = ?", f.Tool).
		If(f.Endpoint != "", "endpoint = ?", f.Endpoint).
		If(f.Pipeline != "", "pipeline_id = ?", f.Pipeline).
		If(f.Batch != "", "batch_id = ?", f.Batch).
		If(f.Run != "", "run_id = ?", f.Run).
		If(f.Task != "", "EXISTS (SELECT 1 FROM runs WHERE id = run_id AND task_id = ?)", f.Task).
		If(f.Prompt != "", "EXISTS (SELECT 1 FROM runs WHERE id = run_id AND prompt_name = ?)", f.Prompt)
}

// An InboxSummary counts the open calls that match a filter.
type InboxSummary struct {
	Total  int          `json:"total"`
	AsOf   int64        `json:"as_of" doc:"Marks this moment. An answer in bulk that gives it leaves alone the calls that have arrived since."`
	Groups []InboxGroup `json:"groups"`
}

// An InboxGroup counts the open calls that are alike in these fields.
type InboxGroup struct {
	Status     loop.Status `json:"status" enum:"needs_approval,needs_response,outcome_unknown,needs_login"`
	Tool       string      `json:"tool"`
	Endpoint   string      `json:"endpoint"`
	PipelineID string      `json:"pipeline_id"`
	BatchID    string      `json:"batch_id"`
	Calls      int         `json:"calls"`
}

// InboxSummary counts a project's open calls. Unless the filter names a run, a task or a
// prompt, the cost does not grow with them. The filter's pipeline is an id.
func (s *Service) InboxSummary(ctx context.Context, scope auth.Scope, filter InboxFilter) (summary InboxSummary, err error) {
	scan := func(row db.Row) (g InboxGroup, err error) {
		err = row.Scan(append(g.columns(), &g.Calls, &summary.AsOf)...)
		summary.Total += g.Calls
		return g, err
	}
	// One statement, so that the clock is read at the moment of the counts.
	count := `calls, (SELECT openings FROM inbox_clock) FROM open_call_groups`
	if filter.splitsGroups() {
		count = `count(*), (SELECT openings FROM inbox_clock) FROM open_calls`
	}
	query := filter.narrow(db.Select(`SELECT `+groupColumns+`, `+count+` WHERE project_id = $1`, scope.ProjectID))
	if filter.splitsGroups() {
		query = query.GroupBy(groupColumns)
	}
	summary.Groups, err = db.Fetch(s.DB.Read(ctx), scan, query)
	return summary, err
}

// An Inbox is a page of open calls, oldest first.
type Inbox struct {
	Items      []OpenCall `json:"items"`
	NextCursor *string    `json:"next_cursor" doc:"Pass this as cursor for the next page. It is null on the last."`
	InboxSummary
}

// An OpenCall is a call that waits for a person.
type OpenCall struct {
	ID        string    `json:"id" doc:"Of this wait. A call that comes to wait again gets another."`
	Call      Call      `json:"call"`
	RunID     string    `json:"run_id"`
	RunStatus Status    `json:"run_status" enum:"queued,running,waiting,completed,failed,cancelled"`
	Prompt    string    `json:"prompt" doc:"The prompt's name, if it has one."`
	OpenedAt  time.Time `json:"opened_at"`
	Arrival   int64     `json:"arrival" doc:"Its place in the order of arrival, as as_of counts it."`
	Purpose
}

// Inbox lists a project's open calls. The filter's pipeline is an id.
func (s *Service) Inbox(ctx context.Context, scope auth.Scope, filter InboxFilter, page db.Page) (inbox Inbox, err error) {
	after, err := page.Number(0)
	if err != nil {
		return inbox, err
	}
	if inbox.InboxSummary, err = s.InboxSummary(ctx, scope, filter); err != nil {
		return inbox, err
	}
	openings, err := filter.openings(s.DB.Read(ctx), scope, after, inbox.AsOf, page.Limit)
	if err != nil {
		return inbox, err
	}
	list := db.Paged(page, openings, func(o opening) string { return strconv.FormatInt(o.number, 10) })
	inbox.NextCursor = list.NextCursor
	run := &state{}
	for _, o := range list.Items {
		if run.ID != o.runID {
			if run, err = load(s.DB.Read(ctx), scope, o.runID); err != nil {
				return inbox, err
			}
		}
		if call, _ := run.call(o.callID); call.Status.Open() { // or else it has just been answered
			inbox.Items = append(inbox.Items, run.openCall(o, call))
		}
	}
	return inbox, nil
}

// openings returns a page of those whose numbers are above after and at most asOf.
func (f InboxFilter) openings(r db.Reader, scope auth.Scope, after, asOf int64, limit int) ([]opening, error) {
	scan := func(row db.Row) (o opening, err error) {
		err = row.Scan(&o.runID, &o.callID, &o.number, db.Time(&o.at))
		return o, err
	}
	query := db.Select(`SELECT run_id, call_id, number, opened_at FROM open_calls WHERE project_id = $1 AND number > $2 AND number <= $3`,
		scope.ProjectID, after, asOf)
	return db.Fetch(r, scan, f.narrow(query).Ascending("number", db.Page{Limit: limit}))
}

func (s *state) openCall(o opening, call loop.Call) OpenCall {
	return OpenCall{
		ID: o.id(), Call: s.readableCall(call), OpenedAt: o.at, Arrival: o.number,
		RunID: s.ID, RunStatus: s.Status, Prompt: s.Prompt, Purpose: s.Purpose,
	}
}
