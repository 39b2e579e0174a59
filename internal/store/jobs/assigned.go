package jobs

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const (
	// deleteInterval gathers finished jobs, so that many share a statement and a sync.
	deleteInterval = 250 * time.Millisecond
	// maxDeleted bounds how long that statement keeps SQLite's only writer.
	maxDeleted = 500
	// reportTimeout bounds a write of how a job ended, so that a database that does
	// not answer cannot hold up Stop.
	reportTimeout = 10 * time.Second
)

// Add inserts a job as part of a write. The job starts when the write has committed,
// here or in a process that has less to do.
func (c *Client) Add(tx *db.Tx, priority pool.Priority, args river.JobArgs) error {
	opts := river.InsertOpts{Queue: string(priority)}
	process := c.loads.assign(priority)
	if process != "" {
		opts.Pending = true
		opts.Tags = []string{process}
	}
	// Interrupting a statement would roll back the other writes of the transaction.
	inserted, err := c.river.InsertTx(context.Background(), tx.SQL(), args, &opts)
	if err != nil {
		return db.Diagnose(err)
	}
	job := inserted.Job
	tx.AfterCommit(func() {
		c.backlogs[priority].Add(1)
		switch process {
		case "": // River fetches it
		case c.Cluster.ID():
			c.startAssigned(job.ID, priority, job)
			c.loads.committed(priority)
		default:
			c.handoffs.Send(handoff{Process: process, JobID: job.ID, Priority: priority})
		}
	})
	return nil
}

// A handoff tells a process of a job that another has assigned to it. If the notice
// is lost, releaseLost finds the job.
type handoff struct {
	Process  string        `json:"process"`
	JobID    int64         `json:"job_id"`
	Priority pool.Priority `json:"priority"`
}

func (c *Client) receiveHandoff(h handoff) {
	if h.Process == c.Cluster.ID() {
		c.startAssigned(h.JobID, h.Priority, nil)
	}
}

// startAssigned works in the background on a job that is assigned to this process. It
// does not block. job is nil if the row has yet to be read.
func (c *Client) startAssigned(id int64, priority pool.Priority, job *rivertype.JobRow) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	ctx := c.workCtx
	if ctx == nil { // the client has been stopped since the job was assigned
		go c.passToRiver(id)
		return
	}
	c.held.add(id)
	done := c.track(priority)
	c.working.Go(func() {
		defer done()
		defer c.held.remove(id)
		switch err := c.workAssigned(ctx, id, job); {
		case err == nil:
			c.held.addFinished(id)
		case !errors.Is(err, errReleased):
			c.passToRiver(id)
		}
	})
}

// errReleased is for a handoff that comes after its job was given to River's workers.
var errReleased = errors.New("the job is no longer assigned")

func (c *Client) workAssigned(ctx context.Context, id int64, job *rivertype.JobRow) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			c.Log.Error("a job panicked, and will be tried again", "job", id, "panic", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	if job == nil {
		if job, err = c.river.JobGet(ctx, id); err != nil {
			return err
		}
	}
	if job.State != rivertype.JobStatePending {
		return errReleased
	}
	handle, known := c.handlers[job.Kind]
	if !known { // it is from another release
		return &river.UnknownJobKindError{Kind: job.Kind}
	}
	return handle(ctx, job)
}

// passToRiver makes an assigned job available to River's workers. It ignores a failure:
// the job stays assigned and is not held, so a sweep here or elsewhere releases it.
func (c *Client) passToRiver(id int64) {
	ctx, cancel := context.WithTimeout(context.Background(), reportTimeout)
	defer cancel()
	_, _ = c.river.JobRetry(ctx, id)
}

// deleteFinished deletes the assigned jobs whose work has succeeded. Those that it
// cannot delete stay held, for its next call.
func (c *Client) deleteFinished(ctx context.Context) error {
	finished := c.held.finishedIDs()
	if len(finished) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), reportTimeout)
	defer cancel()
	for ids := range slices.Chunk(finished, maxDeleted) {
		if _, err := c.river.JobDeleteMany(ctx, river.NewJobDeleteManyParams().IDs(ids...).First(maxDeleted)); err != nil {
			return db.Diagnose(err)
		}
		c.held.removeFinished(ids)
	}
	return nil
}
