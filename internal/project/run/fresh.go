package run

import (
	"context"
	"hash/crc32"
	"sync/atomic"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// freshRuns passes the states of runs that have just been started to their workers,
// which spares them a reading of the journal. A state that nobody takes, as when
// another process has got the job, is pushed out by a later one.
type freshRuns [256]atomic.Pointer[state]

func (f *freshRuns) slot(id string) *atomic.Pointer[state] {
	return &f[crc32.ChecksumIEEE([]byte(id))%uint32(len(f))]
}

func (f *freshRuns) put(run *state) { f.slot(run.ID).Store(run) }

// recall returns a state of a job's run that is at least as new as the job.
func (s *Service) recall(ctx context.Context, j job) (*state, error) {
	scope, slot := auth.Scope{OrgID: j.OrgID, ProjectID: j.ProjectID}, s.fresh.slot(j.RunID)
	if run := slot.Load(); run != nil && run.ID == j.RunID && slot.CompareAndSwap(run, nil) && run.ticket == j.Ticket {
		run.scope = scope
		return run, nil
	}
	return load(s.DB.Read(ctx), scope, j.RunID)
}
