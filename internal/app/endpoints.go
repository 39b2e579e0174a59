package app

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/toolroom-dev/toolroom/internal/api"
	"github.com/toolroom-dev/toolroom/internal/app/sample"
	"github.com/toolroom-dev/toolroom/internal/core/oauth"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/platform"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/catalog"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/connection"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/login"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/registry"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const (
	// checkTimeout keeps a server that hangs from holding up the other endpoints.
	// Its tools are then discovered at their first use.
	checkTimeout  = 15 * time.Second
	lookupTimeout = 2 * time.Second
	checksAtOnce  = 16
)

// connectEndpoints makes the services under org/endpoint, each from those below it.
func (a *App) connectEndpoints(opts Options, client *http.Client, builtIn *platform.Tools, schemas *tool.Compiler, history registry.History) {
	limits := opts.Limits.Endpoint()
	records := &record.Store{DB: a.DB, Vault: a.Vault}
	a.Logins = &login.Service{
		DB:      a.DB,
		Cluster: a.cluster,
		Jobs:    a.jobs,
		Vault:   a.Vault,
		Records: records,
		PageURL: opts.URL + api.ConnectPath,
		OAuth:   oauth.Agent{HTTP: opts.oauthClient(client), RedirectURL: opts.URL + api.CallbackPath, DocumentURL: opts.URL + api.ClientDocumentPath},
	}
	a.Connections = &connection.Pool{
		DB:       a.DB,
		Cluster:  a.cluster,
		Records:  records,
		Logins:   a.Logins,
		Client:   client,
		Platform: builtIn,
		Schemas:  schemas,
		Limits:   limits,
	}
	a.Catalog = &catalog.Service{DB: a.DB, Vault: a.Vault, Records: records, Connections: a.Connections, Limits: limits}
	a.Endpoints = &registry.Service{
		DB:          a.DB,
		Vault:       a.Vault,
		Auth:        a.Auth,
		Records:     records,
		Logins:      a.Logins,
		Connections: a.Connections,
		Catalog:     a.Catalog,
		History:     history,
		Limits:      limits,
	}
	// Closers run last first. Connections end before the work that they may have begun is waited for.
	a.closers = append(a.closers, a.Logins.Close, a.Catalog.Close, a.Connections.Close)
}

// CheckEndpoints tests the sandbox, discovers the tools of the config file's
// endpoints, and warns by name of each endpoint that is out of reach. It
// comes before Serve, and returns at once: only what needs an endpoint waits for it.
func (a *App) CheckEndpoints(ctx context.Context) (done <-chan struct{}) {
	ctx, cancel := context.WithCancel(ctx)
	done = a.Endpoints.Records.Startup(ctx, a.checkEndpoints)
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
	list := func(page db.Page) (db.List[endpoint.Endpoint], error) { return a.Endpoints.List(ctx, orgID, page) }
	for e, err := range db.Walk(db.Page{}, list) {
		if err != nil {
			warn(err, "the endpoints could not be checked")
			break
		}
		checks.Go(func() error {
			warn(a.checkEndpoint(ctx, orgID, e), "an endpoint is out of reach", "endpoint", e.Name)
			return nil
		})
	}
	_ = checks.Wait() // each has logged its own
}

// checkEndpoint discovers the tools of a declared endpoint. Of one that was added through
// the API, or that lists its tools only to a person, it only checks that its host resolves to an address that may be called.
func (a *App) checkEndpoint(ctx context.Context, orgID string, e endpoint.Endpoint) error {
	if !e.Active {
		return nil
	}
	listsOnlyToPeople := e.Auth.PerPerson && e.Kind == endpoint.MCP
	if e.Source != endpoint.FromAPI && !listsOnlyToPeople {
		return a.rediscover(ctx, orgID, e.ID)
	}
	address, err := url.Parse(e.URL)
	if err != nil {
		return err
	}
	if address.Hostname() == sample.Host { // it is in this process, and in no DNS
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	return a.options.Egress.CheckHost(ctx, address.Hostname())
}

// rediscover also logs the names in the config file's lists of tools that match none.
func (a *App) rediscover(ctx context.Context, orgID, id string) error {
	if err := a.Catalog.Rediscover(ctx, auth.Scope{OrgID: orgID}, id); err != nil {
		return err
	}
	e, err := a.Endpoints.Get(ctx, orgID, id)
	for _, warning := range endpoint.FilterWarnings(e.Warnings) {
		a.Log.Warn(warning, "endpoint", e.Name)
	}
	return err
}
