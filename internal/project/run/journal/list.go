package journal

import (
	"cmp"
	"slices"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Filter narrows a list of runs by the fields that it has. The API takes a pipeline's
// name too, but List needs its id.
type Filter struct {
	Status     run.Status   `query:"status" enum:"queued,running,waiting,completed,failed,cancelled"`
	Prompt     string       `query:"prompt" doc:"A prompt's name."`
	Toolset    string       `query:"toolset" doc:"A toolset's name, for the calls of MCP clients."`
	Session    string       `query:"session"`
	Pipeline   string       `query:"pipeline" doc:"An id or a name."`
	Batch      string       `query:"batch"`
	Task       string       `query:"task"`
	StartedBy  string       `query:"started_by" doc:"The id of a person or a token."`
	Model      string       `query:"model"`
	Tools      run.ToolMode `query:"tools"  enum:"live,recorded"`
	ForkedFrom string       `query:"forked_from" doc:"A run's id."`
	SideRun    run.SideRun  `query:"side_run" enum:"judge,simulator,user,any,none" doc:"With any, all side runs. With none, the runs that are not side runs."`
	OfRun      string       `query:"of_run" doc:"A run's id, for its side runs."`
	Since      time.Time    `query:"since"  doc:"Runs created at or after this time."`
	Until      time.Time    `query:"until"  doc:"Runs created before this time."`
	Order      Order        `query:"order"  enum:"newest,oldest" doc:"Which runs come first. The newest do by default."`

	// Metadata has, by key, the text of a value that a run's metadata must hold. See termsOf.
	Metadata map[string]string
}

// An Order says which runs come first in a list. The zero value puts the newest first.
type Order string

// OldestFirst is the order in which runs were created.
const OldestFirst Order = "oldest"

// maxMetadataFilters is the most keys that a Filter's Metadata may have.
const maxMetadataFilters = 10

// In a Filter, these keep to the side runs, or leave them all out.
const (
	AnySideRun run.SideRun = "any"
	NoSideRun  run.SideRun = "none"
)

// idDrift is more than the time in a run's id can differ from that of its creation.
const idDrift = time.Minute

// IDAfter returns an id that sorts after that of every run that was created before t. As a
// bound in a query, it lets an index on ids pass over all later runs.
func IDAfter(t time.Time) string { return db.FirstID("run", t.Add(idDrift)) }

// List returns a page of the runs that the scope may see. It reads only their rows, whose
// outcome is as of the run's last stop.
func List(r db.Reader, scope auth.Scope, filter Filter, page db.Page) (db.List[run.Summary], error) {
	if len(filter.Metadata) > maxMetadataFilters {
		return db.List[run.Summary]{}, fault.Invalid("metadata", "a list takes at most %d filters by metadata, not %d", maxMetadataFilters, len(filter.Metadata))
	}
	query, idColumn, err := filter.byMetadata(r, scope)
	if err != nil {
		return db.List[run.Summary]{}, err
	}
	// A cursor is a closer bound on the ids than the time that lies on its side.
	oldestFirst := filter.Order == OldestFirst
	hasLowCursor := page.Cursor != "" && oldestFirst
	hasHighCursor := page.Cursor != "" && !oldestFirst
	namesPart := filter.SideRun != "" && filter.SideRun != AnySideRun && filter.SideRun != NoSideRun
	query.
		If(scope.RunnerID != "", "started_by = ?", scope.RunnerID).
		If(filter.Status != "", "status = ?", filter.Status).
		If(filter.Prompt != "", "prompt_name = ?", filter.Prompt).
		If(filter.StartedBy != "", "started_by = ?", filter.StartedBy).
		If(filter.Model != "", "model = ?", filter.Model).
		If(filter.Tools == run.Recorded, "tools <> 'live'"). // the predicates of partial indexes, here and below
		If(filter.Tools != "", "tools = ?", filter.Tools).
		If(filter.Session != "", "session <> '' AND session = ?", filter.Session).
		If(filter.Toolset != "", "toolset_name <> '' AND toolset_name = ?", filter.Toolset).
		If(filter.ForkedFrom != "", "forked_from <> ''").
		If(filter.ForkedFrom != "", "forked_from = ?", filter.ForkedFrom).
		If(filter.SideRun == NoSideRun, "side_run = ''").
		If(filter.SideRun == AnySideRun, "side_run <> ''").
		If(namesPart, "side_run <> '' AND side_run = ?", filter.SideRun).
		If(filter.OfRun != "", "of_run <> '' AND of_run = ?", filter.OfRun).
		If(filter.Pipeline != "", "pipeline_id <> '' AND pipeline_id = ?", filter.Pipeline).
		If(filter.Batch != "", "batch_id <> '' AND batch_id = ?", filter.Batch).
		If(filter.Task != "", "task_id <> '' AND task_id = ?", filter.Task).
		If(!filter.Since.IsZero(), "created_at >= ?", db.Time(&filter.Since)).
		If(!filter.Since.IsZero() && !hasLowCursor, idColumn+" >= ?", db.FirstID("run", filter.Since.Add(-idDrift))).
		If(!filter.Until.IsZero() && !hasHighCursor, idColumn+" < ?", IDAfter(filter.Until)).
		If(!filter.Until.IsZero(), "created_at < ?", db.Time(&filter.Until))
	if oldestFirst {
		return fetchSummaries(r, query.Ascending(idColumn, page), page)
	}
	return FetchPage(r, query, idColumn, page)
}

// byMetadata begins the query of a list with the conditions on the project and the metadata.
// idColumn is as for FetchPage.
//
// The query goes through the runs that have the rarest value, unless those are many and another
// part of the filter has an index, which is then likely to be the narrower one.
func (f Filter) byMetadata(r db.Reader, scope auth.Scope) (query *db.Query, idColumn string, err error) {
	const visible = `project_id = $1 AND NOT removing`
	query, idColumn = db.Select(`SELECT `+SummaryColumns+` FROM runs WHERE `+visible, scope.ProjectID), "id"
	if len(f.Metadata) == 0 {
		return query, idColumn, nil
	}
	var terms []term
	for key, value := range f.Metadata {
		terms = append(terms, termOf(scope.ProjectID, key, value))
	}
	leading, isCommon, err := rarest(r, terms)
	if err != nil {
		return nil, "", err
	}
	if !isCommon || !f.hasOtherIndex(scope) {
		// SQLite keeps the order of a cross join.
		query = db.Select(`SELECT `+SummaryColumns+` FROM run_metadata found CROSS JOIN runs
			WHERE found.term = $2 AND runs.id = found.run_id AND `+visible, scope.ProjectID, int64(leading))
		idColumn = "found.run_id"
		terms = slices.DeleteFunc(terms, func(t term) bool { return t == leading })
	}
	for _, t := range terms { // not with EXISTS, for which PostgreSQL may go through all the runs that have the term
		query.If(true, `(SELECT 1 FROM run_metadata other WHERE other.run_id = `+idColumn+` AND other.term = ?) IS NOT NULL`, int64(t))
	}
	return query, idColumn, nil
}

func (f Filter) hasOtherIndex(scope auth.Scope) bool {
	return cmp.Or(scope.RunnerID, string(f.Status), f.Prompt, f.Toolset, f.Session, f.Pipeline, f.Batch, f.Task,
		f.StartedBy, f.Model, f.ForkedFrom, f.OfRun) != ""
}

// SummaryColumns are the columns of runs that FetchPage reads.
const SummaryColumns = fixedColumns + `, status, model, outcome`

// FetchPage returns a page of the runs that a query of SummaryColumns finds, newest first.
// idColumn is the column of the query that has their ids, and whose index gives that order.
func FetchPage(r db.Reader, query *db.Query, idColumn string, page db.Page) (db.List[run.Summary], error) {
	return fetchSummaries(r, query.Descending(idColumn, page), page)
}

func fetchSummaries(r db.Reader, ordered *db.Query, page db.Page) (db.List[run.Summary], error) {
	runs, err := db.Fetch(r, scanSummary, ordered)
	return db.Paged(page, runs, func(s run.Summary) string { return s.ID }), err
}

func scanSummary(row db.Row) (s run.Summary, err error) {
	err = row.Scan(append(fixedFields(&s), &s.Status, &s.Model, db.JSON(&s.Outcome))...)
	s.Note = provider.Note(s.Model)
	return s, err
}

// CountUnfinished counts the runs of all orgs that have not ended, by status. It goes
// project by project, so that the index spares it those that have.
func CountUnfinished(r db.Reader) (map[string]int, error) {
	counts := map[string]int{}
	for _, status := range []run.Status{run.Queued, run.Running, run.Waiting} {
		n, err := db.Column[int](r.Row(`
			SELECT coalesce(sum((SELECT count(*) FROM runs WHERE project_id = projects.id AND status = $1)), 0)
			FROM projects`, status))
		if err != nil {
			return nil, err
		}
		counts[string(status)] = n
	}
	return counts, nil
}
