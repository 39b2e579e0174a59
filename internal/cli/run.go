package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/toolroom-dev/toolroom/internal/app"
	"github.com/toolroom-dev/toolroom/internal/cli/client"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

type runFlags struct {
	connectFlags
	secrets        secretFlags
	variables      variableFlags
	files          []string
	outDir         string
	model, session string
	json           bool
}

func runCommand(p Process) *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run PROMPT_FILE",
		Short: "Run a prompt, with no server needed",
		Long: "Run a prompt from a YAML or JSON file, or a saved one by its name.\n\n" +
			"The answer goes to stdout and the tool calls to stderr. In a terminal, you are asked\n" +
			"about each call that needs a person; elsewhere such a call ends the command with code 3.",
		Example: "  toolroom run weather --var city=Oslo\n" +
			"  toolroom run examples/weather.yaml --var city=Oslo --model openai/gpt-5-mini\n" +
			"  toolroom run support.yaml --var-file ticket=ticket.txt --secret CRM_KEY --json\n" +
			"  toolroom run analyst.yaml --file sales.csv --out-dir results\n" +
			"  toolroom run support@production --server https://tools.example.com",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("run takes one prompt: a file, or the name of a saved one")
			}
			return nil
		},
		ValidArgsFunction: completeArgs(documents),
		RunE:              func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), p, args[0]) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.variables.register(flags)
	flags.StringArrayVar(&f.files, "file", nil, "the `PATH` of a file to put in run_code's folder; repeatable")
	flags.StringVar(&f.outDir, "out-dir", "", "the `DIR` in which to save the files that the run writes")
	f.secrets.register(flags)
	flags.StringVar(&f.model, "model", "", "a `PROVIDER/MODEL` in place of the prompt's")
	flags.StringVar(&f.session, "session", "", "the `NAME` of a session, which groups runs that belong together")
	flags.BoolVar(&f.json, "json", false, "print the whole run as JSON in place of the answer")
	f.register(flags)
	return cmd
}

func (f *runFlags) run(ctx context.Context, p Process, name string) error {
	if err := f.secrets.validate(f.server); err != nil {
		return err
	}
	arg, err := readPrompt(name, f.limits.Document())
	if err != nil {
		return err
	}
	variables, err := f.variables.read(f.limits.MaxRequestBytes)
	if err != nil {
		return err
	}
	files, err := readInputFiles(f.files, f.limits.MaxRequestBytes)
	if err != nil {
		return err
	}
	dir, err := openOutDir(f.outDir, f.keepsRuns())
	if err != nil {
		return err
	}
	defer dir.close()
	addSecrets := func(opts *app.Options) error {
		return f.secrets.declare(opts, name, arg.document.SecretOrigins(), !f.keepsRuns())
	}
	return f.withClient(ctx, p, addSecrets, func(api *client.Client) error {
		started, err := startInFull(ctx, func(ctx context.Context) (run.Run, error) {
			return api.StartRun(ctx, client.RunRequest{Prompt: arg.json, Model: f.model, Variables: variables, Files: files, Session: f.session})
		})
		if err != nil {
			return arg.explain(err)
		}
		printWarnings(p, started.Warnings)
		return f.watch(ctx, p, api, started, dir)
	})
}

func printWarnings(p Process, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(p.Stderr, "warning:", oneLine(warning))
	}
}

// watch shows a run until it has ended, or waits for a person who is not at the terminal.
// An interrupt cancels the run.
func (f *runFlags) watch(ctx context.Context, p Process, api *client.Client, r run.Run, dir *outDir) error {
	screen := newDisplay(p, !f.json && isTerminal(p.Stdout))
	screen.note(r.Note)
	r, err := follow(ctx, api, r.ID, screen, personAt(p))
	if ctx.Err() != nil {
		screen.endText()
		return cancelRun(ctx, api, r.ID)
	}
	if err != nil {
		return err
	}
	if err := f.print(p, screen, r); err != nil {
		return err
	}
	unsaved := showFiles(ctx, api, screen, r, dir)
	return errors.Join(f.exitError(r), unsaved)
}

// follow shows a run's events and has person, who may be nil, answer its open calls. It
// returns the run as it last saw it, which after an error may have only its id.
func follow(ctx context.Context, api *client.Client, id string, screen *display, person *person) (run.Run, error) {
	unknown := run.Run{Summary: run.Summary{ID: id}}
	for follower := api.Follow(id); ; {
		if err := follower.UntilInactive(ctx, screen.show); err != nil {
			return unknown, err
		}
		r, err := api.Run(ctx, id)
		switch {
		case err != nil:
			return unknown, err
		case r.Status.Active():
			continue // someone else has answered it
		case r.Status != run.Waiting || person == nil:
			return r, nil
		}
		goOn, err := person.answer(ctx, api, r)
		if !goOn || err != nil {
			return r, err
		}
	}
}

// print writes the answer, unless it has been streamed, and then a summary.
func (f *runFlags) print(p Process, screen *display, r run.Run) (err error) {
	switch {
	case f.json:
		err = printJSON(p.Stdout, r)
	case r.Status == run.Completed && !screen.streams:
		_, err = fmt.Fprintln(p.Stdout, r.Output)
	}
	screen.summarize(r)
	return err
}

// exitError returns the command's error for the way that a run has stopped, or nil.
func (f *runFlags) exitError(r run.Run) error {
	switch {
	case r.StopReason == loop.StopRefusal:
		return fmt.Errorf("the model refused: %s", r.Refusal)
	case r.Status == run.Completed:
		return nil
	case r.Status == run.Waiting && f.keepsRuns():
		return fmt.Errorf("the run is %w for a person; answer %s through the API", errWaiting, r.ID)
	case r.Status == run.Waiting:
		return fmt.Errorf("the run is %w for a person; use a terminal to answer it, or --server or --data to keep it", errWaiting)
	case r.Status == run.Failed:
		return fmt.Errorf("the run failed: %s", r.Error)
	default:
		return fmt.Errorf("the run is %s", r.Status)
	}
}
