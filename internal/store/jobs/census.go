package jobs

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Census counts the unfinished jobs of one priority, in all processes.
type Census struct {
	Waiting, Running int
	Retrying         int // their work has failed, which is a fault of ours
}

// Census counts a priority's jobs now.
func (q *Client) Census(ctx context.Context, priority pool.Priority) (c Census, err error) {
	if c.Waiting, c.Running, err = q.unfinished(ctx, priority); err != nil {
		return c, err
	}
	c.Retrying, err = db.Column[int](q.DB.Read(ctx).Row(`SELECT count(*) FROM river_job WHERE state = 'retryable' AND queue = $1`, priority))
	return c, err
}
