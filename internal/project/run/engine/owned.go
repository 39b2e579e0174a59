package engine

import (
	"context"
	"errors"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/connection"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/calls"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file has what the owner of a run can read of it and do to it, within a write
// that also changes the owner's own state and that holds the lock of the run's batch.

// A Resumption has an owned run go on.
type Resumption struct {
	Seq      int64  // of the last entry that the owner has seen
	Message  string // for a completed run: why its answer will not do
	Restored bool   // its batch is from a backup, so each write waits for approval
	Trusted  bool   // a person has said to send the batch's writes in spite of a restore
}

// Resume queues a failed run again, or a completed one with a message. The owner has
// made room for it, so Hold is not asked. It leaves a run that has had a later entry,
// as the owner will hear when that stops.
func (s *Service) Resume(tx *db.Tx, scope auth.Scope, id string, r Resumption) error {
	state, err := LoadLocked(tx, scope, id)
	if err != nil || state.Seq != r.Seq {
		return err
	}
	staysRestored := state.Restored && !r.Trusted
	e := journal.Entry{Status: run.Queued, Admitted: true, Restored: r.Restored || staysRestored, Trusted: r.Trusted}
	if state.Status != run.Failed {
		e.Input = []llm.Message{{Role: llm.RoleUser, Parts: llm.Text(r.Message)}}
		e.Ledger = state.LedgerSoFar() // asking for another answer is no decision to write again
	}
	return s.Append(tx, state, e)
}

// SendFollowUp is Continue for an owner that sends the message in a user's place. As no
// person has seen the conversation, a restore's hold on the run's writes stays. restored is
// as in a Resumption: a restore puts no hold on a run that had completed.
func (s *Service) SendFollowUp(tx *db.Tx, scope auth.Scope, id string, message llm.Message, files []tool.File, restored bool) error {
	state, err := LoadLocked(tx, scope, id)
	if err != nil {
		return err
	}
	if err := mustHaveStatus(state, run.Completed); err != nil {
		return err
	}
	return s.Append(tx, state, journal.Entry{Status: run.Queued, Input: []llm.Message{message}, Files: files, Restored: restored || state.Restored})
}

// Respond gives a simulated call its result, unless a person has answered it meanwhile.
func (s *Service) Respond(tx *db.Tx, scope auth.Scope, id, callID, result string) error {
	state, err := LoadLocked(tx, scope, id)
	if err != nil {
		return err
	}
	call, found := state.Call(callID)
	if !found || !call.Status.Open() {
		return nil
	}
	if err := call.Respond(result, false, s.Limits); err != nil {
		return err
	}
	state.Conversation.LastTurn().SetCall(call)
	return s.AppendCalls(tx, state, []loop.Call{call})
}

// StopSimulating leaves the simulated calls that a run waits for to a person, and so puts them in the inbox.
func (s *Service) StopSimulating(tx *db.Tx, scope auth.Scope, id string) error {
	state, err := LoadLocked(tx, scope, id)
	if err != nil {
		return err
	}
	var calls []loop.Call
	for _, call := range state.LastRound() {
		if call.Simulated && call.Status.Open() {
			call.Simulated = false
			state.Conversation.LastTurn().SetCall(call)
			calls = append(calls, call)
		}
	}
	return s.AppendCalls(tx, state, calls)
}

// Fail ends a run that waits for what its owner cannot give now. Unlike Abandon, it leaves the
// run's calls open, so that Resume takes the run up where it was.
func (s *Service) Fail(tx *db.Tx, scope auth.Scope, id, why string) error {
	state, err := LoadLocked(tx, scope, id)
	if err != nil || state.Status != run.Waiting {
		return err
	}
	return s.Append(tx, state, journal.Entry{Status: run.Failed, Error: why})
}

// Abandon cancels a run, unless it has ended.
func (s *Service) Abandon(tx *db.Tx, scope auth.Scope, id string) error {
	state, err := LoadLocked(tx, scope, id)
	if err != nil || state.Status.Ended() {
		return err
	}
	tx.AfterCommit(func() { go s.Platform.Release(id) })
	return s.cancel(tx, state)
}

// A Result is what a run had come to when it last stopped.
type Result struct {
	run.Outcome
	Status     run.Status // the present one, which may be active again
	Seq        int64      // of the entry that stopped the run, or of a later one
	ToolErrors bool       // a call has failed, or was invalid
	// StillCalling is set if a closing turn asked for tools all
	// the same, so that its text is an aside and no answer.
	StillCalling bool
}

// ResultOf reads a run's Result. Unless the run has had a closing turn, that
// takes one statement and none of its journal.
func ResultOf(r db.Reader, scope auth.Scope, id string) (result Result, err error) {
	first, last := calls.Bounds(id)
	err = r.Row(`
		SELECT status, last_seq, outcome, EXISTS (
			SELECT 1 FROM tool_calls WHERE project_id = $2 AND place > $3 AND place < $4 AND status IN ('error', 'invalid'))
		FROM runs WHERE id = $1 AND project_id = $2`,
		id, scope.ProjectID, first, last).Scan(&result.Status, &result.Seq, db.JSON(&result.Outcome), &result.ToolErrors)
	if err != nil || !result.StopReason.Forced() {
		return result, db.OrNotFound(err, "run", id)
	}
	state, err := journal.Load(r, scope, id)
	if err != nil {
		return result, err
	}
	result.StillCalling = len(state.LastRound()) > 0
	return result, nil
}

// Snapshot returns a whole run with the seq of its last entry. A Result with a later
// one shows that the snapshot is out of date.
func Snapshot(r db.Reader, scope auth.Scope, id string) (_ run.Run, seq int64, err error) {
	state, err := journal.Load(r, scope, id)
	if err != nil {
		return run.Run{}, 0, err
	}
	return state.View(), state.Seq, nil
}

// Adopt gives a run that had no owner to a batch, for an upgrade of stored data. With
// notify, the owner hears of a stop that has happened already.
func (s *Service) Adopt(tx *db.Tx, scope auth.Scope, id, batchID string, notify bool) error {
	if _, err := tx.Exec(`UPDATE runs SET batch_id = $2 WHERE id = $1`, id, batchID); err != nil {
		return err
	}
	if !notify {
		return nil
	}
	state, err := journal.Load(tx.Reader, scope, id)
	if err != nil {
		return err
	}
	return s.notifyOwner(tx, state)
}

// A Transcript is a run's conversation, and the tools that its model was offered.
type Transcript struct {
	Exchanges []loop.Exchange // never empty; the first begins with the prompt
	Tools     []llm.Tool      // in any turn, with the built-in ones
	Reader    string          // as in loop.Conversation
}

// Transcript returns a run's Transcript.
func (s *Service) Transcript(ctx context.Context, scope auth.Scope, id string) (Transcript, error) {
	state, err := journal.Load(s.DB.Read(ctx), scope, id)
	if err != nil {
		return Transcript{}, err
	}
	l := loop.Loop{Bindings: s.Prompts.Bind(connection.Caller{Scope: scope}, state.Plan), ToolChoice: state.Plan.ToolChoice}
	model, err := s.Providers.Model(ctx, scope.OrgID, state.Model)
	if _, isGone := errors.AsType[*fault.Error](err); err != nil && !isGone {
		return Transcript{}, err
	}
	if err == nil { // a run outlives its provider, whose limit is then unknown
		l.MaxTools = model.MaxTools()
	}
	c := &state.Conversation
	return Transcript{Exchanges: c.Exchanges, Tools: l.OfferedTools(c), Reader: c.Reader}, nil
}

// Disown takes a run from its task, which is being deleted. Retention may then remove
// it, and its calls no longer count as its pipeline's.
func Disown(tx *db.Tx, projectID, id string) error {
	if err := tx.Lock(db.RunLock(id)); err != nil {
		return err
	}
	if _, err := tx.Exec(`UPDATE runs SET task_id = '' WHERE id = $1`, id); err != nil {
		return err
	}
	after, before := calls.Bounds(id)
	_, err := tx.Exec(`UPDATE tool_calls SET pipeline_id = '' WHERE project_id = $1 AND place > $2 AND place < $3`, projectID, after, before)
	return err
}
