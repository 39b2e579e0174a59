package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const sweepInterval = 2 * time.Second

// offerAgain does not count the attempt that was cut off. River discards a job that
// fails on its last attempt, however the others ended.
const offerAgain = `UPDATE river_job SET state = 'available', attempt = attempt - 1`

// Sweep has chore called at Start and then every few seconds, to look after what
// dead processes have left. It comes before Start.
func (q *Client) Sweep(chore func(context.Context) error) { q.chores = append(q.chores, chore) }

func (q *Client) startSweeping(ctx context.Context) error {
	if !q.Cluster.Shared() { // whoever ran these has given up the data folder
		if err := q.exec(ctx, offerAgain+` WHERE state = 'running'`); err != nil {
			return err
		}
	}
	if err := q.sweep(ctx); err != nil {
		return err
	}
	ctx, q.stopSweep = context.WithCancel(context.WithoutCancel(ctx))
	q.sweeping.Go(func() {
		for {
			select {
			case <-time.After(sweepInterval):
			case <-ctx.Done():
				return
			}
			if err := q.sweep(ctx); err != nil && ctx.Err() == nil && !db.Unavailable(err) {
				q.Log.Error("the queue could not be looked after", "error", err)
			}
		}
	})
	return nil
}

func (q *Client) sweep(ctx context.Context) (err error) {
	for _, chore := range q.chores {
		err = errors.Join(err, chore(ctx))
	}
	return err
}

// takeBack offers again the running jobs that nobody works on. River itself
// cannot tell those from slow ones.
func (q *Client) takeBack(ctx context.Context) (err error) {
	for priority, lane := range q.lanes {
		if q.Cluster.Shared() {
			err = errors.Join(err, q.takeBackOrphans(ctx, priority))
		}
		err = errors.Join(err, q.takeBackLost(ctx, priority, lane))
	}
	return err
}

// takeBackOrphans gives a dead process's jobs new ids. Should it only have been
// frozen, it then no longer Holds them, and cannot mark them as done.
func (q *Client) takeBackOrphans(ctx context.Context, priority pool.Priority) error {
	result, err := q.DB.Writer().ExecContext(ctx, offerAgain+`, id = DEFAULT WHERE id IN (
		SELECT id FROM river_job
		WHERE state = 'running' AND queue = $1 AND attempted_by[cardinality(attempted_by)] NOT IN (SELECT id FROM processes)
		FOR UPDATE SKIP LOCKED)`, priority)
	if err != nil {
		return db.Diagnose(err)
	}
	if taken, _ := result.RowsAffected(); taken > 0 {
		q.lanes[priority].wake()
	}
	return nil
}

// takeBackLost is for our own jobs whose fetch or end was cut off by an outage.
func (q *Client) takeBackLost(ctx context.Context, priority pool.Priority, lane *lane) error {
	query := db.Select(`SELECT id FROM river_job WHERE state = 'running' AND queue = $1`, priority).
		If(q.Cluster.Shared(), "attempted_by[cardinality(attempted_by)] = ?", q.Cluster.ID())
	ours, err := db.Fetch(q.DB.Read(ctx), db.Column[int64], query)
	if err != nil {
		return err
	}
	for _, id := range lane.lost(ours) {
		if err := q.exec(ctx, offerAgain+` WHERE id = $1 AND state = 'running'`, id); err != nil {
			return err
		}
	}
	return nil
}

func (q *Client) count(ctx context.Context) error {
	for priority, lane := range q.lanes {
		waiting, running, err := q.unfinished(ctx, priority)
		if err != nil {
			return err
		}
		lane.backlog.Store(int64(waiting + running))
	}
	return nil
}

func (q *Client) unfinished(ctx context.Context, priority pool.Priority) (waiting, running int, err error) {
	err = q.DB.Read(ctx).Row(`
		SELECT (SELECT count(*) FROM river_job WHERE state = 'available' AND queue = $1),
			(SELECT count(*) FROM river_job WHERE state = 'running' AND queue = $1)`, priority).Scan(&waiting, &running)
	return waiting, running, err
}

func (q *Client) exec(ctx context.Context, statement string, args ...any) error {
	return q.DB.Write(ctx, func(tx *db.Tx) error {
		_, err := tx.Exec(statement, args...)
		return err
	})
}
