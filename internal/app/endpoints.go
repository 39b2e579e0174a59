package app

import (
	"context"
	"net/url"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/endpoint"
)

const (
	// checkTimeout keeps a server that hangs from holding up the start. Its tools
	// are then discovered at their first use.
	checkTimeout  = 15 * time.Second
	lookupTimeout = 2 * time.Second
	checksAtOnce  = 16
)

// CheckEndpoints tests the sandbox, discovers the tools of the config file's
// endpoints, and warns by name of each endpoint that is out of reach.
func (a *App) CheckEndpoints(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	orgID := a.Auth.Home().OrgID
	var checks errgroup.Group
	checks.SetLimit(checksAtOnce)
	for page := (db.Page{}); ; {
		list, err := a.Endpoints.List(ctx, orgID, page)
		if err != nil {
			a.Log.Warn("the endpoints could not be checked", "error", err)
		}
		for _, e := range list.Items {
			checks.Go(func() error {
				if err := a.checkEndpoint(ctx, orgID, e); err != nil {
					a.Log.Warn("an endpoint is out of reach", "endpoint", e.Name, "error", err)
				}
				return nil
			})
		}
		if list.NextCursor == nil {
			break
		}
		page.Cursor = *list.NextCursor
	}
	_ = checks.Wait() // each has logged its own
}

func (a *App) checkEndpoint(ctx context.Context, orgID string, e endpoint.Endpoint) error {
	if !e.Active {
		return nil
	}
	if e.Source != endpoint.FromAPI {
		return a.Endpoints.RefreshAndReport(ctx, orgID, e.ID)
	}
	address, err := url.Parse(e.URL)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	return a.options.Egress.CheckHost(ctx, address.Hostname())
}
