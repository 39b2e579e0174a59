package served

import (
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// cancelUnfollowed cancels the run of a request that has finished unanswered, unless a
// repeat has joined the run or it has stopped. A later repeat undoes the cancellation.
func (s *Service) cancelUnfollowed(ctx context.Context, scope auth.Scope, id string) error {
	return s.Runs.CancelIf(ctx, scope, id, func(tx *db.Tx, status run.Status) (bool, error) {
		if !status.Active() {
			return false, nil
		}
		changed, err := tx.Exec(`UPDATE served_requests SET state = $2 WHERE run_id = $1 AND state = $3`, id, requestCancelled, requestClosed)
		return changed > 0, err
	})
}

// undoCancel queues a run that cancelUnfollowed has cancelled. The calls that were denied
// for that become as they were before; one whose outcome is unknown stays so.
func (s *Service) undoCancel(tx *db.Tx, scope auth.Scope, id string) error {
	state, err := journal.Open(tx.Reader, scope, id)
	if err != nil {
		return err
	}
	entries, err := journal.EntriesAfter(tx.Reader, id, 0)
	if err != nil {
		return err
	}
	undo := journal.Entry{Status: run.Queued}
	for _, e := range entries {
		if e.Status == run.Cancelled {
			undo.Calls = deniedBy(e, state.LastRound())
		}
		state.Apply(e)
	}
	return s.Runs.Append(tx, state, undo)
}

// deniedBy returns copies of those calls of a round that an entry is about to deny.
func deniedBy(e journal.Entry, round []loop.Call) []loop.Call {
	var denied []loop.Call
	for _, call := range round {
		denies := func(after loop.Call) bool { return after.ID == call.ID && after.Status == loop.Denied }
		if slices.ContainsFunc(e.Calls, denies) {
			denied = append(denied, call)
		}
	}
	return denied
}
