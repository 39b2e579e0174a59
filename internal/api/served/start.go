package served

import (
	"cmp"
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
)

// Serve starts a run for a request. For a repeat it finds the earlier run instead, and
// resumes that if it has failed. ctx must end with the caller's connection, and the
// reply must be closed. Faults name the fields of the request's protocol.
func (s *Service) Serve(ctx context.Context, caller auth.Caller, scope auth.Scope, req Request, repeat Repeat) (*Reply, error) {
	scope, err := admit(caller, scope, req)
	if err != nil {
		return nil, req.inOwnWords(err)
	}
	reply, created, err := s.findOrStart(ctx, scope, req, repeat)
	if err != nil {
		return nil, req.inOwnWords(err)
	}
	if created {
		return reply, nil
	}
	err = s.Runs.Retry(ctx, scope, reply.RunID, "")
	if err == nil || fault.Is(err, fault.KindConflict) { // a conflict says that the run has not failed
		return reply, nil
	}
	return nil, cmp.Or(err, reply.Close(ctx, Delivery{}))
}

// admit refuses a request that its caller may not make, whether or not it is a repeat. It
// returns the scope of the request's run.
func admit(caller auth.Caller, scope auth.Scope, req Request) (_ auth.Scope, err error) {
	if req.Model == "" {
		return scope, fault.Invalid("model", "is required: a saved prompt's name, with @version or @label if you like")
	}
	if prompt.IsBareModel(req.Model) && !caller.Holds(auth.Owner, scope.ProjectID) {
		return scope, fault.Under("model", fault.Forbidden(
			"%q names a provider's model, which only an owner or an admin may call without a prompt; name a saved prompt", req.Model))
	}
	if caller.IsDelegate() { // for any other token, a user only keeps conversations apart
		if scope.Person, err = caller.ActingFor(req.User); err != nil {
			return scope, fault.Under(userField, err)
		}
	}
	return scope, run.ValidateSession(req.Session)
}

func (s *Service) findOrStart(ctx context.Context, scope auth.Scope, req Request, repeat Repeat) (_ *Reply, created bool, err error) {
	prepare := func() (engine.Prepared, error) { return s.prepare(ctx, scope, req) }
	if req.RetryIdentity == nil {
		req.RetryIdentity = req.Identity
	}
	if scope.Person.User != "" { // the same body from a token that is no delegate acts for someone else
		req.Identity = []any{scope.Person, req.Identity}
		req.RetryIdentity = []any{scope.Person, req.RetryIdentity}
	}

	// A request that gives the results of calls has their ids, so it can only be meant once.
	_, callingRun := req.resultsFor()
	key := engine.Key{Request: req.Identity, Given: repeat.Key, Unique: callingRun != ""}
	if key.Given != "" || key.Unique {
		id, created, err := s.Runs.StartOnce(ctx, scope, key, pool.Interactive, prepare)
		return s.Retrieve(scope, req.Protocol, id), created, err
	}
	connection, created, err := s.startUnkeyed(ctx, scope, req.RetryIdentity, repeat.IsRetry, prepare)
	if err != nil {
		return nil, false, err
	}
	reply := s.Retrieve(scope, req.Protocol, connection.RunID)
	reply.connection = connection
	return reply, created, nil
}

// Retrieve returns the reply to an earlier request, by the id of its run. It reads nothing
// yet, so an unknown id is the error of Collect or Stream.
func (s *Service) Retrieve(scope auth.Scope, protocol *Protocol, id string) *Reply {
	return &Reply{RunID: id, served: s, scope: scope, protocol: protocol, summary: run.Summary{Status: run.Queued}}
}

// EstimateTokens returns about how many tokens a request's first turn would send to the
// model, with the prompt's own messages and tools and the rounds that are put back. It starts
// no run, and asks no provider.
func (s *Service) EstimateTokens(ctx context.Context, caller auth.Caller, scope auth.Scope, req Request) (int, error) {
	scope, err := admit(caller, scope, req)
	if err != nil {
		return 0, req.inOwnWords(err)
	}
	prepared, err := s.prepare(ctx, scope, req)
	if err != nil {
		return 0, req.inOwnWords(err)
	}
	return s.Runs.EstimateTokens(ctx, prepared)
}
