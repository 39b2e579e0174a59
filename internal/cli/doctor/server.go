package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/toolroom-dev/toolroom/internal/app"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/cli/client"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
)

const (
	checkTimeout = 90 * time.Second // longer than a server gives any check
	checksAtOnce = 16
)

// Server checks a running server. Its error is a refusal of the client's token.
func Server(ctx context.Context, api *client.Client) ([]Finding, error) {
	probing, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	if err := api.Ready(probing); err != nil {
		return []Finding{Database.found(Failed, "the server is not ready: %v", err).do("check --server, and run toolroom doctor without it on the server's machine")}, nil
	}
	findings, err := Connections(ctx, api)
	if err != nil {
		return nil, err
	}
	return slices.Concat([]Finding{
		Database.found(OK, "it answers the server, which checked the schema and the key at its start"),
		Integrity.found(Skipped, "it cannot be checked through a server").do("run toolroom doctor without --server on the server's machine"),
	}, findings), nil
}

// Connections checks each provider, each endpoint and the sandbox, as an admin.
func Connections(ctx context.Context, api *client.Client) ([]Finding, error) {
	providers, err := api.Providers(ctx)
	if err != nil {
		return nil, err
	}
	endpoints, err := api.Endpoints(ctx)
	if err != nil {
		return nil, err
	}
	findings := make([]Finding, len(providers)+len(endpoints))
	checks, ctx := errgroup.WithContext(ctx)
	checks.SetLimit(checksAtOnce)
	for i := range findings {
		checks.Go(func() (err error) {
			ctx, cancel := context.WithTimeout(ctx, checkTimeout)
			defer cancel()
			if i < len(providers) {
				findings[i] = checkProvider(ctx, api, providers[i])
			} else {
				findings[i], err = checkEndpoint(ctx, api, endpoints[i-len(providers)])
			}
			return err
		})
	}
	if err := checks.Wait(); err != nil {
		return nil, err
	}
	order := []Check{Provider, Endpoint, Sandbox}
	slices.SortStableFunc(findings, func(a, b Finding) int { return slices.Index(order, a.Check) - slices.Index(order, b.Check) })
	return findings, nil
}

func checkProvider(ctx context.Context, api *client.Client, p provider.Provider) (f Finding) {
	defer func() { f.Name = p.Name }()
	switch {
	case !p.Active:
		return Provider.found(Skipped, "the environment and the config file do not declare it")
	case p.Note != "":
		return Provider.found(OK, "%s", p.Note)
	}
	models, err := api.Models(ctx, p.ID)
	if err != nil {
		return Provider.found(Failed, "%s", strings.TrimPrefix(cause(err), p.Name+": ")).do(providerRemedy(p))
	}
	return Provider.found(OK, "it answers; models: %d", len(models))
}

func providerRemedy(p provider.Provider) string {
	switch p.Source {
	case provider.FromEnvironment:
		return fmt.Sprintf("check %s_API_KEY and %[1]s_BASE_URL", strings.ToUpper(p.Name))
	case provider.FromConfig:
		return "check its api_key and base_url in the config file"
	default:
		return "check its key and base URL in Settings"
	}
}

func checkEndpoint(ctx context.Context, api *client.Client, e endpoint.Endpoint) (f Finding, _ error) {
	check := Endpoint
	if e.Kind == endpoint.Platform {
		check = Sandbox
	} else {
		defer func() { f.Name = e.Name }()
	}
	switch {
	case !e.Active && e.Source == endpoint.FromConfig:
		return check.found(Skipped, "it is switched off, or the config file does not declare it"), nil
	case !e.Active:
		return check.found(Skipped, "it is switched off"), nil
	}
	switch d, err := api.TestEndpoint(ctx, e.ID); {
	case fault.Is(err, fault.KindForbidden):
		return f, fault.Invalid("--token", "must be an admin's")
	case err != nil:
		return check.found(Failed, "%s", cause(err)).do("try again, and read the server's log"), nil
	case strings.Contains(d.Message, app.ErrStandIn.Error()):
		return check.found(Skipped, "it needs a new access token, which only a server may fetch").do("run toolroom doctor with --server"), nil
	case !d.OK && check == Sandbox:
		return check.found(Failed, "%s", d.Message).do(d.Hint + "; or switch " + e.Name + " off"), nil
	case !d.OK:
		return check.found(Failed, "%s", d.Message).do(d.Hint), nil
	case check == Sandbox:
		return check.found(OK, "it runs code"), nil
	case d.Warnings != nil:
		return check.found(OK, "it answers; tools: %d; but %s", d.ToolCount, strings.Join(d.Warnings, "; ")).do("correct the name in the config file"), nil
	default:
		return check.found(OK, "it answers; tools: %d", d.ToolCount), nil
	}
}

// cause leaves out of a server's error which server it was.
func cause(err error) string {
	if failure, ok := errors.AsType[*client.ServerError](err); ok {
		return failure.Detail
	}
	return err.Error()
}
