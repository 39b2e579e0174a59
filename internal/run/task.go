package run

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/auth"
	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/llm"
	"github.com/toolroom-dev/toolroom/internal/pool"
	"github.com/toolroom-dev/toolroom/internal/prompt"
)

// This file is for pipelines, which change a task and its runs in one write.

// A Rested job says that a task's run is no longer active. Its JSON form is stored.
type Rested struct {
	OrgID     string `json:"org_id"`
	ProjectID string `json:"project_id"`
	RunID     string `json:"run_id"`
}

// Kind implements river.JobArgs.
func (Rested) Kind() string { return "run_rested" }

// A Purpose is the task that a run works for.
type Purpose struct {
	PipelineID string `json:"pipeline_id,omitzero"`
	BatchID    string `json:"batch_id,omitzero"`
	TaskID     string `json:"task_id,omitzero"`
}

// Draft checks a run of a prompt that was prepared with the variables. With no
// purpose it is an interactive one.
func (s *Service) Draft(ctx context.Context, scope auth.Scope, prepared prompt.Prepared, variables prompt.Variables, purpose Purpose) (Draft, error) {
	o := outset{Summary: Summary{Purpose: purpose}, prepared: prepared, variables: variables}
	if purpose.TaskID != "" {
		o.Priority = pool.Batch
	}
	return s.draft(ctx, scope, o)
}

// Resume queues a failed run again, or a completed one with a user's message. It
// leaves one that has had an entry since seq, as a Rested job is then on its way.
func (s *Service) Resume(tx *db.Tx, scope auth.Scope, id string, seq int64, message string) error {
	run, err := load(tx.Reader, scope, id)
	switch {
	case err != nil || run.seq != seq:
		return err
	case run.Status == Failed:
		return s.append(tx, run, entry{Status: Queued})
	default:
		return s.append(tx, run, entry{Status: Queued, Input: []llm.Message{{Role: llm.RoleUser, Parts: llm.Text(message)}}})
	}
}

// Abandon cancels a run, unless it has ended.
func (s *Service) Abandon(tx *db.Tx, scope auth.Scope, id string) error {
	run, err := load(tx.Reader, scope, id)
	if err != nil || run.Status.ended() {
		return err
	}
	tx.AfterCommit(func() { go s.Platform.Release(id) })
	return s.cancel(tx, run)
}

// A Rest is where a run last came to rest.
type Rest struct {
	Outcome
	Status     Status // it may have become active again since
	Seq        int64  // of the entry that brought it to rest, or of a later one
	ToolErrors bool   // a call has failed, or was invalid
}

// RestOf reads a run's Rest, which is cheaper than the run.
func RestOf(r db.Reader, scope auth.Scope, id string) (rest Rest, err error) {
	first, last := placesOf(id)
	err = r.Row(`
		SELECT status, last_seq, outcome, EXISTS (
			SELECT 1 FROM tool_calls WHERE project_id = $2 AND place > $3 AND place < $4 AND status IN ('error', 'invalid'))
		FROM runs WHERE id = $1 AND project_id = $2`,
		id, scope.ProjectID, first, last).Scan(&rest.Status, &rest.Seq, db.JSON(&rest.Outcome), &rest.ToolErrors)
	return rest, db.OrNotFound(err, "run", id)
}

// A Transcript is a run's conversation, and the tools that its model was offered.
type Transcript struct {
	Messages []llm.Message
	Tools    []llm.Tool
}

// Transcript returns a run's Transcript.
func (s *Service) Transcript(ctx context.Context, scope auth.Scope, id string) (Transcript, error) {
	run, err := load(s.DB.Read(ctx), scope, id)
	if err != nil {
		return Transcript{}, err
	}
	return Transcript{Messages: run.conversation.Messages(), Tools: run.plan.Offered()}, nil
}
