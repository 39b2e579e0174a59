package run

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// inScope finds a run by its id, the scope's project and the scope's runner.
const inScope = `WHERE id = $1 AND project_id = $2 AND $3 IN ('', started_by)`

// fixedColumns are those of a run's row that no entry changes.
const fixedColumns = `id, prompt_name, prompt_version, priority, metadata, started_by, pipeline_id, batch_id, task_id, created_at,
	tools, forked_from, kept_rounds, served`

// fixed returns where fixedColumns are scanned to.
func (s *Summary) fixed() []any {
	return []any{
		&s.ID, &s.Prompt, &s.PromptVersion, &s.Priority, db.JSON(&s.Metadata), &s.StartedBy, &s.PipelineID, &s.BatchID, &s.TaskID, db.Time(&s.CreatedAt),
		&s.Tools, &s.ForkedFrom, &s.KeptRounds, &s.Served,
	}
}

// open returns a run's state before its first entry.
func open(r db.Reader, scope auth.Scope, id string) (*state, error) {
	s := &state{scope: scope}
	err := r.Row(`SELECT `+fixedColumns+` FROM runs `+inScope, id, scope.ProjectID, scope.RunnerID).Scan(s.fixed()...)
	return s, db.OrNotFound(err, "run", id)
}

// load returns a run's present state.
func load(r db.Reader, scope auth.Scope, id string) (*state, error) {
	s, err := open(r, scope, id)
	if err != nil {
		return nil, err
	}
	if err = s.catchUp(r); err == nil && s.seq == 0 { // retention has come between the two reads
		return nil, fault.NotFound("run", id)
	}
	return s, err
}

func (s *state) catchUp(r db.Reader) error {
	entries, err := entriesAfter(r, s.ID, s.seq)
	for _, e := range entries {
		s.apply(e)
	}
	return err
}

func entriesAfter(r db.Reader, id string, seq int64) ([]entry, error) {
	scan := func(row db.Row) (e entry, err error) {
		err = row.Scan(db.JSON(&e), &e.seq, db.Time(&e.at))
		return e, err
	}
	return db.All(r, scan, `SELECT entry, seq, created_at FROM journal WHERE run_id = $1 AND seq > $2 ORDER BY seq`, id, seq)
}

// insert adds an entry unless its seq is taken, which only a shared write can
// find. The run's watchers are told once it is committed.
func (s *Service) insert(tx *db.Tx, run *state, e entry) (inserted bool, err error) {
	added, err := tx.Exec(`
		INSERT INTO journal (org_id, project_id, run_id, seq, entry, created_at) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT DO NOTHING`,
		run.scope.OrgID, run.scope.ProjectID, run.ID, e.seq, db.JSON(&e), db.Time(&e.at))
	if added == 0 {
		return false, err
	}
	tx.AfterCommit(func() { s.announce(run.ID, e) })
	return true, trackOpenCalls(tx, run, e)
}

// withState calls apply in a write, with the run's state as of that write. Most
// of the journal is read beforehand, so as not to hold up other writes.
func (s *Service) withState(ctx context.Context, scope auth.Scope, id string, apply func(*db.Tx, *state) error) error {
	run, err := load(s.DB.Read(ctx), scope, id)
	if err != nil {
		return err
	}
	return s.DB.Write(ctx, func(tx *db.Tx) error {
		if run.Status.ended() { // retention may have taken it meanwhile
			if _, err := open(tx.Reader, scope, id); err != nil {
				return err
			}
		}
		if err := run.catchUp(tx.Reader); err != nil {
			return err
		}
		return apply(tx, run)
	})
}

// append adds an entry to a state that is up to date within tx. Whenever a run
// becomes queued, it gets a job with a new ticket, which makes older jobs void.
func (s *Service) append(tx *db.Tx, run *state, e entry) error {
	e.seq, e.at = run.seq+1, db.Now()
	before := run.Status
	run.apply(e)
	if _, err := s.insert(tx, run, e); err != nil {
		return err
	}
	if e.Model != "" {
		if _, err := tx.Exec(`UPDATE runs SET model = $2 WHERE id = $1`, run.ID, run.Model); err != nil {
			return err
		}
	}
	if e.Status == Queued {
		if err := s.schedule(tx, run, before, e); err != nil {
			return err
		}
	}
	return s.index(tx, run)
}

// index makes the tables that serve lists agree with a run's state.
func (s *Service) index(tx *db.Tx, run *state) error {
	_, err := tx.Exec(`UPDATE runs SET last_seq = $2, status = $3, outcome = $4 WHERE id = $1`,
		run.ID, run.seq, run.Status, db.JSON(&run.Outcome))
	if err != nil || run.Status.Active() {
		return err
	}
	if err := s.indexAnswer(tx, run); err != nil {
		return err
	}
	return s.rest(tx, run)
}
