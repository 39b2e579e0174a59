package client

import (
	"context"
	"net/http"
	"time"

	"github.com/toolroom-dev/toolroom/internal/project/eval"
)

// StartCheck starts a check of a suite.
func (c *Client) StartCheck(ctx context.Context, req eval.Request) (check eval.Check, err error) {
	err = c.call(ctx, http.MethodPost, "/suite-checks", req, &check)
	return check, err
}

// Check returns a check once it is not busy, or as it is after wait.
func (c *Client) Check(ctx context.Context, id string, wait time.Duration) (check eval.Check, err error) {
	err = c.call(ctx, http.MethodGet, "/suite-checks/"+id+"?until=idle&wait="+wait.String(), nil, &check)
	return check, err
}

// CancelCheck cancels a check, and waits until its runs have ended.
func (c *Client) CancelCheck(ctx context.Context, id string) error {
	return c.call(ctx, http.MethodPost, "/suite-checks/"+id+"/cancel?wait=1m", nil, new(eval.Check))
}

// Results returns all the judged cases of a check.
func (c *Client) Results(ctx context.Context, id string) ([]eval.Result, error) {
	return listAll[eval.Result](ctx, c, "/suite-checks/"+id+"/results")
}

// Update returns a check's suite with the new behaviour accepted.
func (c *Client) Update(ctx context.Context, id string) (update eval.Update, err error) {
	err = c.call(ctx, http.MethodGet, "/suite-checks/"+id+"/update", nil, &update)
	return update, err
}
