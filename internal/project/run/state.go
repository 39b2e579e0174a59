package run

import (
	"cmp"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// An entry is all that one commit adds to a journal. Its JSON form is stored,
// and its parts apply in this order.
type entry struct {
	Origin    jsontext.Value  `json:"origin,omitzero"` // an Origin, which few readers need to decode
	Plan      *prompt.Plan    `json:"plan,omitzero"`
	Recording *loop.Recording `json:"recording,omitzero"`
	History   string          `json:"history,omitzero"` // of a served run
	Warnings  []string        `json:"warnings,omitzero"`
	Model     string          `json:"model,omitzero"` // for the turns that follow
	Input     []llm.Message   `json:"input,omitzero"` // starts an exchange
	Turn      *loop.Turn      `json:"turn,omitzero"`
	Cost      *float64        `json:"cost_usd,omitzero"` // of Turn, or of Wasted
	Kept      bool            `json:"kept,omitzero"`     // Turn is another run's
	Calls     []loop.Call     `json:"calls,omitzero"`    // all of Turn's, or new states of the last turn's
	Status    Status          `json:"status,omitzero"`
	Error     string          `json:"error,omitzero"`  // with Failed
	Cause     Cause           `json:"cause,omitzero"`  // with Failed
	Wasted    llm.Usage       `json:"wasted,omitzero"` // with Failed: by the attempts at the turn that never came
	Epoch     int64           `json:"epoch,omitzero"`  // of the claim whose step it is

	Ledger    *loop.Ledger `json:"ledger,omitzero"`    // of a task's run
	Overtaken bool         `json:"overtaken,omitzero"` // another copy of the database may have carried the run on
	Trusted   bool         `json:"trusted,omitzero"`   // an owner has said that none did

	Prices       map[int]float64 `json:"prices,omitempty"`        // by index: the costs of turns whose models had no price at the time
	WastedPrices map[int]float64 `json:"wasted_prices,omitempty"` // the same for failed turns

	seq    int64
	at     time.Time
	placed bool   // with Queued: the run's batch has given it a place already
	yields bool   // with Queued: the run gives up its place in its batch
	result *state // with Completed, from the worker: spares those who wait a reading of the journal
}

// A state is a run as of one entry.
type state struct {
	Summary
	scope auth.Scope
	seq   int64

	ticket     int64 // the seq that last queued it; only the job that has it may claim the run
	epoch      int64 // the seq of its last claim
	recoveries int   // claims after a crash, since the last progress

	origin       jsontext.Value
	history      string
	warnings     []string
	plan         prompt.Plan
	recording    *loop.Recording
	ledger       *loop.Ledger
	overtaken    bool // each write waits for approval, until the next Input
	conversation loop.Conversation
	turns        []Turn
	failedTurns  []Turn // those that never came, and were charged for all the same
}

func (s *state) apply(e entry) {
	s.seq, s.UpdatedAt, s.Model = e.seq, e.at, cmp.Or(e.Model, s.Model)
	s.followWrites(e)
	if e.Plan != nil {
		s.origin, s.history, s.plan, s.recording = e.Origin, e.History, *e.Plan, e.Recording
		s.warnings = e.Warnings
	}
	if e.Input != nil {
		s.conversation.AddInput(e.Input...)
	}
	if e.Turn != nil {
		turn := *e.Turn
		turn.Calls = e.Calls
		s.conversation.AddTurn(turn)
	} else {
		for _, call := range e.Calls {
			*s.conversation.LastTurn().Call(call.ID) = call
		}
	}
	s.follow(e)
	s.tally(e)
}

// follow keeps track of whose the run is.
func (s *state) follow(e entry) {
	if e.Status == Running && s.Status == Running {
		s.recoveries++
	} else {
		s.recoveries = 0
	}
	if e.Status == Queued {
		s.ticket = e.seq
	}
	if e.Status == Running {
		s.epoch = e.seq
	}
}

// after returns the state that a turn's entry leads to, and leaves s as it is.
func (s *state) after(e entry) *state {
	next := *s
	next.turns = slices.Clip(s.turns)
	next.conversation.Exchanges = slices.Clone(s.conversation.Exchanges)
	current := &next.conversation.Exchanges[len(next.conversation.Exchanges)-1]
	current.Turns = slices.Clip(current.Turns)
	next.apply(e)
	return &next
}

// tally applies an entry to everything but the conversation.
func (s *state) tally(e entry) {
	if t := e.Turn; t != nil {
		unmetered := t.Unmetered && !e.Kept // a kept turn is another run's to account for
		s.turns = append(s.turns, Turn{
			Model: s.Model, Usage: t.Usage, Unmetered: unmetered, CostUSD: e.Cost,
			Refusal: t.Refusal, ImagesLeftOut: t.ImagesLeftOut,
			Attempts: t.Attempts, StartedAt: t.StartedAt, LatencyMS: t.LatencyMS, Kept: e.Kept,
		})
		s.Output, s.Usage, s.CostUSD = t.Message.Text(), s.Usage.Plus(t.Usage), s.totalCost()
		s.Refusal, s.Unmetered = t.Refusal, s.Unmetered || unmetered
		if len(e.Calls) > 0 {
			s.Rounds++
		}
	}
	if e.Wasted != (llm.Usage{}) {
		s.failedTurns = append(s.failedTurns, Turn{Model: s.Model, Usage: e.Wasted, CostUSD: e.Cost})
		s.Usage, s.CostUSD = s.Usage.Plus(e.Wasted), s.totalCost()
	}
	if e.Prices != nil || e.WastedPrices != nil {
		setCosts(s.turns, e.Prices)
		setCosts(s.failedTurns, e.WastedPrices)
		s.CostUSD = s.totalCost()
	}
	if e.Status != "" {
		s.Status, s.Error, s.StopReason = e.Status, e.Error, ""
	}
	if e.Status == Completed {
		s.StopReason = loop.StopToolCalls // the only stop that comes after its turn
		if e.Turn != nil {
			s.StopReason = e.Turn.Stop
		}
	}
}

// openRound returns the calls of the last turn, the only ones that can change.
func (s *state) openRound() []loop.Call {
	if turn := s.conversation.LastTurn(); turn != nil {
		return turn.Calls
	}
	return nil
}

func (s *state) summary() Summary {
	summary := s.Summary
	summary.Note = provider.Note(s.Model)
	return summary
}

func (s *state) view() Run {
	run := Run{Summary: s.summary(), Turns: s.turns, Warnings: s.warnings}
	for _, message := range s.conversation.Messages() {
		run.Messages = append(run.Messages, prompt.Readable(message))
	}
	for _, call := range s.calls() {
		run.ToolCalls = append(run.ToolCalls, s.readableCall(call))
	}
	return run
}

func (s *state) calls() (calls []loop.Call) {
	for turn := range s.conversation.Turns {
		calls = append(calls, turn.Calls...)
	}
	return calls
}
