package journal

import (
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file is about the writes that a run's tools make: what keeps one from being
// sent twice, and whether any has been sent.

// applyToWriteGuards keeps track of the run's ledger and of the hold after a restore.
// A user's message ends both, as whoever sends it knows what came before, unless its
// entry renews them.
func (s *State) applyToWriteGuards(e Entry) {
	hasMessage := e.Input != nil
	switch {
	case e.Ledger != nil:
		s.Ledger = e.Ledger
	case hasMessage && s.Ledger != nil:
		s.Ledger = s.Ledger.ForResend()
	}
	switch {
	case e.Restored:
		s.Restored = true
	case hasMessage || e.Trusted:
		s.Restored = false
	}
}

// WriteHold returns why each of the run's writes must wait for approval, or nothing if
// that is up to its tool.
func (s *State) WriteHold() loop.HoldReason {
	switch {
	case s.Restored:
		return loop.Restored
	case s.Plan.HoldWrites:
		return loop.Requested
	default:
		return ""
	}
}

// LedgerSoFar returns a copy of the run's ledger, with the run's own writes entered.
func (s *State) LedgerSoFar() *loop.Ledger {
	ledger := loop.Ledger{Subject: s.ID}
	if s.Ledger != nil {
		ledger = *s.Ledger
	}
	ledger.AddRun(s.ID, &s.Conversation, s.Plan.Write)
	return &ledger
}

// EnterWrites adds the writes of some runs to a ledger. The runs must be oldest first.
func EnterWrites(r db.Reader, scope auth.Scope, ledger *loop.Ledger, runIDs []string) error {
	for _, id := range runIDs {
		s, err := Load(r, scope, id)
		if err != nil {
			return err
		}
		ledger.AddRun(s.ID, &s.Conversation, s.Plan.Write)
	}
	return nil
}

// Effects returns what the run's writes have done, or may have.
func (s *State) Effects() run.Effects {
	var effects run.Effects
	for _, call := range s.Calls() {
		policy, isWrite := s.Plan.WritePolicy(call.Name)
		if isWrite && call.MayHaveActed() {
			effects.Add(run.Effects{Wrote: true, Unrepeatable: !policy.Idempotent})
		}
	}
	return effects
}

// EffectsOf returns the effects of some runs together. It stops reading at the first
// write that cannot be repeated, as no later run could add to that.
func EffectsOf(r db.Reader, scope auth.Scope, runIDs []string) (run.Effects, error) {
	var effects run.Effects
	for _, id := range runIDs {
		s, err := Load(r, scope, id)
		if err != nil {
			return effects, err
		}
		effects.Add(s.Effects())
		if effects.Unrepeatable {
			break
		}
	}
	return effects, nil
}
