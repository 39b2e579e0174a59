package run

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A Fork asks for a new run that begins as another did.
type Fork struct {
	Round     int              `json:"round,omitzero"     doc:"Rounds 1 to this are kept. With 0, the default, the fork starts afresh."`
	Turn      int              `json:"turn,omitzero"      doc:"In place of round: the first of the model's turns to be asked again, from 1. All before it is kept."`
	Prompt    prompt.Source    `json:"prompt,omitzero"    doc:"In place of the run's own: a prompt document, or name, name@3 or name@label."`
	Model     string           `json:"model,omitzero"     doc:"Another model, of any provider."`
	Variables prompt.Variables `json:"variables,omitzero" doc:"Those that are left out keep their values."`
	Results   []Result         `json:"results,omitzero"   doc:"Other results for kept calls."`
	Tools     ToolMode         `json:"tools,omitzero"     enum:"recorded,live" doc:"recorded, the default, answers calls from the run's own, and leaves any other to a person. live sends them, writes too."`
	Metadata  jsontext.Value   `json:"metadata,omitzero"  doc:"An object of your own, up to 16 KiB, kept with the fork."`
}

// Fork queues a fork of a run and returns its id. It has a copy of all that it
// needs, and belongs to no task. The idempotency key works as it does for Start.
func (s *Service) Fork(ctx context.Context, scope auth.Scope, id string, f Fork, idempotencyKey string) (string, error) {
	if _, err := checkMetadata(f.Metadata); err != nil {
		return "", err
	}
	if f.Tools = cmp.Or(f.Tools, Recorded); f.Tools != Recorded && f.Tools != Live {
		return "", fault.Invalid("tools", "must be recorded or live")
	}
	key := Key{Given: idempotencyKey, Request: map[string]Fork{id: f}}
	forkID, _, err := s.startOnce(ctx, scope, key, pool.Interactive, func() (Draft, error) {
		origin, err := load(s.DB.Read(ctx), scope, id)
		if err != nil {
			return Draft{}, err
		}
		return s.draftFork(ctx, origin, f)
	})
	return forkID, err
}

func (s *Service) draftFork(ctx context.Context, origin *state, f Fork) (Draft, error) {
	turns, err := origin.turnsToKeep(f)
	if err != nil {
		return Draft{}, err
	}
	kept := origin.entriesOf(turns)
	if err := s.replaceResults(kept, f.Results); err != nil {
		return Draft{}, err
	}
	reopen(kept)
	script, err := origin.script()
	if err != nil {
		return Draft{}, err
	}
	in := f.invocation(script, origin.modelOf(turns))
	prepared, err := s.prepareFork(ctx, origin, f, in, script.Origin)
	if err != nil {
		return Draft{}, err
	}
	o := outset{
		Summary:  Summary{Metadata: f.Metadata, Lineage: Lineage{ForkedFrom: origin.ID, KeptRounds: roundsIn(kept)}},
		prepared: prepared, variables: in.Variables, following: append(kept, entry{Model: prepared.Document.Model}),
	}
	if f.Tools == Recorded {
		o.recording = script.Recording
	}
	d, err := s.draft(ctx, origin.scope, o)
	return d, underPrompt(err, f.Model)
}

// invocation returns the script's prompt, variables and messages, with f's changes.
func (f Fork) invocation(script Script, model string) prompt.Invocation {
	in := prompt.Invocation{Prompt: f.Prompt, Model: f.Model, Variables: prompt.Variables{}}
	if f.Prompt == (prompt.Source{}) {
		in.Prompt.Document, in.Model = &script.Document, cmp.Or(f.Model, model)
	}
	maps.Copy(in.Variables, script.Variables)
	maps.Copy(in.Variables, f.Variables)
	for _, message := range script.Messages {
		in.Messages = append(in.Messages, prompt.Readable(message))
	}
	return in
}

// prepareFork has a live fork start as a new run of its prompt would, with today's
// endpoints and secrets. A recorded one with the same messages keeps its origin's plan.
func (s *Service) prepareFork(ctx context.Context, origin *state, f Fork, in prompt.Invocation, from Origin) (prompt.Prepared, error) {
	samePrompt, prompts := f.Prompt == prompt.Source{}, s.Prompts
	if f.Tools == Recorded {
		prompts = prompts.Offline()
	}
	if samePrompt && f.Tools == Recorded && len(f.Variables) == 0 {
		same := prompt.Prepared{Document: from.Document, ID: from.PromptID, Version: origin.PromptVersion, Plan: origin.plan, Input: origin.conversation.Exchanges[0].Input}
		same.Document.Model, same.Plan.HandOver, same.Instruction = in.Model, false, from.Instruction
		return same, nil
	}
	prepared, err := prompts.Prepare(ctx, origin.scope, in)
	prepared.Instruct(from.Instruction)
	if samePrompt {
		prepared.ID, prepared.Version = from.PromptID, origin.PromptVersion
	}
	return prepared, err
}

// turnsToKeep returns how many of the run's turns come before the fork's own.
func (s *state) turnsToKeep(f Fork) (int, error) {
	turns := slices.Collect(s.conversation.Turns)
	last := len(turns) + 1 // of the turns that can be asked
	if turn := s.conversation.LastTurn(); turn != nil && turn.Stop != "" {
		last--
	}
	switch {
	case f.Round != 0 && f.Turn != 0:
		return 0, fault.Invalid("turn", "takes the place of round; give only one of them")
	case f.Turn < 0 || f.Turn > last:
		return 0, fault.Invalid("turn", "the run has no turn %d; give 1 to %d", f.Turn, last)
	case f.Round == 0:
		return max(0, f.Turn-1), nil
	}
	kept := 1 + slices.IndexFunc(turns, func(t *loop.Turn) bool { return len(t.Calls) > 0 && t.Calls[0].Round == f.Round })
	switch kept {
	case 0:
		return 0, fault.Invalid("round", "the run has no round %d; it has %d, and 0 starts afresh", f.Round, s.Rounds)
	case last:
		return 0, fault.Invalid("round", "round %d ended the run, so nothing would follow it; keep %d or fewer", f.Round, f.Round-1)
	default:
		return kept, nil
	}
}

// modelOf returns the model that took, or was to take, the turn after n others.
func (s *state) modelOf(n int) string {
	if n < len(s.turns) {
		return s.turns[n].Model
	}
	return s.Model
}

// entriesOf returns entries for the run's first n turns, which cost nothing the second
// time, and for each message of a user that follows one of them.
func (s *state) entriesOf(n int) (entries []entry) {
	taken := 0
	for i, exchange := range s.conversation.Exchanges {
		if i > 0 {
			entries = append(entries, entry{Input: exchange.Input})
		}
		for _, turn := range exchange.Turns {
			if taken == n {
				return entries
			}
			turn.Usage, turn.Message.ToolCalls = llm.Usage{}, slices.Clone(turn.Message.ToolCalls)
			entries = append(entries, entry{Model: s.turns[taken].Model, Turn: &turn, Cost: new(0.0), Kept: true, Calls: slices.Clone(turn.Calls)})
			taken++
		}
	}
	return entries
}

func (s *Service) replaceResults(kept []entry, results []Result) error {
	calls := map[string]*loop.Call{}
	for _, e := range kept {
		for i, call := range e.Calls {
			calls[call.ID] = &e.Calls[i]
		}
	}
	for i, r := range results {
		switch call := calls[r.CallID]; {
		case call == nil:
			return fault.At("results", i, fault.Invalid("call_id", "the kept rounds have no call %q", r.CallID))
		case len(r.Content) == 0:
			return fault.At("results", i, fault.Invalid("content", "is required"))
		default:
			call.Replace(document.AsText(r.Content), r.IsError, s.Limits)
		}
	}
	return nil
}

// reopen leaves to a person those calls of the last kept round that have no result.
func reopen(kept []entry) {
	if len(kept) == 0 {
		return
	}
	last := kept[len(kept)-1]
	for i := range last.Calls {
		last.Calls[i].Reopen()
		last.Turn.Message.ToolCalls[i].ID = last.Calls[i].ID
	}
}

func roundsIn(entries []entry) (rounds int) {
	for _, e := range entries {
		rounds += min(1, len(e.Calls))
	}
	return rounds
}
