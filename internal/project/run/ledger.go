package run

import (
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// EnterWrites adds the writes of some runs, oldest first, to a ledger.
func EnterWrites(r db.Reader, scope auth.Scope, ledger *loop.Ledger, runIDs []string) error {
	for _, id := range runIDs {
		run, err := load(r, scope, id)
		if err != nil {
			return err
		}
		ledger.Enter(run.ID, &run.conversation, run.plan.Write)
	}
	return nil
}

// ledgerSoFar returns the run's ledger with its own writes entered.
func (s *state) ledgerSoFar() *loop.Ledger {
	ledger := loop.Ledger{Subject: s.ID}
	if s.ledger != nil {
		ledger = *s.ledger
	}
	ledger.Enter(s.ID, &s.conversation, s.plan.Write)
	return &ledger
}

// followWrites keeps track of what guards the run's writes. A user's message ends
// both guards, unless its entry renews them: whoever sends it knows what came before.
func (s *state) followWrites(e entry) {
	switch {
	case e.Ledger != nil:
		s.ledger = e.Ledger
	case e.Input != nil && s.ledger != nil:
		s.ledger = s.ledger.Afresh()
	}
	s.overtaken = e.Overtaken || s.overtaken && e.Input == nil && !e.Trusted
}

// hold returns why each of the run's writes must wait for approval, or nothing.
func (s *state) hold() loop.Hold {
	switch {
	case s.overtaken:
		return loop.Restored
	case s.plan.HoldWrites:
		return loop.Requested
	default:
		return ""
	}
}

// Effects say what the writes of runs have done, or may have. Their JSON form is stored.
type Effects struct {
	Wrote        bool `json:"wrote,omitzero"        doc:"A tool has written, or may have."`
	Unrepeatable bool `json:"unrepeatable,omitzero" doc:"And one that is not idempotent."`
}

// Add takes in the effects of further runs.
func (e *Effects) Add(more Effects) {
	e.Wrote, e.Unrepeatable = e.Wrote || more.Wrote, e.Unrepeatable || more.Unrepeatable
}

// EffectsOf reads as many of the runs as it takes to tell.
func EffectsOf(r db.Reader, scope auth.Scope, runIDs []string) (effects Effects, err error) {
	for i := 0; i < len(runIDs) && !effects.Unrepeatable; i++ {
		run, err := load(r, scope, runIDs[i])
		if err != nil {
			return effects, err
		}
		effects.Add(run.effects())
	}
	return effects, nil
}

func (s *state) effects() (effects Effects) {
	for _, call := range s.calls() {
		if policy, isWrite := s.plan.WritePolicy(call.Name); isWrite && call.MayHaveActed() {
			effects.Add(Effects{Wrote: true, Unrepeatable: !policy.Idempotent})
		}
	}
	return effects
}
