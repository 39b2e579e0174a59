package jobs

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A handler decodes a job's arguments and works on it.
type handler func(context.Context, *rivertype.JobRow) error

// jobIDKey is the context key of the id of the job that is being worked.
type jobIDKey struct{}

// Handle makes work the function for the jobs of type T. It comes before Start.
//
// work may be called more than once for a job. Its context is patient, so its reads
// and writes wait out an outage of the database. If it fails otherwise, or panics, that
// is logged and it is called again later.
func Handle[T river.JobArgs](c *Client, work func(context.Context, T) error) {
	attempt := func(ctx context.Context, id int64, args T) error {
		ctx = db.Patiently(context.WithValue(ctx, jobIDKey{}, id))
		err := db.Persist(ctx, func() error { return work(ctx, args) })
		if err != nil && ctx.Err() == nil {
			c.Log.Error("a job failed", "kind", args.Kind(), "job", id, "error", err)
		}
		return err
	}
	river.AddWorker(c.workers, river.WorkFunc(func(ctx context.Context, job *river.Job[T]) error {
		c.held.add(job.ID)
		defer c.held.remove(job.ID)
		defer c.track(pool.Priority(job.Queue))()
		return attempt(ctx, job.ID, job.Args)
	}))
	var kind T
	c.handlers[kind.Kind()] = func(ctx context.Context, job *rivertype.JobRow) error {
		var args T
		if err := json.Unmarshal(job.EncodedArgs, &args); err != nil {
			return err
		}
		return attempt(ctx, job.ID, args)
	}
}

// track counts a job toward this process's load until done is called.
func (c *Client) track(priority pool.Priority) (done func()) {
	c.loads.addWorking(priority, 1)
	return func() {
		c.loads.addWorking(priority, -1)
		c.backlogs[priority].Add(-1)
	}
}

// Holds reports whether the job that ctx was made for is still this process's. It is
// not once the process has been taken for dead, as the job then has another id.
func (c *Client) Holds(ctx context.Context) (bool, error) {
	id, _ := ctx.Value(jobIDKey{}).(int64)
	_, err := c.river.JobGet(ctx, id)
	if errors.Is(err, river.ErrNotFound) {
		return false, nil
	}
	return err == nil, db.Diagnose(err)
}
