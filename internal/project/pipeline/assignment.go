package pipeline

import (
	"context"
	"slices"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Contributor is someone who works on assignments in a project.
type Contributor struct {
	auth.Scope
	id, name string
	kinds    []graph.Kind
}

// ContributorOf returns a caller as a Contributor. A token counts as the person
// who made it, so that nobody reviews their own work by using one.
func ContributorOf(caller auth.Caller, scope auth.Scope) Contributor {
	c := Contributor{Scope: scope, id: caller.PersonID(), name: caller.Name}
	if caller.Holds(auth.Tasker, scope.ProjectID) {
		c.kinds = append(c.kinds, graph.Subtask)
	}
	if caller.Holds(auth.Reviewer, scope.ProjectID) {
		c.kinds = append(c.kinds, graph.Review)
	}
	return c
}

// The stored statuses of an assignment. A claim is a holder and an expiry on an open one.
const (
	open      = "open"
	submitted = "submitted"
)

// An assignment is a person's part at one visit of a task to a node.
type assignment struct {
	id, taskID, node string
	kind             graph.Kind
	status           string
	holder           string
	expiresAt        time.Time
	answer           Answer
	firstPass        *bool
	updatedAt        time.Time
	ownWork          bool // it is a review that the reader may not do
}

// ownWork is the condition that the contributor $2 has had a part in the task of a
// review which bars them. Of each other review only the latest counts, or a rework
// could bar every reviewer.
const ownWork = `(NOT a.self_review AND EXISTS (
		SELECT 1 FROM assignments w WHERE w.task_id = a.task_id AND w.kind = 'subtask' AND w.status = 'submitted' AND w.holder = $2)
	OR a.new_reviewer AND EXISTS (
		SELECT 1 FROM assignments w WHERE w.task_id = a.task_id AND w.kind = 'review' AND w.node <> a.node AND w.holder = $2
		AND w.id = (SELECT MAX(id) FROM assignments WHERE task_id = a.task_id AND node = w.node AND status = 'submitted')))`

const selectAssignments = `
	SELECT id, task_id, node, kind, status, holder, expires_at, answer, updated_at, ` + ownWork + `
	FROM assignments a WHERE project_id = $1 `

func scanAssignment(row db.Row) (*assignment, error) {
	a := &assignment{}
	return a, row.Scan(&a.id, &a.taskID, &a.node, &a.kind, &a.status, &a.holder, db.Time(&a.expiresAt), db.JSON(&a.answer), db.Time(&a.updatedAt), &a.ownWork)
}

// reassign withdraws a task's previous assignment, and opens its present one.
func reassign(tx *db.Tx, t *task, previous string) (err error) {
	if previous != "" {
		_, err = tx.Exec(`UPDATE assignments SET status = 'withdrawn' WHERE id = $1`, previous)
	}
	if t.Assignment == "" || err != nil {
		return err
	}
	node := t.version.Node(t.node)
	_, err = tx.Exec(`
		INSERT INTO assignments (id, org_id, project_id, pipeline_id, task_id, node, kind, self_review, new_reviewer, status, holder, expires_at, answer, seen, holder_name, updated_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 'open', '', 0, '{}', '{}', '', $10)`,
		t.Assignment, t.scope.OrgID, t.scope.ProjectID, t.version.pipelineID, t.id, node.ID, node.Kind, node.AllowsOwnWork(), node.NewReviewer, db.Time(&t.updatedAt))
	return err
}

// find returns an assignment that is the contributor's, or that they could claim.
func (c Contributor) find(r db.Reader, id string) (*assignment, error) {
	a, err := scanAssignment(r.Row(selectAssignments+`AND id = $3`, c.ProjectID, c.id, id))
	switch {
	case db.NoRows(err) || err == nil && !slices.Contains(c.kinds, a.kind):
		return nil, fault.NotFound("assignment", id)
	case err != nil || a.status == submitted && a.holder == c.id:
		return a, err
	case a.status != open:
		return nil, fault.Conflict("this assignment is no longer open")
	case a.ownWork:
		return nil, fault.Forbidden("you have worked on this task, so someone else has to review it")
	case a.holder != c.id && a.claimed():
		return nil, fault.Conflict("someone else holds this assignment")
	default:
		return a, nil
	}
}

func (a *assignment) claimed() bool { return a.status == open && a.expiresAt.After(db.Now()) }

func (a *assignment) save(tx *db.Tx, c Contributor) error {
	_, err := tx.Exec(`
		UPDATE assignments SET status = $2, holder = $3, holder_name = $4, expires_at = $5, answer = $6, first_pass = $7, updated_at = $8 WHERE id = $1`,
		a.id, a.status, a.holder, c.name, db.Time(&a.expiresAt), db.JSON(&a.answer), a.firstPass, db.Time(new(db.Now())))
	return err
}

// batchOfAssignment returns the id of the batch that has an assignment's task.
func batchOfAssignment(r db.Reader, projectID, id string) (string, error) {
	batchID, err := db.Column[string](r.Row(`
		SELECT t.batch_id FROM assignments a JOIN tasks t ON t.id = a.task_id WHERE a.project_id = $1 AND a.id = $2`, projectID, id))
	return batchID, db.OrNotFound(err, "assignment", id)
}

// writeAssignment runs apply as one write under the lock of an assignment's batch. It
// starts over if a later batch has carried the assignment over by the time it has the lock.
func (s *Service) writeAssignment(ctx context.Context, projectID, id string, apply func(*db.Tx) error) error {
	for {
		locked, err := batchOfAssignment(s.DB.Read(ctx), projectID, id)
		if err != nil {
			return err
		}
		var moved bool
		err = s.Engine.Write(ctx, locked, func(tx *db.Tx) error {
			present, err := batchOfAssignment(tx.Reader, projectID, id)
			if err != nil {
				return err
			}
			if present != locked {
				moved = true
				return batch.ErrStale
			}
			return apply(tx)
		})
		if !moved {
			return err
		}
	}
}

// withOpen changes an open assignment that find allows, and saves it.
func (s *Service) withOpen(ctx context.Context, c Contributor, id string, change func(*db.Tx, *assignment) error) error {
	return s.writeAssignment(ctx, c.ProjectID, id, func(tx *db.Tx) error {
		a, err := c.find(tx.Reader, id)
		if err == nil && a.status != open {
			err = fault.Conflict("you have submitted this assignment already")
		}
		if err == nil {
			err = change(tx, a)
		}
		if err != nil {
			return err
		}
		return a.save(tx, c)
	})
}

// withClaim is withOpen for an assignment that the contributor holds.
func (s *Service) withClaim(ctx context.Context, c Contributor, id string, change func(*db.Tx, *assignment) error) error {
	return s.withOpen(ctx, c, id, func(tx *db.Tx, a *assignment) error {
		switch {
		case a.holder != c.id:
			return fault.Conflict("you do not hold this assignment; claim it first")
		case !a.claimed():
			return fault.Conflict("your claim has expired; claim the assignment again")
		default:
			return change(tx, a)
		}
	})
}

// hold begins or renews a claim. Another person's draft goes.
func (s *Service) hold(tx *db.Tx, c Contributor, a *assignment) error {
	t, err := s.task(tx.Reader, c.ProjectID, a.taskID)
	if err != nil {
		return err
	}
	if a.holder != c.id {
		a.holder, a.answer = c.id, Answer{}
	}
	a.expiresAt = db.Now().Add(t.version.Node(a.node).ClaimTime())
	return nil
}

// Claim takes an assignment for its node's claim time, or renews the claim.
func (s *Service) Claim(ctx context.Context, c Contributor, id string) error {
	return s.withOpen(ctx, c, id, func(tx *db.Tx, a *assignment) error { return s.hold(tx, c, a) })
}

// SaveDraft keeps an unchecked answer for the holder, and renews the claim.
func (s *Service) SaveDraft(ctx context.Context, c Contributor, id string, draft Answer) error {
	return s.withClaim(ctx, c, id, func(tx *db.Tx, a *assignment) error {
		a.answer = draft
		return s.hold(tx, c, a)
	})
}

// Release gives an assignment back, and drops its draft.
func (s *Service) Release(ctx context.Context, c Contributor, id string) error {
	return s.withOpen(ctx, c, id, func(_ *db.Tx, a *assignment) error {
		if a.holder != c.id {
			return fault.Conflict("you do not hold this assignment")
		}
		a.holder, a.expiresAt, a.answer = "", time.UnixMilli(0), Answer{}
		return nil
	})
}
