// Package loop is the tool-calling loop: it asks a model for a turn, checks and
// executes the calls in it, feeds the results back, and repeats until there is
// an answer or a person is needed.
//
// The loop keeps no state of its own. It acts on a step only once its Journal
// has committed it, so a Conversation rebuilt from the journal can be handed to
// Run after any crash or wait. It knows nothing of storage or HTTP.
package loop

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A Loop is everything about a run that does not change as it goes.
type Loop struct {
	Model    llm.Model
	ModelID  string
	Settings llm.Settings

	Bindings   []Binding
	ToolChoice llm.ToolChoice
	HoldCalls  bool       // every call waits for a person's decision
	HandOver   bool       // a call that has no backend ends the run, and waits for nobody
	Recording  *Recording // if not nil, it answers the calls, and none is sent

	HoldWrites Hold       // if not empty, why every write waits for a person's decision
	Ledger     *Ledger    // if not nil, what was written for the same work before
	Identify   Identifier // needed with a Ledger

	Journal Journal
	Limits  Limits

	// Each attempt is admitted first, and holds its place only while it lasts.
	AdmitTurn func(context.Context) (release func(), err error)
	AdmitCall func(context.Context, *tool.Tool) (release func(), err error)
}

// Limits bound what a model and its tools can put into a conversation.
type Limits struct {
	MaxCallsPerRound int
	MaxResultBytes   int
}

// A Journal records a run. When a Record method returns nil the step survives a
// crash. After an error nothing follows from that step, and Run returns once the
// round's other calls have come to rest.
type Journal interface {
	// RecordTurn commits a model turn with the first state of each of its calls.
	RecordTurn(ctx context.Context, turn Turn) error
	// RecordCall commits a call's new state. The calls of a round use it concurrently.
	RecordCall(ctx context.Context, call Call) error
	// Draft begins an attempt at a turn, in place of any earlier attempt, and
	// returns where its text goes as it streams. Nothing in it is durable.
	Draft() func(llm.Delta)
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
	offer := l.offer(c)
	turn, err := l.generate(ctx, l.request(c, offer))
	if err != nil {
		return Turn{}, err
	}
	turn.Calls = l.receiveCalls(turn.Reply, offer, c)

	// Calls keep the loop going, whatever finish reason came with them.
	switch {
	case turn.Refusal != "":
		turn.Stop = StopRefusal
	case len(turn.Calls) > 0 && offer.choice.Mode != llm.ToolsNone:
	case turn.Truncated:
		turn.Stop = StopMaxTokens
	case offer.closing:
		turn.Stop = StopRoundLimit
	default:
		turn.Stop = StopAnswer
	}
	return turn, nil
}

// Check reports what the model is known to lack for c's next turn, without
// calling it.
func (l *Loop) Check(c *Conversation) error { return l.Model.Check(l.NextRequest(c)) }

// NextRequest returns what the model would be asked for c's next turn.
func (l *Loop) NextRequest(c *Conversation) llm.Request { return l.request(c, l.offer(c)) }

func (l *Loop) request(c *Conversation, offer offer) llm.Request {
	tools := make([]llm.Tool, len(offer.tools))
	for i, t := range offer.tools {
		tools[i] = llm.Tool{Name: t.Name, Description: t.Description, Parameters: t.Schema.JSON, Strict: t.Strict}
	}
	return llm.Request{
		Model:      l.ModelID,
		Messages:   c.Messages(),
		Tools:      tools,
		ToolChoice: offer.choice,
		Settings:   l.Settings,
	}
}
