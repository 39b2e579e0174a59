package jobs

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const sweepInterval = 2 * time.Second

// Sweep has chore called at Start and then every few seconds, to clean up what dead
// processes have left. It comes before Start. An error fails Start, and later is logged.
func (c *Client) Sweep(chore func(context.Context) error) { c.chores = append(c.chores, chore) }

func (c *Client) firstSweep(ctx context.Context) error {
	if !c.Cluster.Shared() { // whoever had jobs has given up the data folder
		if err := releaseAll(ctx, c.DB); err != nil {
			return err
		}
	}
	return c.sweep(ctx)
}

func (c *Client) sweep(ctx context.Context) (err error) {
	c.loads.forgetUncommitted()
	for _, chore := range c.chores {
		err = errors.Join(err, chore(ctx))
	}
	return err
}

// releaseOrphans makes the jobs of dead processes available. River itself cannot tell
// them from slow ones.
func (c *Client) releaseOrphans(ctx context.Context) error {
	if !c.Cluster.Shared() {
		return nil
	}
	return releaseFromDeadProcesses(ctx, c.DB)
}

// releaseLost makes available the jobs that the database has as this process's, and
// that it is not working on. An outage leaves such jobs when it cuts off the reply to
// a commit or a fetch, or loses a handoff.
func (c *Client) releaseLost(ctx context.Context) error {
	ours, err := jobsOf(ctx, c.DB, c.Cluster.ID())
	if err != nil {
		return err
	}
	lost := c.held.lost(ours)
	if len(lost) == 0 {
		return nil
	}
	return release(ctx, c.DB, c.Cluster.ID(), lost)
}

// A backlog is the number of unfinished jobs of one priority: as the last sweep counted
// it, and as this process has changed it since.
type backlog struct{ atomic.Int64 }

// Backlog returns about how many jobs of a priority are unfinished, in all processes.
// It does not ask the database.
func (c *Client) Backlog(priority pool.Priority) int { return int(c.backlogs[priority].Load()) }

func (c *Client) countBacklogs(ctx context.Context) error {
	for priority, backlog := range c.backlogs {
		counts, err := c.Count(ctx, priority)
		if err != nil {
			return err
		}
		backlog.Store(int64(counts.Waiting + counts.Running))
	}
	return nil
}

// Unfinished reports whether any job has yet to be done.
func (c *Client) Unfinished(tx *db.Tx) (bool, error) {
	first := river.NewJobListParams().First(1).States(
		rivertype.JobStatePending, rivertype.JobStateAvailable, rivertype.JobStateRunning,
		rivertype.JobStateRetryable, rivertype.JobStateScheduled)
	found, err := c.river.JobListTx(context.Background(), tx.SQL(), first)
	if err != nil {
		return false, db.Diagnose(err)
	}
	return len(found.Jobs) > 0, nil
}
