package journal

import (
	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// inScope finds a run by its id and the scope's project. A scope that is a runner's
// sees only the runs that this runner has started. No scope sees a run that retention has
// begun to remove.
const inScope = `WHERE id = $1 AND project_id = $2 AND $3 IN ('', started_by) AND NOT removing`

// fixedColumns are those of a run's row that no entry changes.
const fixedColumns = `id, prompt_name, prompt_version, priority, metadata, started_by, pipeline_id, batch_id, task_id, created_at,
	tools, forked_from, kept_rounds, served, side_run, of_run, session, toolset_name, toolset_version, member_id, on_behalf_of`

// fixedFields returns the fields that fixedColumns are scanned to.
func fixedFields(s *run.Summary) []any {
	return []any{
		&s.ID, &s.Prompt, &s.PromptVersion, &s.Priority, db.JSON(&s.Metadata), &s.StartedBy, &s.PipelineID, &s.BatchID, &s.TaskID, db.Time(&s.CreatedAt),
		&s.Tools, &s.ForkedFrom, &s.KeptRounds, &s.Served, &s.SideRun, &s.OfRun, &s.Session, &s.Toolset, &s.ToolsetVersion,
		&s.MemberID, &s.OnBehalfOf,
	}
}

// Load returns a run's present state. A run that the scope may not see is not found.
func Load(r db.Reader, scope auth.Scope, id string) (*State, error) {
	s, err := Open(r, scope, id)
	if err != nil {
		return nil, err
	}
	if err := s.CatchUp(r); err != nil {
		return nil, err
	}
	if s.Seq == 0 { // retention has removed the run between the two reads
		return nil, fault.NotFound("run", id)
	}
	return s, nil
}

// LoadAsOf is Load for the state that a run had after one of its entries.
func LoadAsOf(r db.Reader, scope auth.Scope, id string, seq int64) (*State, error) {
	s, err := Open(r, scope, id)
	if err != nil {
		return nil, err
	}
	entries, err := EntriesAfter(r, id, 0)
	if err != nil {
		return nil, err
	}
	if int64(len(entries)) < seq { // retention has removed the run between the two reads
		return nil, fault.NotFound("run", id)
	}
	for _, e := range entries[:seq] {
		s.Apply(e)
	}
	return s, nil
}

// Open returns a run's state before its first entry, for a caller that applies the
// entries itself. A run that the scope may not see is not found.
func Open(r db.Reader, scope auth.Scope, id string) (*State, error) {
	s := &State{Scope: scope}
	err := r.Row(`SELECT `+fixedColumns+` FROM runs `+inScope, id, scope.ProjectID, scope.RunnerID).Scan(fixedFields(&s.Summary)...)
	return s, db.OrNotFound(err, "run", id)
}

// CatchUp applies the entries that have been stored since the state's last.
func (s *State) CatchUp(r db.Reader) error {
	entries, err := EntriesAfter(r, s.ID, s.Seq)
	for _, e := range entries {
		s.Apply(e)
	}
	return err
}

// EntriesAfter returns the entries of a run that follow seq, in order. It takes no
// scope, so its caller must have opened the run.
func EntriesAfter(r db.Reader, id string, seq int64) ([]Entry, error) {
	scan := func(row db.Row) (e Entry, err error) {
		err = row.Scan(db.JSON(&e), &e.Seq, db.Time(&e.At))
		return e, err
	}
	return db.All(r, scan, `SELECT entry, seq, created_at FROM journal WHERE run_id = $1 AND seq > $2 ORDER BY seq`, id, seq)
}

// ReadStatus returns a run's status, without reading its entries.
func ReadStatus(r db.Reader, scope auth.Scope, id string) (run.Status, error) {
	status, err := db.Column[run.Status](r.Row(`SELECT status FROM runs `+inScope, id, scope.ProjectID, scope.RunnerID))
	return status, db.OrNotFound(err, "run", id)
}

// ReadOrigin returns what a run was started from. It reads only the first entry, and
// finds any run of the scope's project, so it is not for runners.
func ReadOrigin(r db.Reader, scope auth.Scope, id string) (run.Origin, error) {
	var first Entry
	err := r.Row(`SELECT entry FROM journal WHERE run_id = $1 AND project_id = $2 AND seq = 1`, id, scope.ProjectID).Scan(db.JSON(&first))
	if err != nil {
		return run.Origin{}, db.OrNotFound(err, "run", id)
	}
	var origin run.Origin
	err = json.Unmarshal(first.Origin, &origin)
	return origin, err
}
