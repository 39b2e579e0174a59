package repair

import (
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/answer"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const runsPerWrite = 256

// HoldRestored is for a database whose work another copy may have taken further. It has
// every run that can still go on ask before each write, until its next message from a
// user: even a call that its model has yet to make may have been made in the other copy.
//
// It returns how many runs that was. After an error it is safe to call again. Like an
// upgrade, it comes once, at a start, and keeps out all other writes.
func HoldRestored(ctx context.Context, runs *engine.Service) (held int, err error) {
	all, err := findAll(runs.DB.Read(ctx), `status IN ('queued', 'running', 'waiting', 'failed')`)
	if err != nil {
		return 0, err
	}
	for some := range slices.Chunk(all, runsPerWrite) {
		err := runs.DB.Write(ctx, db.InstallLock(), func(tx *db.Tx) error {
			for _, r := range some {
				if err := holdRestored(tx, runs, r); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return 0, err
		}
	}
	return len(all), nil
}

func holdRestored(tx *db.Tx, runs *engine.Service, r scopedID) error {
	state, err := journal.Load(tx.Reader, r.scope, r.id)
	if err != nil {
		return err
	}
	if state.Status == run.Completed || state.Status == run.Cancelled { // since it was found
		return nil
	}
	return runs.Append(tx, state, journal.Entry{Restored: true, Calls: unfinishedWritesAsUnknown(state.LastRound())})
}

// unfinishedWritesAsUnknown returns the writes of a round that the other copy may have
// sent, with an unknown outcome. That goes for idempotent ones too, as sending one again
// would undo whatever has been written since.
func unfinishedWritesAsUnknown(round []loop.Call) []loop.Call {
	var unknown []loop.Call
	for _, call := range round {
		mayBeSent := !call.Status.Final() && call.Status != loop.NeedsResponse
		if mayBeSent && !call.ReadOnly {
			call.Status = loop.OutcomeUnknown
			call.Error = "the run is from a backup or an older copy, and the call may have been sent since"
			unknown = append(unknown, call)
		}
	}
	return unknown
}

// Trust ends the hold that HoldRestored has put on a run, on an owner's word that no other
// copy took it further. In that owner's name it approves the writes that wait for no other
// reason. A write that was unfinished in the backup still needs its own answer.
func Trust(ctx context.Context, tx *db.Tx, runs *engine.Service, owner auth.Scope, id string) error {
	state, err := engine.LoadLocked(tx, owner, id)
	if err != nil {
		return err
	}
	if !state.Restored || state.Status.Ended() {
		return nil
	}
	var held []string
	for _, call := range state.LastRound() {
		heldByRestore := call.Status == loop.NeedsApproval && call.HeldBecause == loop.Restored
		if heldByRestore && !state.Plan.NeedsApproval(call.Name) {
			held = append(held, call.ID)
		}
	}
	if err := runs.Append(tx, state, journal.Entry{Trusted: true}); err != nil {
		return err
	}
	return answer.Service{Runs: runs}.ApproveSendable(ctx, tx, state, owner, held)
}
