package loop

import (
	"slices"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A Conversation is a run so far, as Loop.Run reads and extends it. Its owner builds it
// from the journal, and must call AddInput before any other method. It is not safe for
// concurrent use.
type Conversation struct {
	Exchanges []Exchange

	// Carried, if not nil, is the WindowSoFar of an earlier run whose messages the first input begins with.
	Carried *Window
	// Reader is what BuiltIn.Name gives for ReadResult, for the notes in Messages and ShownText.
	// If it is empty, they have the usual name.
	Reader string
}

// An Exchange is one input from the user, with all the turns that the model has taken in
// response. Round limits and a forced tool choice start afresh with each.
type Exchange struct {
	Input []llm.Message // never empty, unless its turn is Direct
	Files []tool.File   // that came with the input
	Turns []Turn

	Earlier []EarlierResult // for results in Input that earlier runs have had
}

// A StopReason says why the model's turn ended its exchange.
type StopReason string

// The reasons to stop.
const (
	StopAnswer     StopReason = "answer"      // the model has answered
	StopRoundLimit StopReason = "round_limit" // no rounds were left, so it had to answer with what it had
	StopBudget     StopReason = "budget"      // the run's budget was spent, so it had to answer likewise
	StopMaxTokens  StopReason = "max_tokens"  // the turn ran out of tokens
	StopRefusal    StopReason = "refusal"     // the model declined, or its provider withheld the answer
	StopToolCalls  StopReason = "tool_calls"  // calls were handed over, and their round is otherwise done
	StopCall       StopReason = "call"        // the run is a direct call, which is final
)

// Forced reports whether the turn was a closing one, in which the model had to answer.
func (r StopReason) Forced() bool { return r == StopRoundLimit || r == StopBudget }

// A Turn is one reply of the model. Its JSON form is stored in journals, where
// each call has entries of its own.
type Turn struct {
	llm.Reply
	Calls     []Call     `json:"-"`             // one for each of the message's tool calls, and then those that their programs made
	Stop      StopReason `json:"stop,omitzero"` // empty if the turn opens a round, or is a summary
	Attempts  int        `json:"attempts"`
	StartedAt time.Time  `json:"started_at"` // of the attempt that succeeded
	LatencyMS int64      `json:"latency_ms"` // likewise
	Window    Window     `json:"window,omitzero"`
	Direct    bool       `json:"direct,omitzero"` // it only holds a DirectCall, and is no reply of a model
}

// IsSummary reports whether the turn is the model's summary of earlier ones. Such a turn has
// no calls, and is no message of the conversation.
func (t *Turn) IsSummary() bool { return t.Window.Edit.NeedsSummary() }

// Summary returns the text of a turn that is a summary, and otherwise nothing.
func (t *Turn) Summary() string {
	if !t.IsSummary() {
		return ""
	}
	return t.Window.Edit.Summary
}

// ModelCalls returns those of the turn's calls that the model made itself.
func (t *Turn) ModelCalls() []Call { return t.Calls[:len(t.Message.ToolCalls)] }

// Settled reports whether every call of the turn is final, so that the model can go on.
func (t *Turn) Settled() bool {
	return !slices.ContainsFunc(t.Calls, func(call Call) bool { return !call.Status.Final() })
}

// HandsOver reports whether any call is for the program that started the run.
func (t *Turn) HandsOver() bool {
	return slices.ContainsFunc(t.Calls, func(call Call) bool { return call.Status == HandedOver })
}

// Call returns the turn's call with that id, or nil.
func (t *Turn) Call(id string) *Call {
	// A program's newest calls are asked for most.
	for i := len(t.Calls) - 1; i >= 0; i-- { //nolint:modernize // slices.Backward copies each call, while others may be changing it
		if t.Calls[i].ID == id {
			return &t.Calls[i]
		}
	}
	return nil
}

// SetCall gives one of the turn's calls its new state, or adds a call that a program has made.
func (t *Turn) SetCall(call Call) {
	if known := t.Call(call.ID); known != nil {
		*known = call
	} else {
		t.Calls = append(t.Calls, call)
	}
}

// AddInput starts a new exchange with at least one message.
func (c *Conversation) AddInput(messages ...llm.Message) {
	c.Exchanges = append(c.Exchanges, Exchange{Input: messages})
}

// AddTurn appends a turn to the current exchange.
func (c *Conversation) AddTurn(turn Turn) {
	c.current().Turns = append(c.current().Turns, turn)
}

// current returns the newest exchange.
func (c *Conversation) current() *Exchange { return &c.Exchanges[len(c.Exchanges)-1] }

// LastTurn returns the newest turn of the current exchange, or nil.
func (c *Conversation) LastTurn() *Turn {
	if turns := c.current().Turns; len(turns) > 0 {
		return &turns[len(turns)-1]
	}
	return nil
}

// Turns yields every turn, oldest first.
func (c *Conversation) Turns(yield func(*Turn) bool) {
	for _, exchange := range c.Exchanges {
		for i := range exchange.Turns {
			if !yield(&exchange.Turns[i]) {
				return
			}
		}
	}
}

// calls yields the calls of all the exchange's turns, in order.
func (e Exchange) calls(yield func(*Call) bool) {
	for _, turn := range e.Turns {
		for i := range turn.Calls {
			if !yield(&turn.Calls[i]) {
				return
			}
		}
	}
}

// nextRound returns the number for the calls of the next turn.
func (c *Conversation) nextRound() int {
	round := 1
	for turn := range c.Turns {
		if len(turn.Calls) > 0 {
			round++
		}
	}
	return round
}
