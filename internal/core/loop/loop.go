// Package loop is the tool-calling loop: it asks a model for a turn, checks and
// executes the calls in it, feeds the results back, and repeats until there is
// an answer or a person is needed.
//
// The loop keeps no state of its own. It acts on a step only once its Journal
// has committed it, so a Conversation rebuilt from the journal can be handed to
// Run after any crash or wait. It knows nothing of storage or HTTP.
//
// Loop.Run is the whole of it in one function. Its steps are in these files:
//
//   - bindings.go: which tools the model may call in a turn
//   - generate.go: getting the turn, with retries
//   - newcalls.go: validating the turn's calls, and deciding which wait for approval
//   - round.go and execute.go: sending the calls, with retries
//   - approval.go: what a person can do to a call that waits
//
// A Ledger keeps a later run of the same work from repeating a write. A Recording
// answers a run's calls in place of their backends.
package loop

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A Loop is everything about a run that does not change as it goes.
type Loop struct {
	Model    llm.Model
	ModelID  string // the provider's id for the model
	Settings llm.Settings

	Bindings   []Binding
	ToolChoice llm.ToolChoice // a forced choice holds only for the first turn after a user's message
	HoldCalls  bool           // every call waits for approval
	HandOver   bool           // a call that has no backend ends the run, instead of waiting for a response
	Recording  *Recording     // if not nil, it answers the calls, and none is sent

	HoldWrites HoldReason   // if not empty, every write waits for approval, for this reason
	Ledger     *Ledger      // if not nil, what earlier runs of the same work have written
	Identify   IdentifyFunc // required with a Ledger

	Journal Journal
	Limits  Limits

	// AdmitTurn and AdmitCall wait for a slot before each attempt, and are required. The
	// slot is released when the attempt ends, so the wait before a retry holds none.
	// An error from either stops Run.
	AdmitTurn func(context.Context) (release func(), err error)
	AdmitCall func(context.Context, *tool.Tool) (release func(), err error)
}

// Limits bound what a model and its tools can put into a conversation.
type Limits struct {
	MaxCallsPerRound int // the calls past it are Invalid
	MaxResultBytes   int // a longer result or error is truncated
}

// A Journal records a run. When a Record method returns nil the step survives a
// crash. After an error nothing follows from that step, and Run returns once the
// round's other calls have finished or stopped.
type Journal interface {
	// RecordTurn commits a model turn with the first state of each of its calls.
	RecordTurn(ctx context.Context, turn Turn) error
	// RecordCall commits a call's new state. The calls of a round use it concurrently.
	RecordCall(ctx context.Context, call Call) error
	// StartAttempt is called before each attempt at a turn, and returns the function that
	// gets its text as it streams. The text of an earlier attempt is void. None is durable.
	StartAttempt() func(llm.Delta)
	// Progress passes on a backend's report, which is not durable either.
	Progress(callID string, progress tool.Progress)
}

// Run carries c forward until the model has answered, and returns why it
// stopped. An empty StopReason means that calls are waiting for a person.
//
// A turn that the model could not give is a *ModelError. Any other error is the
// journal's, an admission's or the context's. Whatever goes wrong with a call is
// not an error, but that call's result.
func (l *Loop) Run(ctx context.Context, c *Conversation) (StopReason, error) {
	for {
		if turn := c.LastTurn(); turn != nil {
			if turn.Stop != "" {
				return turn.Stop, nil
			}
			if err := l.executeRound(ctx, c); err != nil {
				return "", err
			}
			if !turn.Settled() {
				return "", nil
			}
			if l.HandOver && turn.HandsOver() {
				return StopToolCalls, nil
			}
		}
		turn, err := l.nextTurn(ctx, c)
		if err != nil {
			return "", err
		}
		if err := l.Journal.RecordTurn(ctx, turn); err != nil {
			return "", err
		}
		c.AddTurn(turn)
	}
}

// nextTurn asks the model, and decides what becomes of each call that it makes.
func (l *Loop) nextTurn(ctx context.Context, c *Conversation) (Turn, error) {
	allowed := l.allowedTools(c)
	turn, err := l.generate(ctx, l.request(c, allowed))
	if err != nil {
		return Turn{}, err
	}
	turn.Calls = l.newCalls(turn.Reply, allowed, c)

	switch {
	case turn.Refusal != "":
		turn.Stop = StopRefusal
	case len(turn.Calls) > 0 && allowed.choice.Mode != llm.ToolsNone:
		// Calls keep the loop going, whatever finish reason came with them.
	case turn.Truncated:
		turn.Stop = StopMaxTokens
	case allowed.closing:
		turn.Stop = StopRoundLimit
	default:
		turn.Stop = StopAnswer
	}
	return turn, nil
}

// Validate reports what the model is known to lack for c's next turn, without calling it.
// The error is a *fault.Error that names the prompt's field.
func (l *Loop) Validate(c *Conversation) error { return l.Model.Validate(l.NextRequest(c)) }

// NextRequest returns what the model would be asked for c's next turn.
func (l *Loop) NextRequest(c *Conversation) llm.Request { return l.request(c, l.allowedTools(c)) }

func (l *Loop) request(c *Conversation, allowed allowedTools) llm.Request {
	tools := make([]llm.Tool, len(allowed.tools))
	for i, t := range allowed.tools {
		tools[i] = llm.Tool{Name: t.Name, Description: t.Description, Parameters: t.Schema.JSON, Strict: t.Strict}
	}
	return llm.Request{
		Model:      l.ModelID,
		Messages:   c.Messages(),
		Tools:      tools,
		ToolChoice: allowed.choice,
		Settings:   l.Settings,
	}
}
