package app

import (
	"context"

	"github.com/toolroom-dev/toolroom/examples"
	"github.com/toolroom-dev/toolroom/internal/config"
	"github.com/toolroom-dev/toolroom/internal/document"
	"github.com/toolroom-dev/toolroom/internal/prompt"
	"github.com/toolroom-dev/toolroom/internal/provider"
)

// declare gives the first org what the environment and the config file describe.
func (a *App) declare(ctx context.Context, opts Options) error {
	home := a.Auth.Home()
	fromEnvironment, err := provider.Environment(opts.Getenv)
	if err != nil {
		return err
	}
	skipped, err := a.Providers.Declare(ctx, home.OrgID, fromEnvironment, opts.File.Providers)
	if err != nil {
		return err
	}
	for _, name := range skipped {
		a.Log.Warn("a declared provider is ignored, because one of its name was added through the API", "provider", name)
	}
	if skipped, err = a.Endpoints.Declare(ctx, home.OrgID, opts.File.Endpoints); err != nil {
		return err
	}
	for _, name := range skipped {
		a.Log.Warn("a declared endpoint is ignored, because one of its name was added through the API", "endpoint", name)
	}
	for _, draft := range opts.File.Secrets {
		if err := a.Vault.Declare(ctx, home, draft); err != nil {
			return err
		}
	}
	return a.seed(ctx)
}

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
