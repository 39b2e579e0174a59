package client

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/org/endpoint/search"
)

// TestToolSearch has the server try its embedding model.
func (c *Client) TestToolSearch(ctx context.Context) (d search.Diagnosis, err error) {
	err = c.call(ctx, http.MethodPost, "/tool-search/test", nil, &d)
	return d, err
}
