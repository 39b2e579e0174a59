package app

import (
	"context"

	"github.com/toolroom-dev/toolroom/examples"
	"github.com/toolroom-dev/toolroom/internal/app/config"
	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// declare gives the first org what the environment and the config file describe.
func (a *App) declare(ctx context.Context, opts Options) error {
	ctx = audit.By(ctx, audit.Ref{ID: audit.OperatorID, Name: "configuration"})
	home := a.Auth.Home()
	if err := a.declareProviders(ctx, home.OrgID, opts); err != nil {
		return err
	}
	if err := a.declareEndpoints(ctx, home.OrgID, opts); err != nil {
		return err
	}
	for _, params := range opts.File.Secrets {
		if err := a.Vault.Declare(ctx, home, params); err != nil {
			return err
		}
	}
	return a.seed(ctx)
}

// declareProviders makes the declared providers those of the environment and the config
// file. A stand-in that is given none keeps those of the real install's last start.
func (a *App) declareProviders(ctx context.Context, orgID string, opts Options) error {
	fromEnvironment, err := provider.Environment(opts.Getenv)
	if err != nil {
		return err
	}
	if opts.isStandIn() && len(fromEnvironment)+len(opts.File.Providers) == 0 {
		return nil
	}
	skipped, err := a.Providers.Declare(ctx, orgID, fromEnvironment, opts.File.Providers)
	for _, name := range skipped {
		a.Log.Warn("a declared provider is ignored, because one of its name was added through the API", "provider", name)
	}
	return err
}

// declareEndpoints does the same for the endpoints of the config file.
func (a *App) declareEndpoints(ctx context.Context, orgID string, opts Options) error {
	if opts.isStandIn() && len(opts.File.Endpoints) == 0 {
		return nil
	}
	skipped, err := a.Endpoints.Declare(ctx, orgID, opts.File.Endpoints)
	for _, name := range skipped {
		a.Log.Warn("a declared endpoint is ignored, because one of its name was added through the API", "endpoint", name)
	}
	return err
}

// seed gives a new install the weather example.
func (a *App) seed(ctx context.Context) error {
	source, err := document.Parse(examples.Weather, config.DefaultLimits().Document())
	if err != nil {
		return err
	}
	var weather prompt.Document
	if err := source.Decode(&weather); err != nil {
		return err
	}
	return a.Prompts.Seed(ctx, a.Auth.Home(), weather)
}
