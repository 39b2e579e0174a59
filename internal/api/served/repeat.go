package served

import (
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file tells which requests without a key are repeats, and joins them to their runs.

// joinWindow is how long after its last connection a run can be joined. It does not count
// from the request's start, as OpenAI's clients wait for ten minutes before they retry.
const joinWindow = 10 * time.Minute

// startUnkeyed starts the run of a request without a key, whose connection ends with ctx. It
// joins the run of an equal request from the same token or person, if that one's
// connection has closed unanswered or if this one says that it is a retry.
func (s *Service) startUnkeyed(ctx context.Context, scope auth.Scope, request any, isRetry bool, prepare func() (engine.Prepared, error)) (_ *Connection, created bool, err error) {
	digest, err := s.Runs.DigestRequest([]any{scope.ProjectID, scope.CallerID, request})
	if err != nil {
		return nil, false, err
	}
	c := &Connection{service: s, digest: digest, ctx: ctx}
	if err := s.join(ctx, scope, c, isRetry); err != nil {
		s.connections.remove(c)
		return nil, false, err
	}
	if c.RunID != "" {
		return c, false, nil
	}
	if _, _, err := s.Runs.StartOnce(ctx, scope, engine.Key{OnCreate: c.insert}, pool.Interactive, prepare); err != nil {
		s.connections.remove(c)
		return nil, false, err
	}
	return c, true, nil
}

// insert stores a new request, in the write that creates its run.
func (c *Connection) insert(tx *db.Tx, runID string) error {
	c.RunID = runID
	tx.AfterCommit(func() { c.service.connections.add(c) })
	_, err := tx.Exec(`INSERT INTO served_requests (run_id, digest, state, process, seen_at) VALUES ($1, $2, $3, $4, $5)`,
		runID, c.digest, requestOpen, c.service.Runs.Cluster.ID(), db.Time(new(db.Now())))
	return err
}

// join sets c.RunID to the run that its request repeats, if there is one.
func (s *Service) join(ctx context.Context, scope auth.Scope, c *Connection, isRetry bool) error {
	if !isRetry { // most requests repeat nothing, and need no write to learn that
		mayRepeat, err := s.searchFor(s.Runs.DB.Read(ctx), c.digest).anyLost()
		if err != nil || !mayRepeat {
			return err
		}
	}
	return s.Runs.DB.Write(ctx, c.lock(), func(tx *db.Tx) (err error) {
		c.RunID, err = s.searchFor(tx.Reader, c.digest).runToJoin(isRetry)
		if err != nil || c.RunID == "" {
			return err
		}
		if err := tx.Lock(db.RunLock(c.RunID)); err != nil { // which a write that cancels it holds
			return err
		}
		s.connections.takeOver(c)
		state, err := db.Column[requestState](tx.Row(`SELECT state FROM served_requests WHERE run_id = $1`, c.RunID))
		if err != nil {
			return err
		}
		if state == requestCancelled {
			if err := s.undoCancel(tx, scope, c.RunID); err != nil {
				return err
			}
		}
		_, err = tx.Exec(`UPDATE served_requests SET state = $2, process = $3, seen_at = $4 WHERE run_id = $1`,
			c.RunID, requestOpen, s.Runs.Cluster.ID(), db.Time(new(db.Now())))
		return err
	})
}

// A search looks among the requests that are equal to one. Those of its methods that
// return a string give a run's id, or nothing.
type search struct {
	reader      db.Reader
	connections *connections
	digest      string
	since       time.Time // the start of the join window

	processPresent string // the condition in SQL that a request's process is still running
}

func (s *Service) searchFor(r db.Reader, digest string) search {
	return search{r, &s.connections, digest, db.Now().Add(-joinWindow), s.Runs.Cluster.Present("process")}
}

// anyLost reports, with one query, whether any of the requests may have gone unanswered.
func (s search) anyLost() (bool, error) {
	if s.connections.findLost(s.digest) != nil {
		return true, nil
	}
	return db.Column[bool](s.reader.Row(`
		SELECT EXISTS (SELECT 1 FROM served_requests WHERE digest = $1 AND state IN ($2, $3) AND seen_at >= $4)
			OR EXISTS (SELECT 1 FROM served_requests WHERE digest = $1 AND state = $5 AND NOT `+s.processPresent+`)`,
		s.digest, requestClosed, requestCancelled, db.Time(&s.since), requestOpen))
}

// runToJoin prefers a run that nobody follows, so that equal requests each get back their own.
func (s search) runToJoin(isRetry bool) (string, error) {
	if c := s.connections.findLost(s.digest); c != nil {
		return c.RunID, nil
	}
	steps := []func() (string, error){s.unanswered, s.orphaned}
	if isRetry {
		steps = append(steps, s.followed, s.answered)
	}
	for _, step := range steps {
		if id, err := step(); id != "" || err != nil {
			return id, err
		}
	}
	return "", nil
}

// unanswered finds a request whose connection has closed before its reply.
func (s search) unanswered() (string, error) {
	return s.latest(`state IN ($2, $3) AND seen_at >= $4`, requestClosed, requestCancelled, db.Time(&s.since))
}

// followed finds a request whose connection seems to be open still, as behind a proxy.
func (s search) followed() (string, error) {
	return s.latest(`state = $2 AND `+s.processPresent, requestOpen)
}

// answered finds a request whose reply was sent, and may have been lost on its way.
func (s search) answered() (string, error) {
	return s.latest(`state = $2 AND seen_at >= $3`, requestAnswered, db.Time(&s.since))
}

func (s search) latest(condition string, args ...any) (string, error) {
	query := `SELECT run_id FROM served_requests WHERE digest = $1 AND ` + condition + ` ORDER BY seen_at DESC LIMIT 1`
	id, err := db.Column[string](s.reader.Row(query, append([]any{s.digest}, args...)...))
	if db.NoRows(err) {
		return "", nil
	}
	return id, err
}

// orphaned finds a request whose connection ended with its process. Nobody has noted
// when, so the join window counts from the last step of its run.
func (s search) orphaned() (string, error) {
	scan := func(row db.Row) (r run.Summary, err error) {
		err = row.Scan(&r.ID, &r.Status, db.JSON(&r.Outcome))
		return r, err
	}
	runs, err := db.All(s.reader, scan, `
		SELECT id, status, outcome FROM runs WHERE id IN (
			SELECT run_id FROM served_requests WHERE digest = $1 AND state = $2 AND NOT `+s.processPresent+`)`,
		s.digest, requestOpen)
	if err != nil {
		return "", err
	}
	for _, r := range runs {
		if r.Status.Active() || r.UpdatedAt.After(s.since) {
			return r.ID, nil
		}
	}
	return "", nil
}
