package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/toolroom-dev/toolroom/internal/app"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/cli/client"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/project/eval"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// This file finds out which of a suite's tools a check really calls, and what they need.

// casesOf returns the cases that a suite writes out, and the one that its rows fill in.
func casesOf(suite eval.Suite) []eval.Case {
	if suite.Rows == nil {
		return suite.Cases
	}
	return append(slices.Clip(suite.Cases), suite.Rows.Case)
}

// liveTools returns the tools whose calls a suite's mocks will send, sorted.
func (f *checkFlags) liveTools(suite eval.Suite) (tools []string) {
	if passesOverMocks := f.live || suite.Until == eval.UntilFirstCalls; passesOverMocks {
		return nil
	}
	add := func(mocks []eval.Mock) {
		for _, m := range mocks {
			if m.Live {
				tools = append(tools, m.Tool)
			}
		}
	}
	add(suite.Mocks)
	for _, c := range casesOf(suite) {
		add(c.Mocks)
	}
	slices.Sort(tools)
	return slices.Compact(tools)
}

func announceLive(p Process, tools []string) {
	if len(tools) > 0 {
		fmt.Fprintf(p.Stderr, "Calls of %s are really sent, writes too, where a mock says live.\n", oneLine(english.WordSeries(tools, "and")))
	}
}

// declareSecrets gives an install in this process the secrets of --secret, each for the origins
// of the tools under test that refer to it. A new install must get all that a sent call needs.
func (f *checkFlags) declareSecrets(opts *app.Options, arg *suiteArg) error {
	var tools []prompt.Tool
	for _, written := range arg.testedDocuments(f.request(arg, arg.suite.Variants)) {
		tools = append(tools, written.Tools...)
	}
	for _, c := range casesOf(arg.suite) {
		tools = append(tools, c.Tools...)
	}
	if err := f.secrets.declare(opts, arg.path, secretOriginsOf(tools), false); err != nil || f.keepsRuns() {
		return err
	}
	if !f.live {
		live := f.liveTools(arg.suite)
		tools = slices.DeleteFunc(tools, func(t prompt.Tool) bool { return !slices.Contains(live, t.Name()) })
	}
	return requireSecrets(opts, arg.path, secretOriginsOf(tools))
}

// secretOriginsOf returns, by name, where the tools send each secret. An origin comes once.
func secretOriginsOf(tools []prompt.Tool) map[string][]string {
	all := prompt.Document{Tools: tools}.SecretOrigins()
	for name, origins := range all {
		slices.Sort(origins)
		all[name] = slices.Compact(origins)
	}
	return all
}

// discoverEndpoints lists the tools of the endpoints that the prompts bind, where they are not
// known yet. A server does that when it starts, but an install in this process only for a live run.
// Unless it mayContact their servers, it takes only those whose OpenAPI document is at hand.
func discoverEndpoints(ctx context.Context, api *client.Client, prompts []*prompt.Document, mayContact bool) error {
	var bound []prompt.BoundEndpoint
	for _, written := range prompts {
		for _, binding := range written.Bindings {
			bound = append(bound, binding.Endpoints...)
		}
	}
	endpoints, err := api.Endpoints(ctx)
	if err != nil {
		return err
	}
	for _, e := range endpoints {
		isUnknown := e.Active && e.Kind != endpoint.Platform && e.ToolCount == 0
		if !isUnknown || !slices.ContainsFunc(bound, func(b prompt.BoundEndpoint) bool { return b.Is(e) }) {
			continue
		}
		if isAtHand := e.Kind == endpoint.HTTP && e.SpecURL == ""; !isAtHand && !mayContact {
			continue
		}
		if err := api.RefreshEndpoint(ctx, e.ID); err != nil {
			return fault.Invalid("", "the tools of the endpoint %q cannot be listed: %v", e.Name, err)
		}
	}
	return nil
}
