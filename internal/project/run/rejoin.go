package run

import (
	"context"
	"slices"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file tells which served requests without a key are repeats. OpenAI's clients send
// a request again by themselves when it times out or its connection breaks, and give no key.

// joinWindow is how long after its last connection a run can be joined. It does not count
// from the request's start, as those clients wait for ten minutes before they retry.
const joinWindow = 10 * time.Minute

// ServeUnkeyed is Serve for a request without a key, whose connection ends with ctx. It
// joins the run of an equal request from the same token or person, if that one's
// connection has closed unanswered or if this one says that it is a retry.
func (s *Service) ServeUnkeyed(ctx context.Context, scope auth.Scope, request any, isRetry bool, prepare func() (Serving, error)) (_ *Caller, created bool, err error) {
	c := &Caller{service: s, connection: ctx}
	if c.digest, err = s.requestDigest([]any{scope.ProjectID, scope.CallerID, request}); err != nil {
		return nil, false, err
	}
	if err = s.join(ctx, scope, c, isRetry); err == nil && c.RunID == "" {
		_, created, err = s.Serve(ctx, scope, Key{created: c.open}, prepare)
	}
	if err != nil {
		s.callers.remove(c)
		return nil, false, err
	}
	return c, created, nil
}

// open is part of the write that creates c's run.
func (c *Caller) open(tx *db.Tx, runID string) error {
	c.RunID = runID
	tx.AfterCommit(func() { c.service.callers.add(c) })
	_, err := tx.Exec(`INSERT INTO served_requests (run_id, digest, state, process, seen_at) VALUES ($1, $2, $3, $4, $5)`,
		runID, c.digest, requestOpen, c.service.Cluster.ID(), db.Time(new(db.Now())))
	return err
}

// join gives c the run that its request repeats, if there is one.
func (s *Service) join(ctx context.Context, scope auth.Scope, c *Caller, isRetry bool) error {
	if !isRetry { // most requests repeat nothing, and need no write to learn that
		if lost, err := s.hasLostCaller(s.DB.Read(ctx), c.digest); !lost || err != nil {
			return err
		}
	}
	return s.DB.Write(ctx, func(tx *db.Tx) (err error) {
		if c.RunID, err = s.findRepeated(tx.Reader, c.digest, isRetry); c.RunID == "" || err != nil {
			return err
		}
		s.callers.takeOver(c)
		state, err := db.Column[string](tx.Row(`SELECT state FROM served_requests WHERE run_id = $1`, c.RunID))
		if err == nil && state == requestCancelled {
			err = s.revive(tx, scope, c.RunID)
		}
		if err != nil {
			return err
		}
		_, err = tx.Exec(`UPDATE served_requests SET state = $2, process = $3, seen_at = $4 WHERE run_id = $1`,
			c.RunID, requestOpen, s.Cluster.ID(), db.Time(new(db.Now())))
		return err
	})
}

// hasLostCaller reports, with one query, whether a request with the digest may have gone unanswered.
func (s *Service) hasLostCaller(r db.Reader, digest string) (bool, error) {
	if s.callers.hungUp(digest) != nil {
		return true, nil
	}
	return db.Column[bool](r.Row(`
		SELECT EXISTS (SELECT 1 FROM served_requests WHERE digest = $1 AND state IN ($2, $3) AND seen_at >= $4)
			OR EXISTS (SELECT 1 FROM served_requests WHERE digest = $1 AND state = $5 AND NOT `+s.Cluster.Present("process")+`)`,
		digest, requestClosed, requestCancelled, db.Time(new(db.Now().Add(-joinWindow))), requestOpen))
}

// findRepeated returns the id of the run that a request with the digest joins, or nothing.
// A run that nobody follows comes first, so that equal requests each get back their own.
func (s *Service) findRepeated(r db.Reader, digest string, isRetry bool) (string, error) {
	if c := s.callers.hungUp(digest); c != nil {
		return c.RunID, nil
	}
	search := requestSearch{r, digest, db.Now().Add(-joinWindow), s.Cluster.Present("process")}
	steps := []func() (string, error){search.unanswered, search.orphaned}
	if isRetry {
		steps = append(steps, search.followed, search.answered)
	}
	for _, step := range steps {
		if id, err := step(); id != "" || err != nil {
			return id, err
		}
	}
	return "", nil
}

// A requestSearch looks among equal requests. Each method returns a run's id, or nothing.
type requestSearch struct {
	reader db.Reader
	digest string
	since  time.Time // the start of the window

	processPresent string // the condition that a request's process is still running
}

func (s requestSearch) unanswered() (string, error) {
	return s.latest(`state IN ($2, $3) AND seen_at >= $4`, requestClosed, requestCancelled, db.Time(&s.since))
}

func (s requestSearch) answered() (string, error) {
	return s.latest(`state = $2 AND seen_at >= $3`, requestAnswered, db.Time(&s.since))
}

// followed finds a request whose connection seems to be open still, as behind a proxy.
func (s requestSearch) followed() (string, error) {
	return s.latest(`state = $2 AND `+s.processPresent, requestOpen)
}

func (s requestSearch) latest(condition string, args ...any) (string, error) {
	query := `SELECT run_id FROM served_requests WHERE digest = $1 AND ` + condition + ` ORDER BY seen_at DESC LIMIT 1`
	id, err := db.Column[string](s.reader.Row(query, append([]any{s.digest}, args...)...))
	if db.NoRows(err) {
		return "", nil
	}
	return id, err
}

// orphaned finds a request whose connection ended with its process. Nobody has noted
// when, so the last step of its run stands for that.
func (s requestSearch) orphaned() (string, error) {
	scan := func(row db.Row) (run Summary, err error) {
		err = row.Scan(&run.ID, &run.Status, db.JSON(&run.Outcome))
		return run, err
	}
	runs, err := db.All(s.reader, scan, `
		SELECT id, status, outcome FROM runs WHERE id IN (
			SELECT run_id FROM served_requests WHERE digest = $1 AND state = $2 AND NOT `+s.processPresent+`)`,
		s.digest, requestOpen)
	for _, run := range runs {
		if run.Status.Active() || run.UpdatedAt.After(s.since) {
			return run.ID, err
		}
	}
	return "", err
}

// CancelUnfollowed cancels the run of a caller that has left unanswered, unless a repeat has
// joined it or it has come to rest. A later repeat takes it up again.
func (s *Service) CancelUnfollowed(ctx context.Context, scope auth.Scope, id string) error {
	var cancelled bool
	err := s.withState(ctx, scope, id, func(tx *db.Tx, run *state) error {
		if !run.Status.Active() {
			return nil
		}
		changed, err := tx.Exec(`UPDATE served_requests SET state = $2 WHERE run_id = $1 AND state = $3`, id, requestCancelled, requestClosed)
		if cancelled = changed > 0; !cancelled {
			return err
		}
		return s.cancel(tx, run)
	})
	if cancelled && err == nil {
		s.Platform.Release(id)
	}
	return err
}

// revive queues a run that CancelUnfollowed has cancelled, with the calls that were denied for that.
func (s *Service) revive(tx *db.Tx, scope auth.Scope, id string) error {
	run, err := open(tx.Reader, scope, id)
	if err != nil {
		return err
	}
	entries, err := entriesAfter(tx.Reader, id, 0)
	if err != nil {
		return err
	}
	revival := entry{Status: Queued}
	for _, e := range entries {
		if e.Status == Cancelled {
			revival.Calls = slices.DeleteFunc(slices.Clone(run.openRound()), func(before loop.Call) bool {
				return !slices.ContainsFunc(e.Calls, func(after loop.Call) bool { return after.ID == before.ID && after.Status == loop.Denied })
			})
		}
		run.apply(e)
	}
	return s.append(tx, run, revival)
}
