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

// A Contributor is a tasker or a reviewer: someone who works on assignments in a project.
type Contributor struct {
	auth.Scope
	id    string
	name  string
	kinds []graph.Kind // of the nodes that their roles let them work at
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

// A storedStatus is where an assignment stands, whoever asks. A claim is no status, but a
// holder and an expiry on an open assignment. One that its task no longer needs is withdrawn.
type storedStatus string

const (
	assignmentOpen      storedStatus = "open"
	assignmentSubmitted storedStatus = "submitted"
)

// An assignment is a person's part at one visit of a task to a node, as one contributor
// has read it. It is changed only under the lock of its task's batch.
type assignment struct {
	id        string
	taskID    string
	node      string
	kind      graph.Kind // of the node
	status    storedStatus
	holder    string    // who has claimed it last, or has submitted it
	expiresAt time.Time // of their claim
	answer    Answer    // their draft, or their submission
	firstPass *bool     // the verdict, if it is the task's first at this review; it is only written
	updatedAt time.Time
	isOwnWork bool // it is a review that the contributor may not do
}

// ownWork is the condition that the contributor $2 may not do the review a. Unless its node
// allows self_review, they must not have submitted a subtask of its task. If it asks for a
// new_reviewer, they must not have done another of the task's reviews. Of each of those only
// the latest counts, or reworks could use up all the reviewers.
const ownWork = `(NOT a.self_review AND EXISTS (
		SELECT 1 FROM assignments w WHERE w.task_id = a.task_id AND w.kind = 'subtask' AND w.status = 'submitted' AND w.holder = $2)
	OR a.new_reviewer AND EXISTS (
		SELECT 1 FROM assignments w WHERE w.task_id = a.task_id AND w.kind = 'review' AND w.node <> a.node AND w.holder = $2
		AND w.id = (SELECT MAX(id) FROM assignments WHERE task_id = a.task_id AND node = w.node AND status = 'submitted')))`

// selectAssignments begins a query for scanAssignment, which goes on with AND. $1 is the
// project, and $2 the contributor.
const selectAssignments = `
	SELECT id, task_id, node, kind, status, holder, expires_at, answer, updated_at, ` + ownWork + `
	FROM assignments a WHERE project_id = $1 `

func scanAssignment(row db.Row) (*assignment, error) {
	a := &assignment{}
	return a, row.Scan(&a.id, &a.taskID, &a.node, &a.kind, &a.status, &a.holder, db.Time(&a.expiresAt), db.JSON(&a.answer), db.Time(&a.updatedAt), &a.isOwnWork)
}

func (a *assignment) isOpen() bool { return a.status == assignmentOpen }

func (a *assignment) isSubmitted() bool { return a.status == assignmentSubmitted }

// isClaimed reports whether someone holds the assignment now.
func (a *assignment) isClaimed() bool { return a.isOpen() && a.expiresAt.After(db.Now()) }

// save stores what a contributor has changed.
func (a *assignment) save(tx *db.Tx, c Contributor) error {
	_, err := tx.Exec(`
		UPDATE assignments SET status = $2, holder = $3, holder_name = $4, expires_at = $5, answer = $6, first_pass = $7, updated_at = $8 WHERE id = $1`,
		a.id, a.status, a.holder, c.name, db.Time(&a.expiresAt), db.JSON(&a.answer), a.firstPass, db.Time(new(db.Now())))
	return err
}

// replaceAssignment withdraws a task's previous assignment, and opens its present one.
// Either may be absent.
func replaceAssignment(tx *db.Tx, t *task, previous string) error {
	if previous != "" {
		if _, err := tx.Exec(`UPDATE assignments SET status = 'withdrawn' WHERE id = $1`, previous); err != nil {
			return err
		}
	}
	if t.Assignment == "" {
		return nil
	}
	node := t.currentNode()
	_, err := tx.Exec(`
		INSERT INTO assignments (id, org_id, project_id, pipeline_id, task_id, node, kind, self_review, new_reviewer, status, holder, expires_at, answer, seen, holder_name, updated_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 'open', '', 0, '{}', '{}', '', $10)`,
		t.Assignment, t.scope.OrgID, t.scope.ProjectID, t.version.pipelineID, t.id, node.ID, node.Kind, node.AllowsOwnWork(), node.NewReviewer, db.Time(&t.updatedAt))
	return err
}

// find returns an assignment that the contributor holds, has submitted or could claim. It is
// what keeps them from all others. One of a kind that is not theirs is not found.
func (c Contributor) find(r db.Reader, id string) (*assignment, error) {
	a, err := scanAssignment(r.Row(selectAssignments+`AND id = $3`, c.ProjectID, c.id, id))
	if err != nil {
		return nil, db.OrNotFound(err, "assignment", id)
	}
	switch {
	case !slices.Contains(c.kinds, a.kind):
		return nil, fault.NotFound("assignment", id)
	case a.isSubmitted() && a.holder == c.id:
		return a, nil
	case !a.isOpen():
		return nil, fault.Conflict("this assignment is no longer open")
	case a.isOwnWork:
		return nil, fault.Forbidden("you have worked on this task, so someone else has to review it")
	case a.isClaimed() && a.holder != c.id:
		return nil, fault.Conflict("someone else holds this assignment")
	default:
		return a, nil
	}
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

// changeOpen changes an open assignment that the contributor holds or could claim, and
// saves it, in one write.
func (s *Service) changeOpen(ctx context.Context, c Contributor, id string, change func(*db.Tx, *assignment) error) error {
	return s.writeAssignment(ctx, c.ProjectID, id, func(tx *db.Tx) error {
		a, err := c.find(tx.Reader, id)
		if err != nil {
			return err
		}
		if !a.isOpen() {
			return fault.Conflict("you have submitted this assignment already")
		}
		if err := change(tx, a); err != nil {
			return err
		}
		return a.save(tx, c)
	})
}

// changeClaimed is changeOpen for an assignment that the contributor must hold.
func (s *Service) changeClaimed(ctx context.Context, c Contributor, id string, change func(*db.Tx, *assignment) error) error {
	return s.changeOpen(ctx, c, id, func(tx *db.Tx, a *assignment) error {
		switch {
		case a.holder != c.id:
			return fault.Conflict("you do not hold this assignment; claim it first")
		case !a.isClaimed():
			return fault.Conflict("your claim has expired; claim the assignment again")
		default:
			return change(tx, a)
		}
	})
}
