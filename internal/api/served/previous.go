package served

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// This file is for a request that has no conversation of its own, and names the run that
// it goes on from. That run's input has all that came before, so no other run is read,
// and retention may have removed them.

// maxInheritedBytes bounds a conversation that the server keeps, as the limit on a request's
// body does one that the caller keeps. Each of its runs stores a copy.
const maxInheritedBytes = 32 << 20

// A previousRun is the run that a request goes on from. It is zero if there is none.
type previousRun struct {
	completedRun
	input     []llm.Message        // without its prompt's own messages and its instructions
	results   []loop.EarlierResult // in input
	variables prompt.Variables     // nil unless the request is for the same prompt
}

// recordOf returns what a run keeps of its request, for a later one that goes on from it or
// asks for its reply. preamble counts the first messages of its input that are not inherited.
func recordOf(req Request, preamble int) (_ *journal.ServedRequest, err error) {
	record := &journal.ServedRequest{Preamble: preamble}
	if req.Echo != nil {
		record.Echo, err = json.Marshal(req.Echo, json.Deterministic(true))
	}
	return record, err
}

// loadPrevious returns the run that a request names as its previous one.
func (s *Service) loadPrevious(ctx context.Context, scope auth.Scope, req Request) (p previousRun, err error) {
	state, err := journal.Load(s.Runs.DB.Read(ctx), scope, req.Previous)
	if err != nil {
		return p, err
	}
	if state.Request == nil { // it is not served, or is from a release that kept no record
		return p, fault.NotFound("run", req.Previous)
	}
	p.completedRun, err = s.completed(ctx, scope, s.userOf(req), req.Previous)
	if errors.As(err, new(notCompleted)) {
		return p, fault.Conflict("%s is %s, and has no reply to go on from", req.Previous, state.Status)
	}
	if err != nil {
		return p, err
	}
	first := state.Conversation.Exchanges[0]
	p.input = first.Input[state.Request.Preamble:]
	if sizeOf(p.input) > maxInheritedBytes {
		return p, fault.New(fault.KindTooLarge, "its conversation is larger than the limit of %d bytes; begin another", maxInheritedBytes)
	}
	for _, result := range first.Earlier {
		result.RunID = p.ID // which has its own copy
		p.results = append(p.results, result)
	}
	p.variables, err = inheritedVariables(scope, req, state)
	return p, err
}

// inheritedVariables returns those of the previous run, if the request is for the same prompt.
// It refuses a run that the caller's token could not have started, as for another tenant.
func inheritedVariables(scope auth.Scope, req Request, previous *journal.State) (prompt.Variables, error) {
	var origin run.Origin
	if err := json.Unmarshal(previous.Origin, &origin); err != nil {
		return nil, err
	}
	if origin.Variables.KeepTo(scope.Variables) != nil {
		return nil, fault.Forbidden("%s has another value for a variable that the token sets", previous.ID)
	}
	if versions.ParseRef(req.Model).Name != previous.Prompt {
		return nil, nil
	}
	return origin.Variables, nil
}

func sizeOf(messages []llm.Message) (bytes int) {
	for _, m := range messages {
		bytes += len(m.Reasoning) + len(m.Native.Data)
		for _, part := range m.Parts {
			bytes += len(part.Text) + len(part.URL) + len(part.Data)
		}
		for _, call := range m.ToolCalls {
			bytes += len(call.Arguments)
		}
	}
	return bytes
}

// handedOver returns the calls that the run's caller was given.
func (p previousRun) handedOver() (calls []prompt.ToolCall) {
	last := p.Turns[len(p.Turns)-1]
	for i, call := range last.Message.ToolCalls {
		if last.Calls[i].Status == loop.HandedOver {
			id := ItemID(callPrefix, p.ID, len(calls))
			calls = append(calls, prompt.ToolCall{ID: id, Name: call.Name, Arguments: prompt.Arguments(call.Arguments)})
		}
	}
	return calls
}

// ReadEcho decodes into v the Echo of the request that started a run. It leaves v as it is if
// that had none.
func (s *Service) ReadEcho(ctx context.Context, scope auth.Scope, id string, v any) error {
	state, err := journal.Load(s.Runs.DB.Read(ctx), scope, id)
	if err != nil || state.Request == nil || state.Request.Echo == nil {
		return err
	}
	return json.Unmarshal(state.Request.Echo, v)
}
