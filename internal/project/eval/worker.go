package eval

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A job carries a check to its end. Its JSON form is stored.
type job struct {
	OrgID     string `json:"org_id"`
	ProjectID string `json:"project_id"`
	CheckID   string `json:"check_id"`
}

// Kind implements river.JobArgs.
func (job) Kind() string { return "suite_check" }

var (
	errEnded    = errors.New("the check has ended, or is another worker's")
	errStopping = errors.New("the process is stopping")
)

// A worker makes the tries of one check. Each is stored with its run's start, so
// the next worker after a crash takes up the same runs.
type worker struct {
	*Service
	scope   auth.Scope
	checkID string
	plan    plan
	judges  []*judge
}

type tryKey struct{ position, number int }

func (s *Service) work(ctx context.Context, j job) (err error) {
	w := &worker{Service: s, scope: auth.Scope{OrgID: j.OrgID, ProjectID: j.ProjectID}, checkID: j.CheckID}
	if w.plan, err = findPlan(s.DB.Read(ctx), w.scope, j.CheckID); err == nil {
		w.scope.CallerID = w.plan.StartedBy
		err = w.tryAll(ctx)
	}
	switch {
	case errors.Is(err, errEnded), fault.Is(err, fault.KindNotFound):
		return nil
	case errors.Is(err, errStopping):
		return s.DB.Write(ctx, func(tx *db.Tx) error { return s.Jobs.Add(tx, pool.Batch, j) })
	case err != nil:
		return err
	}
	return s.DB.Write(ctx, func(tx *db.Tx) error { return finish(tx, w.scope, w.checkID) })
}

func (w *worker) tryAll(ctx context.Context) (err error) {
	if w.judges, err = w.plan.Suite.compile(w.Schemas); err != nil {
		return err
	}
	begun, err := w.begun(ctx)
	if err != nil {
		return err
	}
	tries, ctx := errgroup.WithContext(ctx)
	tries.SetLimit(w.plan.Concurrency)
	for n := 0; n < len(w.judges)*w.plan.Repeat && ctx.Err() == nil; n++ {
		key := tryKey{position: n/w.plan.Repeat + 1, number: n%w.plan.Repeat + 1}
		if earlier := begun[key]; !earlier.judged {
			tries.Go(func() error { return w.try(ctx, key, earlier.runID) })
		}
	}
	tries.Go(ctx.Err) // if it was cut short between two tries
	return tries.Wait()
}

type begunTry struct {
	runID  string
	judged bool
}

func (w *worker) begun(ctx context.Context) (map[tryKey]begunTry, error) {
	begun := map[tryKey]begunTry{}
	_, err := db.All(w.DB.Read(ctx), func(row db.Row) (key tryKey, err error) {
		var try begunTry
		err = row.Scan(&key.position, &key.number, &try.runID, &try.judged)
		begun[key] = try
		return key, err
	}, `SELECT position, number, run_id, passed IS NOT NULL FROM suite_check_tries WHERE check_id = $1`, w.checkID)
	return begun, err
}

// try takes one run of a case to its verdict. runID is empty unless it has begun.
func (w *worker) try(ctx context.Context, key tryKey, runID string) (err error) {
	c := w.plan.Suite.Cases[key.position-1]
	if runID == "" {
		runID, err = w.begin(ctx, key, c)
	}
	var r run.Run
	if err == nil {
		r, err = w.converse(ctx, c, runID)
	}
	verdict := Try{Number: key.number, RunID: runID, CostUSD: r.CostUSD, LatencyMS: r.UpdatedAt.Sub(r.CreatedAt).Milliseconds()}
	if refusal, refused := errors.AsType[*fault.Error](err); refused { // as when its provider has gone since
		verdict.Divergences = []Divergence{{Message: refusal.Error()}}
	} else if err != nil {
		return err
	} else {
		verdict.Divergences = w.judges[key.position-1].divergences(c, r)
	}
	verdict.Passed = len(verdict.Divergences) == 0

	write := w.DB.WriteShared
	if r.Status == run.Waiting {
		write = w.DB.Write
	}
	return write(ctx, func(tx *db.Tx) error {
		_, err := tx.Exec(`
			UPDATE suite_check_tries SET passed = $4, verdict = $5 WHERE check_id = $1 AND position = $2 AND number = $3 AND passed IS NULL
				AND EXISTS (SELECT 1 FROM suite_checks WHERE id = $1 AND status = 'running')`,
			w.checkID, key.position, key.number, verdict.Passed, db.JSON(&verdict))
		if err != nil || r.Status != run.Waiting {
			return err
		}
		return w.Runs.Abandon(tx, w.scope, runID) // nobody is going to answer it
	})
}

// begin stores a try with its run. A run that is refused leaves the try without one.
func (w *worker) begin(ctx context.Context, key tryKey, c Case) (runID string, err error) {
	if w.Runs.Draining() {
		return "", errStopping
	}
	draft, refusal := w.draft(ctx, w.scope, w.plan, w.checkID, c)
	if _, refused := errors.AsType[*fault.Error](refusal); refusal == nil {
		runID = draft.ID()
	} else if !refused {
		return "", refusal
	}
	var stored string
	err = w.DB.WriteShared(ctx, func(tx *db.Tx) error {
		added, err := tx.Exec(`
			INSERT INTO suite_check_tries (check_id, org_id, project_id, position, number, case_name, run_id, verdict)
			SELECT id, org_id, project_id, $2, $3, $4, $5, '{}' FROM suite_checks WHERE id = $1 AND status = 'running'
			ON CONFLICT DO NOTHING`, w.checkID, key.position, key.number, c.Name, runID)
		if stored = ""; added == 0 || runID == "" {
			return err
		}
		stored = runID
		return w.Runs.Begin(tx, draft)
	})
	if err != nil || stored != "" {
		return stored, err
	}
	stored, err = db.Column[string](w.DB.Read(ctx).Row(
		`SELECT run_id FROM suite_check_tries WHERE check_id = $1 AND position = $2 AND number = $3`, w.checkID, key.position, key.number))
	switch {
	case db.NoRows(err):
		return "", errEnded
	case err == nil && stored == "" && refusal == nil: // an earlier worker's was refused
		return "", fault.Conflict("the run could not be started")
	case err == nil && stored == "":
		return "", refusal
	default:
		return stored, err
	}
}

// converse sends a case's follow-ups, each after an answer, and returns the run at rest.
func (w *worker) converse(ctx context.Context, c Case, runID string) (run.Run, error) {
	for {
		r, err := w.Runs.Wait(ctx, w.scope, runID, time.Hour)
		switch {
		case err != nil:
			return r, err
		case r.Status.Active() && w.Runs.Draining():
			return r, errStopping
		case r.Status.Active():
			continue
		}
		sent := userMessages(r.Messages) - userMessages(w.plan.Prompt.Document.Messages) - userMessages(c.Messages)
		if !hasEndedWhole(r) || sent >= len(c.FollowUps) {
			return r, nil
		}
		if err := w.Runs.ContinueIf(ctx, w.scope, runID, engine.FollowUp{Content: c.FollowUps[sent]}, w.mayFollow(r)); err != nil {
			return r, err
		}
	}
}

// mayFollow keeps a follow-up from a check that has ended, and from a run that
// another worker has carried on.
func (w *worker) mayFollow(seen run.Run) engine.Guard {
	return func(tx *db.Tx, turns int) error {
		c, err := findCheck(tx.Reader, w.scope, w.checkID)
		if err == nil && (c.Status != Running || turns != len(seen.Turns)) {
			return errEnded
		}
		return err
	}
}

func userMessages(messages []prompt.Message) (n int) {
	for _, m := range messages {
		if m.Role == llm.RoleUser {
			n++
		}
	}
	return n
}
