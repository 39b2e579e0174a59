package engine

import (
	"context"
	"hash/crc32"
	"sync/atomic"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// A handoff passes the states of runs that have just been started to their workers, which
// spares them a reading of the journal. A state that nobody takes, as when another process
// has got the job, is pushed out by a later one. The zero value is ready for use.
type handoff [256]atomic.Pointer[journal.State]

func (h *handoff) slot(runID string) *atomic.Pointer[journal.State] {
	return &h[crc32.ChecksumIEEE([]byte(runID))%uint32(len(h))]
}

// put gives a state away. Its caller must not use it again.
func (h *handoff) put(state *journal.State) { h.slot(state.ID).Store(state) }

// take returns a run's state to one caller at most, and otherwise nil.
func (h *handoff) take(runID string) *journal.State {
	slot := h.slot(runID)
	state := slot.Load()
	if state == nil || state.ID != runID {
		return nil
	}
	if !slot.CompareAndSwap(state, nil) {
		return nil
	}
	return state
}

// stateFor returns a state of a job's run that is at least as new as the job. isClaimed
// says that the run was stored with a claim, which is now the caller's.
func (s *Service) stateFor(ctx context.Context, j job) (_ *journal.State, isClaimed bool, err error) {
	scope := auth.Scope{OrgID: j.OrgID, ProjectID: j.ProjectID}
	if state := s.started.take(j.RunID); state != nil && state.Ticket == j.Ticket {
		state.Scope = scope
		return state, state.Status == run.Running, nil
	}
	state, err := journal.Load(s.DB.Read(ctx), scope, j.RunID)
	return state, false, err
}
