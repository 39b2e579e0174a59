package run

import (
	"context"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/telemetry"
	"github.com/toolroom-dev/toolroom/internal/core/tool/platform"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
	"github.com/toolroom-dev/toolroom/internal/org/vault"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/cluster"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/jobs"
)

// Config is what a Service works with.
type Config struct {
	DB        *db.DB
	Cluster   *cluster.Cluster
	Jobs      *jobs.Client
	Vault     *vault.Vault
	Providers *provider.Service
	Endpoints *endpoint.Service
	Prompts   *prompt.Service
	Platform  *platform.Tools
	Telemetry *telemetry.Telemetry

	Limits      loop.Limits
	MaxQueued   int // unfinished runs of one priority, in all processes
	Generations *pool.Fair
	ToolCalls   *pool.Fair
}

// A Service starts runs and works on them.
type Service struct {
	Config
	hub      *hub
	gate     Gate
	notices  cluster.Topic[notice]
	fresh    freshRuns
	callers  callers
	draining context.Context // done once the process is stopping
	drain    context.CancelFunc
}

// NewService returns a Service, and makes it the queue's worker for runs.
func NewService(config Config) *Service {
	s := &Service{Config: config, hub: newHub()}
	s.draining, s.drain = context.WithCancel(context.Background())
	s.notices = cluster.NewTopic(s.Cluster, "runs", s.hear)
	jobs.Handle(s.Jobs, s.work)
	jobs.Handle(s.Jobs, s.resumeAfterLogin)
	return s
}

// Drain makes workers hand their runs back to the queue instead of beginning
// another attempt, and ends every Wait and Watch.
func (s *Service) Drain() { s.drain() }

// Draining reports whether Drain has been called.
func (s *Service) Draining() bool { return s.draining.Err() != nil }

// Get returns a run.
func (s *Service) Get(ctx context.Context, scope auth.Scope, id string) (Run, error) {
	run, err := load(s.DB.Read(ctx), scope, id)
	if err != nil {
		return Run{}, err
	}
	return run.view(), nil
}

// Wait returns a run once it is not active, or as it is when patience runs out.
func (s *Service) Wait(ctx context.Context, scope auth.Scope, id string, patience time.Duration) (Run, error) {
	feed := s.hub.join(id)
	defer s.hub.leave(id)
	rechecks, timeout := s.rechecks(), time.After(patience)
	defer rechecks.Stop()
	for {
		rested := feed.nextRest()
		status, err := db.Column[Status](s.DB.Read(ctx).Row(`SELECT status FROM runs `+inScope, id, scope.ProjectID, scope.RunnerID))
		if err != nil {
			return Run{}, db.OrNotFound(err, "run", id)
		}
		if !status.Active() {
			return s.Get(ctx, scope, id)
		}
		select {
		case <-rechecks.C:
			continue
		case <-rested:
			if result := feed.lastResult(); result != nil {
				return result.view(), nil
			}
		case <-timeout:
		case <-s.draining.Done():
		case <-ctx.Done():
		}
		return s.Get(ctx, scope, id)
	}
}

// Origin returns what a run was started from.
func (s *Service) Origin(ctx context.Context, scope auth.Scope, id string) (origin Origin, err error) {
	var first entry
	err = s.DB.Read(ctx).Row(`SELECT entry FROM journal WHERE run_id = $1 AND project_id = $2 AND seq = 1`, id, scope.ProjectID).Scan(db.JSON(&first))
	if err != nil {
		return origin, db.OrNotFound(err, "run", id)
	}
	err = json.Unmarshal(first.Origin, &origin)
	return origin, err
}

// assemble returns the loop that a run's plan describes, and its model.
func (s *Service) assemble(ctx context.Context, run *state) (*loop.Loop, *provider.Model, error) {
	model, err := s.Providers.Model(ctx, run.scope.OrgID, run.Model)
	if err != nil {
		return nil, nil, err
	}
	plan, caller := run.plan, endpoint.Caller{Scope: run.scope, Run: platform.Run{ID: run.ID, Priority: run.Priority}}
	limits := s.Limits
	if plan.SingleCalls {
		limits.MaxCallsPerRound = 1
	}
	return &loop.Loop{
		Model:      model,
		ModelID:    model.ID,
		Settings:   plan.Settings,
		Bindings:   s.Prompts.Bind(caller, plan),
		ToolChoice: plan.ToolChoice,
		HoldCalls:  plan.HoldCalls,
		Recording:  run.recording,
		HoldWrites: run.hold(),
		Ledger:     run.ledger,
		Identify:   plan.Write,
		HandOver:   plan.HandOver,
		Limits:     limits,
	}, model, nil
}

// check refuses a run whose next turn its model is known not to take.
func (s *Service) check(ctx context.Context, run *state) error {
	l, _, err := s.assemble(ctx, run)
	if err != nil {
		return err
	}
	return l.Check(&run.conversation)
}
