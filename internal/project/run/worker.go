package run

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// maxRecoveries keeps a run that brings the process down from doing so forever.
const maxRecoveries = 5

// A job asks a worker to carry a run forward. Its JSON form is stored.
type job struct {
	OrgID     string `json:"org_id"`
	ProjectID string `json:"project_id"`
	RunID     string `json:"run_id"`
	Ticket    int64  `json:"ticket"` // the seq of the entry that queued the run
}

// Kind implements river.JobArgs.
func (job) Kind() string { return "run" }

func (s *Service) enqueue(tx *db.Tx, run *state) error {
	return s.Jobs.Add(tx, run.Priority, job{OrgID: run.scope.OrgID, ProjectID: run.scope.ProjectID, RunID: run.ID, Ticket: run.ticket})
}

var errDraining = errors.New("the process is stopping")

// work takes a run as far as it can go. If it fails, the queue calls it again.
func (s *Service) work(ctx context.Context, j job) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	feed := s.hub.join(j.RunID)
	defer s.hub.leave(j.RunID)

	c, err := s.claim(ctx, j, feed)
	if errors.Is(err, errFenced) || fault.Is(err, fault.KindNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	defer feed.work(stop)()
	if err = s.carry(ctx, c); errors.Is(err, errFenced) {
		s.Platform.Release(j.RunID)
		return nil
	}
	s.Platform.Park(j.RunID)
	return err
}

// carry runs the loop until the run is at rest, or back in the queue.
func (s *Service) carry(ctx context.Context, c *claim) error {
	if c.run.recoveries > maxRecoveries {
		return c.release(ctx, entry{Status: Failed, Error: fmt.Sprintf("the run was recovered %d times without making progress", maxRecoveries)})
	}
	for {
		stop, err := s.advance(ctx, c)
		_, modelFailed := errors.AsType[*loop.ModelError](err)
		_, refused := errors.AsType[*fault.Error](err)
		switch {
		case stop == loop.StopToolCalls:
			return c.release(ctx, entry{Status: Completed})
		case stop != "":
			return nil // the last turn's commit completed the run
		case errors.Is(err, errYielded):
			return nil
		case err == nil:
			if parked, err := c.park(ctx); parked || err != nil {
				return err
			}
		case (modelFailed || refused) && !db.Unavailable(err):
			return c.release(ctx, c.failure(err))
		case errors.Is(err, errDraining) || ctx.Err() != nil:
			return c.release(ctx, entry{Status: Queued})
		default:
			return err
		}
	}
}

// failure returns the entry for an error that fails the run, with what its provider charges for that.
func (c *claim) failure(err error) entry {
	e := entry{Status: Failed, Error: err.Error(), Cause: causeOf(err)}
	if failed, ok := errors.AsType[*loop.ModelError](err); ok && failed.Usage != (llm.Usage{}) {
		e.Wasted, e.Cost = failed.Usage, c.model.Cost(llm.Reply{Usage: failed.Usage})
	}
	return e
}

func (s *Service) advance(ctx context.Context, c *claim) (loop.StopReason, error) {
	run := c.run
	l, model, err := s.assemble(ctx, run)
	if err != nil {
		return "", err
	}
	c.model, l.Journal = model, c
	admitting, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.draining, cancel)()
	metered := len(run.turns)
	l.AdmitTurn = func(ctx context.Context) (func(), error) {
		if metered < len(run.turns) {
			metered = len(run.turns)
			if err := c.meter(ctx); err != nil {
				return nil, err
			}
		}
		return s.admit(admitting, s.Generations, run.Priority, destinationOf(run.Model), model.Quota())
	}
	l.AdmitCall = func(ctx context.Context, t *tool.Tool) (func(), error) {
		var quota *pool.Pool
		if _, endpointID := run.plan.Source(t.Name); endpointID != "" {
			quota = s.Endpoints.Quota(ctx, run.scope.OrgID, endpointID)
		}
		return s.admit(admitting, s.ToolCalls, run.Priority, run.plan.Destination(t.Name), quota)
	}
	return s.Telemetry.Run(ctx, run.describe(model), l, &run.conversation)
}

func destinationOf(model string) pool.Destination {
	providerName, id, _ := strings.Cut(model, "/")
	return pool.Destination{Service: providerName, Name: id}
}

// admit is shared.Acquire, but turns everyone away once the process is stopping.
func (s *Service) admit(ctx context.Context, shared *pool.Fair, priority pool.Priority, to pool.Destination, quota *pool.Pool) (release func(), err error) {
	if s.Draining() {
		return nil, errDraining
	}
	if release, err = shared.Acquire(ctx, priority, to, quota); err != nil && s.Draining() {
		return nil, errDraining
	}
	return release, err
}
