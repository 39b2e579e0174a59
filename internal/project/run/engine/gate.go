package engine

import (
	"context"
	"errors"

	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Gate keeps the runs of tasks to their batch's pace and budget. An error from a
// method that is given a write undoes that write.
type Gate interface {
	// Hold hears of each run that is queued again after it has been at rest, as when a
	// person answers its call, or after Meter has stopped it. If it holds the run, no
	// worker takes that until Admit.
	Hold(tx *db.Tx, scope auth.Scope, runID string, before run.Status) (held bool, err error)
	// Meters reports whether the runs of a batch must pass Meter between their turns.
	Meters(r db.Reader, scope auth.Scope, batchID string) (bool, error)
	// Meter is told what a running run has used so far, and says whether it may take another turn.
	Meter(tx *db.Tx, scope auth.Scope, runID string, soFar run.Outcome) (goesOn bool, err error)
}

// SetGate must be called before any task's run is started.
func (s *Service) SetGate(gate Gate) { s.gate = gate }

// schedule gives a run that has just been queued its job, unless the gate holds it.
func (s *Service) schedule(tx *db.Tx, state *journal.State, before run.Status, e journal.Entry) error {
	wasAtRest := state.TaskID != "" && !before.Active()
	if e.Yields || wasAtRest && !e.Admitted {
		if held, err := s.gate.Hold(tx, state.Scope, state.ID, before); held || err != nil {
			return err
		}
	}
	return s.enqueue(tx, state)
}

// Admit gives a run that the gate holds its job, unless it has been cancelled since.
// It must be called only once for each time that the run is held.
func (s *Service) Admit(tx *db.Tx, scope auth.Scope, id string) error {
	state, err := journal.Load(tx.Reader, scope, id)
	if err != nil || state.Status != run.Queued {
		return err
	}
	return s.enqueue(tx, state)
}

var errYielded = errors.New("the run waits for its batch's budget")

// meter comes between two turns. It returns errYielded, and has ended the claim, if
// the gate does not let the run go on.
func (c *claim) meter(ctx context.Context) error {
	s := c.service
	if c.state.TaskID == "" {
		return nil
	}
	if metered, err := s.gate.Meters(s.DB.Read(ctx), c.state.Scope, c.state.BatchID); !metered {
		return err
	}
	var goesOn bool
	err := c.update(ctx, batchOrRunLock, func(tx *db.Tx, state *journal.State) (err error) {
		if goesOn, err = s.gate.Meter(tx, state.Scope, state.ID, state.Outcome); err != nil {
			return err
		}
		if goesOn {
			return s.index(tx, state) // so that RestOf has all that has been charged
		}
		return s.Append(tx, state, journal.Entry{Status: run.Queued, Yields: true})
	})
	if err == nil && !goesOn {
		return errYielded
	}
	return err
}
