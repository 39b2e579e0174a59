package engine

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/calls"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file is for pipelines, which change a task and its runs in one write.

// A Rested job says that a task's run is no longer active. Its JSON form is stored.
type Rested struct {
	OrgID     string `json:"org_id"`
	ProjectID string `json:"project_id"`
	RunID     string `json:"run_id"`
	run.Effects
}

// Kind implements river.JobArgs.
func (Rested) Kind() string { return "run_rested" }

// A Commission is the task that a new run works for, and what guards its writes.
type Commission struct {
	run.Purpose
	Ledger   *loop.Ledger // what has been written for the field so far
	Restored bool         // its batch is from a backup, so each write waits for approval
}

// PrepareForTask checks a run of a prompt that was prepared with the variables. With no
// task it is an interactive one.
func (s *Service) PrepareForTask(ctx context.Context, scope auth.Scope, prepared prompt.Prepared, variables prompt.Variables, c Commission) (Prepared, error) {
	o := Params{Prompt: prepared, Variables: variables, Purpose: c.Purpose, Ledger: c.Ledger, Restored: c.Restored}
	if c.TaskID != "" {
		o.Priority = pool.Batch
	}
	return s.Prepare(ctx, scope, o)
}

// A Resumption has a task's run go on.
type Resumption struct {
	Seq      int64  // of the last entry that the task has seen
	Message  string // for a completed run: why its answer will not do
	Restored bool   // as in a Commission
	Trusted  bool   // its batch's owner has said to send writes in spite of a restore
}

// Resume queues a failed run again, or a completed one with a message. It leaves
// one that has had a later entry, as a Rested job is then on its way.
func (s *Service) Resume(tx *db.Tx, scope auth.Scope, id string, r Resumption) error {
	state, err := LoadLocked(tx, scope, id)
	if err != nil || state.Seq != r.Seq {
		return err
	}
	e := journal.Entry{Status: run.Queued, Admitted: true, Restored: r.Restored || state.Restored && !r.Trusted, Trusted: r.Trusted}
	if state.Status != run.Failed {
		// Asking for another answer is no decision to write again.
		e.Input, e.Ledger = []llm.Message{{Role: llm.RoleUser, Parts: llm.Text(r.Message)}}, state.LedgerSoFar()
	}
	return s.Append(tx, state, e)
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

// A Rest is where a run last came to rest.
type Rest struct {
	run.Outcome
	Status     run.Status // it may have become active again since
	Seq        int64      // of the entry that brought it to rest, or of a later one
	ToolErrors bool       // a call has failed, or was invalid
	// StillCalling is set at the round limit if the closing turn asked for tools all
	// the same, so that its text is an aside and no answer.
	StillCalling bool
}

// RestOf reads a run's Rest, which is mostly cheaper than the run.
func RestOf(r db.Reader, scope auth.Scope, id string) (rest Rest, err error) {
	first, last := calls.Bounds(id)
	err = r.Row(`
		SELECT status, last_seq, outcome, EXISTS (
			SELECT 1 FROM tool_calls WHERE project_id = $2 AND place > $3 AND place < $4 AND status IN ('error', 'invalid'))
		FROM runs WHERE id = $1 AND project_id = $2`,
		id, scope.ProjectID, first, last).Scan(&rest.Status, &rest.Seq, db.JSON(&rest.Outcome), &rest.ToolErrors)
	if err != nil || rest.StopReason != loop.StopRoundLimit {
		return rest, db.OrNotFound(err, "run", id)
	}
	state, err := journal.Load(r, scope, id)
	rest.StillCalling = err == nil && len(state.LastRound()) > 0
	return rest, err
}

// A Transcript is a run's conversation, and the tools that its model was offered.
type Transcript struct {
	Messages []llm.Message
	Tools    []llm.Tool
}

// Transcript returns a run's Transcript.
func (s *Service) Transcript(ctx context.Context, scope auth.Scope, id string) (Transcript, error) {
	state, err := journal.Load(s.DB.Read(ctx), scope, id)
	if err != nil {
		return Transcript{}, err
	}
	return Transcript{Messages: state.Conversation.Messages(), Tools: state.Plan.Offered()}, nil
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
