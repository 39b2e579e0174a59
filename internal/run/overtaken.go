package run

import (
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/auth"
	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/loop"
)

// HoldOvertaken is for a database whose work another copy may have carried on. It
// has every unfinished or failed run ask before each write until its next message from a user,
// as even a call that its model has yet to make may have been made there.
func (s *Service) HoldOvertaken(ctx context.Context) (held int, err error) {
	type unfinished struct {
		scope auth.Scope
		id    string
	}
	scan := func(row db.Row) (u unfinished, err error) {
		err = row.Scan(&u.scope.OrgID, &u.scope.ProjectID, &u.id)
		return u, err
	}
	runs, err := db.All(s.DB.Read(ctx), scan, `SELECT org_id, project_id, id FROM runs WHERE status IN ('queued', 'running', 'waiting', 'failed')`)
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

// holdWrites returns a copy of bindings in which every write waits for approval.
func holdWrites(bindings []loop.Binding) []loop.Binding {
	held := make([]loop.Binding, len(bindings))
	for i, binding := range bindings {
		held[i].MaxRounds = binding.MaxRounds
		for _, t := range binding.Tools {
			guarded := *t
			guarded.Approval = t.Approval || !t.ReadOnly
			held[i].Tools = append(held[i].Tools, &guarded)
		}
	}
	return held
}
