package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/toolroom-dev/toolroom/internal/app"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/cli/client"
	"github.com/toolroom-dev/toolroom/internal/project/eval"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

type checkFlags struct {
	connectFlags
	secrets              secretFlags
	prompt, model, junit string
	repeat, concurrency  int
	update, live         bool
}

func checkCommand(p Process) *cobra.Command {
	f := checkFlags{concurrency: 16}
	cmd := &cobra.Command{
		Use:   "check SUITE",
		Short: "Run a suite against a prompt or a model, with recorded tool results",
		Long: "Run each case of a suite, answer its calls from its recording, and say where it diverges.\n" +
			"SUITE is a file or, with --server or --data, a saved suite's name.\n" +
			"No tool's backend is touched, unless --live is given.",
		Example: "  toolroom check examples/weather.suite.yaml\n" +
			"  toolroom check support.suite.yaml --model openai/gpt-5-mini --repeat 5 --junit report.xml\n" +
			"  toolroom check support.suite.yaml --update --live\n" +
			"  TOOLROOM_TOKEN=… toolroom check support --prompt support@staging --server https://tools.example.com",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("check takes one suite: a file, or a saved suite's name")
			}
			return nil
		},
		ValidArgsFunction: completeArgs(documents),
		RunE:              func(cmd *cobra.Command, args []string) error { return f.check(cmd.Context(), p, args[0]) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.prompt, "prompt", "", "a prompt's `FILE`, or a saved prompt's name, in place of the suite's")
	flags.StringVar(&f.model, "model", "", "a `PROVIDER/MODEL` in place of the prompt's")
	flags.Var(count{&f.repeat, 1}, "repeat", "tries of each case, in place of the suite's")
	flags.StringVar(&f.junit, "junit", "", "a `FILE` to write the report to, as JUnit XML")
	flags.BoolVar(&f.update, "update", false, "rewrite the suite to expect the new behaviour")
	flags.BoolVar(&f.live, "live", false, "really send the calls, writes too; with --update, record their results")
	flags.Var(count{&f.concurrency, 1}, "concurrency", "runs at once")
	f.secrets.register(flags)
	f.register(flags)
	return cmd
}

func (f *checkFlags) check(ctx context.Context, p Process, path string) error {
	if err := f.secrets.check(f.server); err != nil {
		return err
	}
	arg, err := readSuite(path, f.prompt, f.limits.Document())
	if err != nil {
		return err
	}
	if f.update && arg.source == nil {
		return fault.Invalid("--update", "rewrites a file, and there is none named %q; a saved suite is updated in the app", path)
	}
	junit, err := createDraft("--junit", f.junit, path, arg.prompt.name)
	if err != nil {
		return err
	}
	defer junit.discard()

	req := eval.Request{Suite: arg.inRequest(), Prompt: arg.override(), Model: f.model, Repeat: f.repeat, Concurrency: f.concurrency}
	if f.live {
		req.Tools = run.Live
	}
	declare := func(opts *app.Options) error {
		return f.secrets.declare(opts, cmp.Or(arg.prompt.name, path), arg.promptDocument().SecretOrigins(), f.live && !f.keepsRuns())
	}
	return f.withClient(ctx, p, declare, func(api *client.Client) error {
		check, err := api.StartCheck(ctx, req)
		if err != nil {
			return arg.explain(err)
		}
		printWarnings(p, check.Warnings)
		if check, err = awaitCheck(ctx, p, api, check); err != nil {
			return err
		}
		results, err := api.Results(ctx, check.ID)
		if err != nil {
			return err
		}
		report := report{check, results, f.keepsRuns()}
		report.print(p.Stdout)
		if f.junit != "" {
			if err := cmp.Or(report.writeJUnit(junit), junit.commit()); err != nil {
				return err
			}
		}
		return f.conclude(ctx, p, api, arg, check)
	})
}

func awaitCheck(ctx context.Context, p Process, api *client.Client, check eval.Check) (eval.Check, error) {
	bar, shown := newProgressBar(p), false
	for {
		now, err := api.Check(ctx, check.ID, bar.interval)
		if shown && (err != nil || now.Status != eval.Running) {
			bar.end()
		}
		switch {
		case ctx.Err() != nil:
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cancelTimeout)
			defer cancel()
			return now, errors.Join(errInterrupted, api.CancelCheck(ctx, check.ID))
		case err != nil || now.Status != eval.Running:
			return now, err
		}
		bar.draw(now.JudgedTries, now.Cases*now.Repeat, fmt.Sprintf("%d failed", now.FailedCases))
		shown = true
	}
}

// conclude updates the file if that is wanted, and returns the command's verdict.
func (f *checkFlags) conclude(ctx context.Context, p Process, api *client.Client, arg *suiteArg, check eval.Check) error {
	switch {
	case check.Status == eval.Cancelled:
		return errors.New("the check has been cancelled")
	case !f.update && check.Status == eval.Failed:
		return fmt.Errorf("%d of %d cases failed", check.FailedCases, check.Cases)
	case !f.update:
		return nil
	}
	update, err := api.Update(ctx, check.ID)
	if err == nil {
		err = arg.rewrite(update, f.limits.Document())
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(p.Stderr, "Updated %d of %d cases in %s.\n", len(update.Changed), check.Cases, arg.path)
	if len(update.StillFailing) == 0 {
		return nil
	}
	advice := "change its expectations by hand"
	if !f.live {
		advice += ", or for a call that the recording lacks, add --live to record it"
	}
	return fmt.Errorf("%d of %d cases still fail, the first being %q; %s",
		len(update.StillFailing), check.Cases, arg.suite.Cases[update.StillFailing[0]-1].Name, advice)
}
