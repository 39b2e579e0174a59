// Package openai owns saved prompts as models behind OpenAI's Chat Completions API:
// its shapes, and how a conversation that its caller keeps becomes runs.
//
// Each request is a run of its own, which never waits for the caller. What the server
// did for earlier requests is read back from their journals, so any process can take
// the next one.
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
)

// A Service serves the prompts of projects.
type Service struct {
	Prompts *prompt.Service
	Served  *served.Service
}

// A Repeat is what a request's headers say of whether it has been sent before.
type Repeat struct {
	Key     string // its Idempotency-Key, if any
	IsRetry bool   // its client has sent it again by itself
}

// Start starts a run for a request, or finds the one that it has started before and
// resumes that if it has failed. ctx ends with the caller's connection. The reply must be closed.
func (s Service) Start(ctx context.Context, scope auth.Scope, req Request, repeat Repeat) (*Reply, error) {
	if err := req.check(); err != nil {
		return nil, err
	}
	reply, created, err := s.findOrStart(ctx, scope, req, repeat)
	if err != nil {
		return nil, respell(err)
	}
	if !created {
		if err := s.Served.Runs.Retry(ctx, scope, reply.RunID, ""); err != nil && !fault.Is(err, fault.KindConflict) {
			return nil, cmp.Or(err, reply.Close(ctx, Delivery{}))
		}
	}
	return reply, nil
}

func (s Service) findOrStart(ctx context.Context, scope auth.Scope, req Request, repeat Repeat) (_ *Reply, created bool, err error) {
	req.Stream, req.StreamOptions = false, StreamOptions{} // a repeat may differ in these
	prepare := func() (engine.Params, error) { return s.prepare(ctx, scope, req) }
	_, answeredRun := req.answers()
	key := engine.Key{Request: req, Given: repeat.Key, Unique: answeredRun != ""} // as it then has the ids of calls
	if key.Given != "" || key.Unique {
		id, created, err := s.Served.Start(ctx, scope, key, prepare)
		return s.Retrieve(scope, id), created, err
	}
	caller, created, err := s.Served.StartUnkeyed(ctx, scope, req, repeat.IsRetry, prepare)
	if err != nil {
		return nil, false, err
	}
	reply := s.Retrieve(scope, caller.RunID)
	reply.caller = caller
	return reply, created, nil
}

// Retrieve returns the reply to an earlier request, by the id of its run.
func (s Service) Retrieve(scope auth.Scope, id string) *Reply {
	return &Reply{RunID: id, served: s.Served, scope: scope, summary: run.Summary{Status: run.Queued}}
}

func (s Service) prepare(ctx context.Context, scope auth.Scope, req Request) (serving engine.Params, err error) {
	call, err := req.modelCall()
	if err != nil {
		return serving, err
	}
	ref, err := s.reference(ctx, scope, req)
	if err != nil {
		return serving, err
	}
	if serving.Prompt, err = s.Prompts.PrepareServed(ctx, scope, ref, call); err != nil {
		return serving, err
	}
	h, err := newHistory(s.Served, scope, serving.Prompt.Document, call.Variables, cmp.Or(req.SafetyIdentifier, req.User))
	if err != nil {
		return serving, err
	}
	if serving.Prompt.Input, err = h.restore(ctx, serving.Prompt.Input, len(req.Messages)); err != nil {
		return serving, err
	}
	serving.Prompt.Warnings = serving.Prompt.ServedWarnings(req.Variables, call.Settings) // without the metadata, which has other uses
	serving.Variables, serving.History = call.Variables, h.digest()
	serving.Metadata, err = json.Marshal(req.Metadata, json.Deterministic(true))
	return serving, err
}

// reference returns the version to run. The results of calls go to the one that made
// the calls, wherever its label has been moved since, unless its prompt has been deleted.
func (s Service) reference(ctx context.Context, scope auth.Scope, req Request) (string, error) {
	i, runID := req.answers()
	if runID == "" {
		return req.Model, nil
	}
	earlier, err := s.Served.Completed(ctx, scope, runID)
	if err != nil {
		return "", fault.At("messages", i, fault.Under("tool_calls", err))
	}
	name, selector, _ := strings.Cut(req.Model, "@")
	if _, err := strconv.Atoi(selector); err == nil || name != earlier.Prompt {
		return req.Model, nil
	}
	if survives, err := s.Prompts.Exists(ctx, scope, name, earlier.CreatedAt); !survives {
		return req.Model, err // as a namesake's version of that number is another's
	}
	return versioned(earlier.Summary), nil
}

// A Model is a saved prompt, or one of its labels.
type Model struct {
	ID      string `json:"id"`
	Object  string `json:"object"   enum:"model"`
	Created int64  `json:"created"  doc:"When its version was saved."`
	OwnedBy string `json:"owned_by" enum:"toolroom"`
}

func modelOf(name prompt.Name) Model {
	return Model{ID: name.Reference, Object: "model", Created: name.SavedAt.Unix(), OwnedBy: "toolroom"}
}

// A ModelList has all of a project's models.
type ModelList struct {
	Object string  `json:"object" enum:"list"`
	Data   []Model `json:"data"`
}

// Models lists a project's prompts and their labels.
func (s Service) Models(ctx context.Context, scope auth.Scope) (ModelList, error) {
	names, err := s.Prompts.Names(ctx, scope)
	list := ModelList{Object: "list", Data: make([]Model, len(names))}
	for i, name := range names {
		list.Data[i] = modelOf(name)
	}
	return list, err
}

// Model returns the model that ref names.
func (s Service) Model(ctx context.Context, scope auth.Scope, ref string) (Model, error) {
	v, err := s.Prompts.Get(ctx, scope, ref)
	return modelOf(prompt.Name{Reference: ref, SavedAt: v.CreatedAt}), fault.Under("model", err)
}
