package app

import (
	"context"
	"errors"
	"net/url"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/toolroom-dev/toolroom/internal/app/sample"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const (
	// checkTimeout keeps a server that hangs from holding up the other endpoints.
	// Its tools are then discovered at their first use.
	checkTimeout  = 15 * time.Second
	lookupTimeout = 2 * time.Second
	checksAtOnce  = 16
)

// CheckEndpoints tests the sandbox, discovers the tools of the config file's
// endpoints, and warns by name of each endpoint that is out of reach. It
// comes before Serve, and returns at once: only what needs an endpoint waits for it.
func (a *App) CheckEndpoints(ctx context.Context) (done <-chan struct{}) {
	ctx, cancel := context.WithCancel(ctx)
	done = a.Endpoints.Settle(ctx, a.checkEndpoints)
	a.closers = append(a.closers, func() error { cancel(); <-done; return nil })
	return done
}

func (a *App) checkEndpoints(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	warn := func(err error, message string, attrs ...any) {
		if err != nil && !errors.Is(ctx.Err(), context.Canceled) {
			a.Log.Warn(message, append(attrs, "error", err)...)
		}
	}
	orgID := a.Auth.Home().OrgID
	var checks errgroup.Group
	checks.SetLimit(checksAtOnce)
	for page := (db.Page{}); ; {
		list, err := a.Endpoints.List(ctx, orgID, page)
		warn(err, "the endpoints could not be checked")
		for _, e := range list.Items {
			checks.Go(func() error {
				warn(a.checkEndpoint(ctx, orgID, e), "an endpoint is out of reach", "endpoint", e.Name)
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
		return a.rediscover(ctx, orgID, e.ID)
	}
	address, err := url.Parse(e.URL)
	if err != nil || address.Hostname() == sample.Host { // which is in this process, and in no DNS
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	return a.options.Egress.CheckHost(ctx, address.Hostname())
}

func (a *App) rediscover(ctx context.Context, orgID, id string) error {
	if err := a.Endpoints.Rediscover(ctx, orgID, id); err != nil {
		return err
	}
	e, err := a.Endpoints.Get(ctx, orgID, id)
	for _, warning := range endpoint.FilterWarnings(e.Warnings) {
		a.Log.Warn(warning, "endpoint", e.Name)
	}
	return err
}
