package loop_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
)

func eachSeed(t *testing.T, seeds uint64, test func(t *testing.T, seed uint64)) {
	for seed := range seeds {
		bubble(t, fmt.Sprint(seed), func(t *testing.T) { test(t, seed) })
	}
}

func TestAnyRunGivesEachCallOneResultWithinItsBounds(t *testing.T) {
	steps := map[string]bool{}
	eachSeed(t, 200, func(t *testing.T, seed uint64) {
		s := newScenario(t, seed)
		s.finish(nil)
		s.checkResults()
		for _, exchange := range s.journal.replay().Exchanges {
			s.checkRounds(exchange.Turns)
		}
		for _, call := range s.calls() {
			for history := s.history(call.ID); len(history) > 1; history = history[1:] {
				steps[fmt.Sprint(history[0].Status, ">", history[1].Status)] = true
			}
		}
	})
	// The seeds take every step that a call can, and no other.
	wantEqual(t, "steps", slices.Sorted(maps.Keys(steps)), strings.Fields(`
		needs_approval>denied needs_approval>error needs_approval>ok needs_approval>pending
		needs_login>denied needs_login>error needs_login>ok needs_login>pending
		needs_response>denied needs_response>error needs_response>ok
		outcome_unknown>denied outcome_unknown>error outcome_unknown>ok outcome_unknown>pending
		pending>running
		running>error running>needs_login running>ok running>outcome_unknown running>pending`)...)
}

// checkResults wants one final state for each call, and that one read by the model.
func (s *scenario) checkResults() {
	messages, sent := s.journal.replay().Messages(), s.sent()
	countPairedTurns(s.t, messages)
	results := slices.DeleteFunc(messages, func(m llm.Message) bool { return m.Role != llm.RoleTool })
	if s.t.Failed() {
		return
	}
	for i, call := range s.calls() {
		history := s.history(call.ID)
		if slices.IndexFunc(history, func(c loop.Call) bool { return c.Status.Final() }) != len(history)-1 {
			s.t.Errorf("a call went through %+v", history)
		}
		if got := results[i]; !strings.HasSuffix(got.Text(), call.Result+call.Error) || got.IsError != (call.Status != loop.OK) {
			s.t.Errorf("%+v was read as %+v", call, got)
		}
		if edited := call.Arguments != history[0].Arguments; edited != strings.HasPrefix(results[i].Text(), "[A person changed") {
			s.t.Errorf("%+v became %+v, and was read as %+v", history[0], call, results[i])
		}
		if sent[call.ID] != call.Attempts || call.Attempts > 3 || history[0].Status.Final() && call.Attempts > 0 {
			s.t.Errorf("%+v was sent %d times", call, sent[call.ID])
		}
	}
}

// checkRounds keeps its own accounts of an exchange's budgets.
func (s *scenario) checkRounds(turns []loop.Turn) {
	left := each(s.Bindings, func(b loop.Binding) int { return b.MaxRounds })
	for round, turn := range turns {
		if closing := round == loop.SharedRounds || slices.Max(left) <= 0; closing != (turn.Stop == loop.StopRoundLimit) {
			s.t.Errorf("turn %d stops with %q, while the budgets are %v", round, turn.Stop, left)
		}
		called := map[int]bool{}
		for _, call := range turn.Calls {
			i := slices.IndexFunc(s.Bindings, func(b loop.Binding) bool { return slices.Contains(b.Tools, s.Tool(call.Name)) })
			if i >= 0 && left[i] > 0 && round < loop.SharedRounds {
				called[i] = true
			} else if !s.history(call.ID)[0].Status.Final() {
				s.t.Errorf("%+v was let through in turn %d, while the budgets are %v", call, round, left)
			}
		}
		for i := range left {
			if called[i] || len(called) == 0 {
				left[i]--
			}
		}
	}
}

func TestResumingAtAnyStepTellsTheSameStory(t *testing.T) {
	eachSeed(t, 16, func(t *testing.T, seed uint64) {
		whole := newScenario(t, seed)
		whole.finish(nil)
		for step := 1; step <= len(whole.journal.entries) && !t.Failed(); step++ {
			s := newScenario(t, seed)
			s.journal.entries, s.model.faults = slices.Clone(whole.journal.entries[:step]), nil
			atCrash := s.calls()
			s.finish(nil)
			wantEqual(t, fmt.Sprint("resumed at step ", step), s.story(), whole.story()...)
			wantEqual(t, "offers", s.offers(), whole.offers()[len(whole.offers())-len(s.offers()):]...)

			sent := s.sent()
			for _, call := range atCrash {
				unsafe := call.Status == loop.Running && !s.Tool(call.Name).Repeatable()
				if call.Status.Final() && sent[call.ID] > 0 || unsafe != slices.Contains(s.triedAgain, call.ID) {
					t.Errorf("step %d: %+v was sent %d more times; a person was asked about %q", step, call, sent[call.ID], s.triedAgain)
				}
			}
		}
	})
}

// The backends outlive these crashes, so they can count what they were sent.
func TestNoWriteIsSentWithoutItsOwnStartHoweverOftenTheProcessDies(t *testing.T) {
	caught := 0
	eachSeed(t, 60, func(t *testing.T, seed uint64) {
		s := newScenario(t, seed)
		s.finish(rand.New(rand.NewPCG(seed, 1)))
		caught += len(s.triedAgain)
		countPairedTurns(t, s.journal.replay().Messages())
		for id, sent := range s.sent() {
			starts := slices.DeleteFunc(s.history(id), func(c loop.Call) bool { return c.Status != loop.Running })
			if len(starts) == 0 || sent > len(starts) && !s.Tool(starts[0].Name).Repeatable() {
				t.Errorf("a call was sent %d times: %+v", sent, s.history(id))
			}
		}
	})
	if caught < 20 {
		t.Errorf("only %d crashes caught a write in flight", caught)
	}
}
