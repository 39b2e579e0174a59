package client

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/connection"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
)

// Ready returns nil if the server can take work.
func (c *Client) Ready(ctx context.Context) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, c.root()+"/readyz", nil)
	if err != nil {
		return err
	}
	resp, err := c.do(req)
	if err != nil {
		return err
	}
	return c.decode(resp, new(struct{}))
}

// inOrg returns the client for the routes of the org, which take no project.
func (c *Client) inOrg() *Client {
	whole := *c
	whole.Project = ""
	return &whole
}

// Providers returns all of the org's.
func (c *Client) Providers(ctx context.Context) ([]provider.Provider, error) {
	return listAll[provider.Provider](ctx, c.inOrg(), "/providers")
}

// Models has the server ask a provider for the ids of its models.
func (c *Client) Models(ctx context.Context, providerID string) ([]string, error) {
	var list struct {
		Items []string `json:"items"`
	}
	err := c.inOrg().call(ctx, http.MethodGet, "/providers/"+providerID+"/models", nil, &list)
	return list.Items, err
}

// Endpoints returns all of the org's.
func (c *Client) Endpoints(ctx context.Context) ([]endpoint.Endpoint, error) {
	return listAll[endpoint.Endpoint](ctx, c.inOrg(), "/endpoints")
}

// RefreshEndpoint has the server discover an endpoint's tools.
func (c *Client) RefreshEndpoint(ctx context.Context, id string) error {
	return c.inOrg().call(ctx, http.MethodPost, "/endpoints/"+id+"/refresh", nil, new(endpoint.Endpoint))
}

// TestEndpoint has the server test its connection to an endpoint.
func (c *Client) TestEndpoint(ctx context.Context, id string) (d connection.Diagnosis, err error) {
	err = c.inOrg().call(ctx, http.MethodPost, "/endpoints/"+id+"/test", nil, &d)
	return d, err
}
