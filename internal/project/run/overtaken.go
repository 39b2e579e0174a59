package run

import (
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// HoldOvertaken is for a database whose work another copy may have carried on. It
// has every unfinished or failed run ask before each write until its next message from a user,
// as even a call that its model has yet to make may have been made there.
func (s *Service) HoldOvertaken(ctx context.Context) (held int, err error) {
	runs, err := findAll(s.DB.Read(ctx), `status IN ('queued', 'running', 'waiting', 'failed')`)
	if err != nil {
		return 0, err
	}
	for group := range slices.Chunk(runs, 256) {
		err := s.DB.Write(ctx, func(tx *db.Tx) error {
			for _, u := range group {
				run, err := load(tx.Reader, u.scope, u.id)
				if err == nil && (!run.Status.ended() || run.Status == Failed) {
					err = s.append(tx, run, entry{Overtaken: true, Calls: doubtWrites(run.openRound())})
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return 0, err
		}
	}
	return len(runs), nil
}

// A scopedID names a run of any project.
type scopedID struct {
	scope auth.Scope
	id    string
}

// findAll returns the runs of the whole install that meet a condition.
func findAll(r db.Reader, condition string) ([]scopedID, error) {
	scan := func(row db.Row) (run scopedID, err error) {
		err = row.Scan(&run.scope.OrgID, &run.scope.ProjectID, &run.id)
		return run, err
	}
	return db.All(r, scan, `SELECT org_id, project_id, id FROM runs WHERE `+condition)
}

// doubtWrites returns the unfinished writes of a round, as of unknown outcome. That
// goes for idempotent ones too, which would undo what has been written since.
func doubtWrites(round []loop.Call) (doubted []loop.Call) {
	for _, call := range round {
		if !call.ReadOnly && !call.Status.Final() && call.Status != loop.NeedsResponse {
			call.Status, call.Error = loop.OutcomeUnknown, "the run is from a backup or an older copy, and the call may have been sent since"
			doubted = append(doubted, call)
		}
	}
	return doubted
}

// Trust ends the hold that a restore has put on a run's writes, and approves in the
// scope's name those that wait for no other reason. A write that was unfinished in
// the backup still needs its answer.
func (s *Service) Trust(ctx context.Context, tx *db.Tx, scope auth.Scope, id string) error {
	run, err := load(tx.Reader, scope, id)
	if err != nil || !run.overtaken || run.Status.ended() {
		return err
	}
	var approved []loop.Call
	for _, call := range run.openRound() {
		if call.Status != loop.NeedsApproval || call.HeldBecause != loop.Restored || run.plan.NeedsApproval(call.Name) {
			continue
		}
		switch call, err := s.give(ctx, run, scope, call.ID, Answer{Action: loop.Approve}); {
		case err == nil:
			approved = append(approved, call)
		case !fault.Is(err, fault.KindConflict): // one that cannot be sent now stays in the inbox
			return err
		}
	}
	if err := s.append(tx, run, entry{Trusted: true}); err != nil || approved == nil {
		return err
	}
	return s.appendAnswered(tx, run, approved)
}
