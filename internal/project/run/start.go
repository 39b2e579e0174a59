package run

import (
	"cmp"
	"context"
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Request starts a run.
type Request struct {
	prompt.Invocation
	Metadata jsontext.Value `json:"metadata,omitzero" doc:"An object of your own, up to 16 KiB, kept with the run."`
	Priority pool.Priority  `json:"priority,omitzero" enum:"interactive,batch" doc:"Batch runs leave room for interactive ones, which are the default."`

	HoldWrites bool `json:"hold_writes,omitzero" doc:"Each write waits for approval, whatever its tool says."`
}

func (r *Request) normalize() (err error) {
	if r.Priority = cmp.Or(r.Priority, pool.Interactive); r.Priority != pool.Interactive && r.Priority != pool.Batch {
		return fault.Invalid("priority", "must be interactive or batch")
	}
	r.Metadata, err = checkMetadata(r.Metadata)
	return err
}

// Start queues a run and returns its id. Requests with the same idempotency
// key, if it is not empty, get the same run.
func (s *Service) Start(ctx context.Context, scope auth.Scope, req Request, idempotencyKey string) (string, error) {
	if err := req.normalize(); err != nil {
		return "", err
	}
	id, _, err := s.startOnce(ctx, scope, Key{Given: idempotencyKey, Request: req}, req.Priority, func() (Draft, error) {
		prepared, err := s.Prompts.Prepare(ctx, scope, req.Invocation)
		if err != nil {
			return Draft{}, err
		}
		prepared.Plan.HoldWrites = req.HoldWrites
		d, err := s.draft(ctx, scope, outset{Summary: Summary{Priority: req.Priority, Metadata: req.Metadata}, prepared: prepared, variables: req.Variables})
		return d, underPrompt(err, req.Model)
	})
	return id, err
}

// underPrompt lays a draft's fault on the prompt, unless it is of a model that was named beside it.
func underPrompt(err error, model string) error {
	if problem, ok := errors.AsType[*fault.Error](err); ok && (problem.Field != "model" || model == "") {
		return fault.Under("prompt", err)
	}
	return err
}

// startOnce queues the run that draft makes, unless the key has one already.
func (s *Service) startOnce(ctx context.Context, scope auth.Scope, k Key, priority pool.Priority, draft func() (Draft, error)) (id string, created bool, err error) {
	key, err := s.requestKey(scope, k)
	if err != nil {
		return "", false, err
	}
	// A repeat is answered even if the prompt could no longer be started.
	if id, err := key.find(s.DB.Read(ctx), scope); id != "" || err != nil {
		return id, false, err
	}
	if s.Draining() {
		return "", false, fault.Unavailable("the server is stopping")
	}
	if s.Jobs.Backlog(priority) >= s.MaxQueued {
		return "", false, fault.Overloaded("%d %s runs are unfinished already, which is the limit (--max-queued-runs)", s.MaxQueued, priority)
	}
	d, err := draft()
	if err != nil {
		return "", false, err
	}
	id = d.ID()
	err = s.DB.WriteShared(ctx, func(tx *db.Tx) (err error) {
		if created, err = s.create(tx, d, key); !created || err != nil || k.created == nil {
			return err
		}
		return k.created(tx, id)
	})
	if err == nil && !created {
		id, err = key.find(s.DB.Read(ctx), scope)
	}
	return id, created, err
}
