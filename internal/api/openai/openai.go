// Package openai owns OpenAI's Chat Completions API as Toolroom serves it, with saved
// prompts for models. Package served has what does not depend on the protocol.
//
// [Service.Start] translates a [Request] into a run. The caller keeps the conversation, but
// has not seen the rounds that the server made for its earlier requests: history.go reads
// those back from their journals, so any process can take the next request. A [Reply] then
// follows the run, and turns it into a [Completion] or a stream of chunks.
package openai

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/api/served"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// A Service serves the prompts of projects. It has no state of its own.
type Service struct {
	Prompts *prompt.Service
	Served  *served.Service
}

// A Repeat is what a request's headers say of whether it has been sent before.
type Repeat struct {
	Key     string // its Idempotency-Key, if any
	IsRetry bool   // its client has sent it again by itself
}

// Start starts a run for a request. For a repeat it finds the earlier run instead, and
// resumes that if it has failed. ctx must end with the caller's connection, and the
// reply must be closed.
func (s Service) Start(ctx context.Context, scope auth.Scope, req Request, repeat Repeat) (*Reply, error) {
	if err := req.validate(); err != nil {
		return nil, err
	}
	reply, created, err := s.findOrStart(ctx, scope, req, repeat)
	if err != nil {
		return nil, withRequestField(err)
	}
	if created {
		return reply, nil
	}
	err = s.Served.Runs.Retry(ctx, scope, reply.RunID, "")
	if err == nil || fault.Is(err, fault.KindConflict) { // a conflict says that the run has not failed
		return reply, nil
	}
	return nil, cmp.Or(err, reply.Close(ctx, Delivery{}))
}

func (s Service) findOrStart(ctx context.Context, scope auth.Scope, req Request, repeat Repeat) (_ *Reply, created bool, err error) {
	// A repeat may differ in whether it streams.
	req.Stream = false
	req.StreamOptions = StreamOptions{}
	prepare := func() (engine.Params, error) { return s.prepare(ctx, scope, req) }

	// A request that gives the results of calls has their ids, so it can only be meant once.
	_, callingRun := req.resultsFor()
	key := engine.Key{Request: req, Given: repeat.Key, Unique: callingRun != ""}
	if key.Given != "" || key.Unique {
		id, created, err := s.Served.Start(ctx, scope, key, prepare)
		return s.Retrieve(scope, id), created, err
	}
	connection, created, err := s.Served.StartUnkeyed(ctx, scope, req, repeat.IsRetry, prepare)
	if err != nil {
		return nil, false, err
	}
	reply := s.Retrieve(scope, connection.RunID)
	reply.connection = connection
	return reply, created, nil
}

// Retrieve returns the reply to an earlier request, by the id of its run. It reads nothing
// yet, so an unknown id is the error of Collect or Stream.
func (s Service) Retrieve(scope auth.Scope, id string) *Reply {
	return &Reply{RunID: id, served: s.Served, scope: scope, summary: run.Summary{Status: run.Queued}}
}

// prepare returns what the run of a request begins with.
func (s Service) prepare(ctx context.Context, scope auth.Scope, req Request) (params engine.Params, err error) {
	call, err := req.modelCall()
	if err != nil {
		return params, err
	}
	ref, err := s.versionToRun(ctx, scope, req)
	if err != nil {
		return params, err
	}
	if params.Prompt, err = s.Prompts.PrepareServed(ctx, scope, ref, call); err != nil {
		return params, err
	}
	h, err := newHistory(s.Served, scope, params.Prompt.Document, call.Variables, cmp.Or(req.SafetyIdentifier, req.User))
	if err != nil {
		return params, err
	}
	if params.Prompt.Input, err = h.restore(ctx, params.Prompt.Input, len(req.Messages)); err != nil {
		return params, err
	}
	params.Prompt.Warnings = params.Prompt.ServedWarnings(req.Variables, call.Settings) // without the metadata, which has other uses
	asksForParallel := req.ParallelToolCalls != nil && *req.ParallelToolCalls
	if asksForParallel && params.Prompt.Plan.Settings.SingleCalls {
		params.Prompt.Warnings = append(params.Prompt.Warnings, "the request's parallel_tool_calls is not used, as the prompt sets its own")
	}
	carried, err := s.Served.WindowToCarry(ctx, scope, h.latest, h.beforeLatest)
	if err != nil {
		return params, err
	}
	if earlier := h.earlierResults(); earlier != nil || carried != nil {
		params.Kept = []journal.Entry{{Earlier: earlier, Carried: carried}}
	}
	params.Variables = call.Variables
	params.History = h.digest()
	params.Metadata, err = json.Marshal(req.Metadata, json.Deterministic(true))
	return params, err
}

// versionToRun returns a reference to the prompt's version that takes a request. That is
// the request's model, except that the results of calls go to the version which made the
// calls, wherever its label has been moved since.
func (s Service) versionToRun(ctx context.Context, scope auth.Scope, req Request) (string, error) {
	i, runID := req.resultsFor()
	if runID == "" {
		return req.Model, nil
	}
	earlier, err := s.Served.Completed(ctx, scope, runID)
	if err != nil {
		return "", fault.At("messages", i, fault.Under("tool_calls", err))
	}
	name, selector, _ := strings.Cut(req.Model, "@")
	_, err = strconv.Atoi(selector)
	namesVersion := err == nil
	if namesVersion || name != earlier.Prompt {
		return req.Model, nil
	}
	survives, err := s.Prompts.Exists(ctx, scope, name, earlier.CreatedAt)
	if err != nil {
		return "", err
	}
	if !survives { // the prompt has been deleted, and this is another with its name
		return req.Model, nil
	}
	return modelName(earlier.Summary), nil
}
