package client

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/toolroom-dev/toolroom/internal/project/eval"
)

// SuiteOutline returns a saved suite without its cases.
func (c *Client) SuiteOutline(ctx context.Context, ref string) (saved eval.Saved, err error) {
	err = c.call(ctx, http.MethodGet, "/suites/"+url.PathEscape(ref)+"/outline", nil, &saved)
	return saved, err
}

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

// EachResult calls visit with each case that a variant of a check has ended, in the suite's order.
func (c *Client) EachResult(ctx context.Context, id, variant string, visit func(eval.Result)) error {
	return eachItem(ctx, c, "/suite-checks/"+id+"/results?variant="+url.QueryEscape(variant), visit)
}

// Update returns a check's suite with the new behaviour accepted.
func (c *Client) Update(ctx context.Context, id string) (update eval.Update, err error) {
	err = c.call(ctx, http.MethodGet, "/suite-checks/"+id+"/update", nil, &update)
	return update, err
}
