package served

import (
	"cmp"
	"context"
	"errors"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// prepare returns the run of a request, which is not stored yet.
func (s *Service) prepare(ctx context.Context, scope auth.Scope, req Request) (engine.Prepared, error) {
	params, err := s.paramsOf(ctx, scope, req)
	if err != nil {
		return engine.Prepared{}, err
	}
	prepared, err := s.Runs.Prepare(ctx, scope, params)
	problem, isFault := errors.AsType[*fault.Error](err)
	switch {
	case !isFault:
		return prepared, err
	case problem.Field == "model" && prompt.IsBareModel(req.Model):
		return prepared, fault.Under("model", fault.New(fault.KindNotFound, "%s", problem.Message))
	case req.OtherReasoning != nil && isAboutReasoning(problem):
		req.Settings.Reasoning, req.OtherReasoning = *req.OtherReasoning, nil
		req.Warnings = append(req.Warnings,
			"the request's "+req.Protocol.field("reasoning")+" gave way to the nearest that the model takes: "+problem.Message)
		return s.prepare(ctx, scope, req)
	default:
		return prepared, err
	}
}

// isAboutReasoning reports whether a model may have refused a run for its reasoning. A budget
// for that can also be too large for the limit on tokens.
func isAboutReasoning(problem *fault.Error) bool {
	return problem.Field == "settings.reasoning" || problem.Field == "settings.max_tokens"
}

// paramsOf returns what the run of a request begins with.
func (s *Service) paramsOf(ctx context.Context, scope auth.Scope, req Request) (params engine.Params, err error) {
	messages := req.conversation()
	var previous previousRun
	if req.Previous != "" {
		if previous, err = s.loadPrevious(ctx, scope, req); err != nil {
			return params, fault.Under(previousField, err)
		}
		messages[len(req.Instructions)].ToolCalls = previous.handedOver()
	}
	ref, err := s.versionToRun(ctx, scope, req)
	if err != nil {
		return params, err
	}
	call := req.modelCall(messages, previous.variables)
	if params.Prompt, err = s.Runs.Prompts.PrepareServed(ctx, scope, ref, call); err != nil {
		return params, err
	}
	params.Prompt.Warnings = warningsOf(params.Prompt, req)
	params.Variables = call.Variables
	preamble := len(params.Prompt.Input) - len(messages) + len(req.Instructions)
	if params.Served, err = recordOf(req, preamble); err != nil {
		return params, err
	}
	if err := s.restoreHistory(ctx, scope, &params, req, previous); err != nil {
		return params, err
	}
	params.Metadata, err = json.Marshal(req.Metadata, json.Deterministic(true))
	return params, err
}

// restoreHistory puts into params what the conversation's earlier runs have left: their
// hidden rounds, their long results, their window and their session.
func (s *Service) restoreHistory(ctx context.Context, scope auth.Scope, params *engine.Params, req Request, previous previousRun) error {
	h, err := newHistory(s, scope, params.Prompt.Document, params.Variables.With(params.Prompt.TokenVariables), req)
	if err != nil {
		return err
	}
	h.previous = previous
	if params.Prompt.Input, err = h.restore(ctx, params.Prompt.Input, req.conversation()); err != nil {
		return err
	}
	carried, err := s.windowToCarry(ctx, scope, h.latest, h.beforeLatest)
	if err != nil {
		return err
	}
	if earlier := h.earlierResults(); earlier != nil || carried != nil || h.user != "" {
		params.Kept = []journal.Entry{{Earlier: earlier, Carried: carried, User: string(h.user)}}
	}
	params.History = h.digest()
	params.Session = cmp.Or(req.Session, h.latest.Session, db.NewID("session"))
	return nil
}

// warningsOf says what a run passes over of its request. That does not count the metadata
// among the variables, as it has other uses.
func warningsOf(p prompt.Prepared, req Request) []string {
	p.WarnOnlyOf(req.Variables)
	overruled := p.Document.Settings.Overruled(req.Settings)
	if asksForParallel := req.ParallelCalls != nil && *req.ParallelCalls; asksForParallel && p.Plan.Settings.SingleCalls {
		overruled = append(overruled, "parallel_tool_calls")
	}
	for _, name := range overruled {
		p.Warnings = append(p.Warnings, "the request's "+req.Protocol.field(name)+" is not used, as the prompt sets its own")
	}
	return append(p.Warnings, req.Warnings...)
}

// versionToRun returns a reference to the prompt's version that takes a request. That is
// the request's model, except that the results of calls go to the version which made the
// calls, wherever its label has been moved since.
func (s *Service) versionToRun(ctx context.Context, scope auth.Scope, req Request) (string, error) {
	i, runID := req.resultsFor()
	if runID == "" {
		return req.Model, nil
	}
	earlier, err := s.completed(ctx, scope, s.userOf(req), runID)
	if err != nil {
		return "", fault.At("messages", i, fault.Under("tool_calls", err))
	}
	ref := versions.ParseRef(req.Model)
	if _, namesVersion := ref.Number(); namesVersion || ref.Name != earlier.Prompt {
		return req.Model, nil
	}
	survives, err := s.Runs.Prompts.Exists(ctx, scope, ref.Name, earlier.CreatedAt)
	if err != nil {
		return "", err
	}
	if !survives { // the prompt has been deleted, and this is another with its name
		return req.Model, nil
	}
	return ModelName(earlier.Summary), nil
}
