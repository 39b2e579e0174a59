package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/toolroom-dev/toolroom/internal/app"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/cli/bridge"
	"github.com/toolroom-dev/toolroom/internal/cli/client"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

type mcpFlags struct {
	connectFlags
	secrets   secretFlags
	variables variableFlags
	session   string
}

func mcpCommand(p Process) *cobra.Command {
	var f mcpFlags
	cmd := &cobra.Command{
		Use:   "mcp TOOLSET",
		Short: "Serve a toolset to an MCP client, on stdio",
		Long: "Serve a toolset from a YAML or JSON file, or a saved one by its name, to the MCP client that\n" +
			"has started this command. It ends when stdin does.\n\n" +
			"Only a server has an inbox. Without --server, a call that needs a person is refused.",
		Example: "  toolroom mcp shop.yaml --config toolroom.yaml --var team=blue --secret CRM_KEY\n" +
			"  toolroom mcp shop@production --server https://tools.example.com",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("mcp takes one toolset: a file, or the name of a saved one")
			}
			return nil
		},
		ValidArgsFunction: completeArgs(documents),
		RunE:              func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), p, args[0]) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.variables.register(flags)
	f.secrets.register(flags)
	flags.StringVar(&f.session, "session", "", "the `NAME` of the session for the runs of its calls; by default a new one")
	f.register(flags)
	return cmd
}

func (f *mcpFlags) run(ctx context.Context, p Process, name string) error {
	variables, err := f.variables.read(f.limits.MaxRequestBytes)
	if err != nil {
		return err
	}
	if err := f.validate(name, variables); err != nil {
		return err
	}
	var arg toolsetArg
	if f.server == "" {
		if arg, err = readToolset(name, f.limits.Document()); err != nil {
			return err
		}
	}
	adjust := func(opts *app.Options) error {
		opts.MCPVariables = auth.Variables(variables)
		return f.secrets.declare(opts, name, prompt.Document{Tools: arg.document.Tools}.SecretOrigins(), !f.keepsRuns())
	}
	// Or a client that has closed stdout would end the process before it has removed its folder.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	return f.withClient(ctx, p, adjust, func(api *client.Client) error {
		ref := name
		if f.server == "" {
			if ref, err = arg.install(ctx, p, api, variables); err != nil {
				return err
			}
		}
		gateway := api.Gateway(ref, cmp.Or(f.session, "stdio_"+rand.Text()))
		if err := gateway.Check(ctx); err != nil {
			return err
		}
		if isTerminal(p.Stdin) {
			fmt.Fprintln(p.Stderr, "This command is for an MCP client to start, and now waits for its messages. Ctrl+C ends it.")
		}
		return bridge.Serve(ctx, gateway, p.Stdin, p.Stdout, f.limits.MaxRequestBytes)
	})
}

// validate refuses what cannot take effect where the toolset is served.
func (f *mcpFlags) validate(name string, variables prompt.Variables) error {
	switch {
	case f.server == "" && f.dataDir == "" && isSavedName(name):
		return fault.Invalid("", "there is no file %q; for a saved toolset, add --server", name)
	case f.server != "" && looksLikeAFile(name):
		return fault.Invalid("", "%s is a file, and a server serves only the toolsets that it has saved; "+
			"save it there and give its name, or leave out --server and TOOLROOM_SERVER", name)
	case f.server != "" && len(variables) > 0:
		return fault.Invalid("--var", "cannot be used with --server, where a toolset's variables are those of the token")
	default:
		return cmp.Or(f.secrets.validate(f.server), run.ValidateSession(f.session))
	}
}
