package openai

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/api/served"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// A Reply follows one request's run until there is something to answer with. What
// the run itself comes to, other than an answer, is an *Error.
type Reply struct {
	RunID string

	served *served.Service
	scope  auth.Scope
	caller *served.Connection // nil unless the request is one without a key

	summary run.Summary
	round   []run.Call // of the last turn
	wrote   bool
	cause   run.Cause // of its failure
	// answerOnly is set if clients parse the content as JSON, which what the model
	// says beside its calls is not.
	answerOnly bool
}

// Collect returns the whole reply.
func (r *Reply) Collect(ctx context.Context) (Completion, error) {
	if err := r.follow(ctx, func([]run.Event) error { return nil }); err != nil {
		return Completion{}, err
	}
	answer := Answer{Role: llm.RoleAssistant, Content: new(r.content()), ToolCalls: r.handedOver(), Refusal: orNull(r.summary.Refusal)}
	if answer.ToolCalls != nil || answer.Refusal != nil {
		answer.Content = orNull(r.content())
	}
	return Completion{
		Heading: headingOf(r.summary, "chat.completion"),
		Choices: []Choice{{Message: answer, FinishReason: finishReason(r.summary.Outcome)}},
		Usage:   usageOf(r.summary.Usage),
	}, nil
}

// content returns the text of a completed run's last turn.
func (r *Reply) content() string {
	if r.answerOnly && r.summary.StopReason == loop.StopToolCalls {
		return ""
	}
	return strings.TrimSuffix(r.summary.Output, r.summary.Refusal)
}

// errEnough ends a watch that has seen what it was for.
var errEnough = errors.New("the watch has seen enough")

// follow returns nil once the run has completed. It passes on the run's events until
// then, and those that it has been continued with through the API are no part of them.
func (r *Reply) follow(ctx context.Context, pass func([]run.Event) error) error {
	err := r.served.Runs.Watch(ctx, r.scope, r.RunID, 0, func(events []run.Event) error {
		events = r.note(events)
		if !r.summary.Served {
			return fault.NotFound("chat completion", r.RunID)
		}
		if err := pass(events); err != nil || !r.settled() {
			return err
		}
		return errEnough
	})
	switch {
	case err == nil:
		return fault.Unavailable("the server is stopping; %s will go on, and GET /v1/chat/completions/%[1]s has the reply", r.RunID)
	case !errors.Is(err, errEnough):
		return err
	case r.summary.Status == run.Completed:
		return nil
	case r.summary.Status == run.Failed:
		return newError(statusOf(r.cause), "run_failed", "%s failed: %s", r.RunID, r.summary.Error)
	case r.summary.Status == run.Cancelled:
		return newError(http.StatusConflict, "run_cancelled", "%s was cancelled", r.RunID)
	default:
		return waitingError(r.RunID, r.open())
	}
}

// note takes in events up to the run's first completion, and returns those.
func (r *Reply) note(events []run.Event) []run.Event {
	for n, event := range events {
		switch e := event.Data.(type) {
		case *run.TurnEvent:
			r.round = nil
		case *run.CallEvent:
			r.wrote = r.wrote || !e.ReadOnly && e.Attempts > 0
			if i := slices.IndexFunc(r.round, func(call run.Call) bool { return call.ID == e.ID }); i >= 0 {
				r.round[i] = e.Call
			} else {
				r.round = append(r.round, e.Call)
			}
		case *run.StatusEvent:
			r.summary, r.cause, r.answerOnly = e.Summary, e.Cause, e.HasFormatAndTools
			if e.Status == run.Completed {
				return events[:n+1]
			}
		}
	}
	return events
}

// settled reports whether there is something to answer with. One call that needs a
// person is that, however long the others of its round take.
func (r *Reply) settled() bool { return !r.summary.Status.Active() || len(r.open()) > 0 }

func (r *Reply) open() []run.Call {
	return slices.DeleteFunc(slices.Clone(r.round), func(call run.Call) bool { return !call.Status.Open() })
}

func (r *Reply) handedOver() (calls []ToolCall) {
	for _, call := range r.round {
		if call.Status == loop.HandedOver {
			function := FunctionCall{Name: call.Name, Arguments: string(call.Arguments.JSON())}
			calls = append(calls, ToolCall{ID: callID(r.RunID, len(calls)), Type: "function", Function: function})
		}
	}
	return calls
}

// MayRetry reports, after an error, whether a client should send the request again by
// itself. That would be safe, but after a write its author should hear of the failure.
func (r *Reply) MayRetry() bool {
	mayPass := r.summary.Status == run.Failed && r.cause == run.CausePassing
	return !r.wrote && (mayPass || !r.settled())
}
