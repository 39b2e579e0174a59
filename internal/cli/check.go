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
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/eval"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

type checkFlags struct {
	connectFlags
	secrets              secretFlags
	prompt, model, junit string
	repeat               int
	pace                 batch.Settings
	update, live         bool
}

func checkCommand(p Process) *cobra.Command {
	f := checkFlags{pace: batch.Settings{Concurrency: 16}}
	cmd := &cobra.Command{
		Use:   "check SUITE",
		Short: "Run a suite against a prompt or a model, with recorded tool results",
		Long: "Run each case of a suite, answer its calls from its recording, and say where it diverges.\n" +
			"SUITE is a file or, with --server or --data, a saved suite's name.\n" +
			"No tool's backend is touched, unless --live is given.\n\n" +
			"The exit code is 0 if every case passes, and 1 if one fails. It is 3 if the check pauses,\n" +
			"as at the end of --try or of a budget, and no case has failed by then.",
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
	registerPace(flags, &f.pace, "cases")
	flags.Var(count{&f.pace.MaxFailures, 0}, "max-failures", "consecutive tries with a failed run that stop the check; by default there is no limit")
	f.secrets.register(flags)
	f.register(flags)
	return cmd
}

func (f *checkFlags) check(ctx context.Context, p Process, path string) error {
	if err := f.secrets.validate(f.server); err != nil {
		return err
	}
	arg, err := readSuite(path, f.prompt, f.limits.Document())
	if err != nil {
		return err
	}
	if f.update && arg.source == nil {
		return fault.Invalid("--update", "rewrites a file, and there is none named %q; a saved suite is updated in the app", path)
	}
	junit, err := createOutput("--junit", f.junit, path, arg.prompt.name)
	if err != nil {
		return err
	}
	defer junit.discard()

	req := eval.Request{Suite: arg.inRequest(), Prompt: arg.override(), Model: f.model, Repeat: f.repeat, LimitsPatch: f.checkLimits()}
	if f.live {
		req.Tools = run.Live
	}
	declare := func(opts *app.Options) error {
		return f.secrets.declare(opts, cmp.Or(arg.prompt.name, path), arg.promptDocument().SecretOrigins(), f.live && !f.keepsRuns())
	}
	return f.withClient(ctx, p, declare, func(api *client.Client) error {
		check, err := startInFull(ctx, func(ctx context.Context) (eval.Check, error) { return api.StartCheck(ctx, req) })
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
		report := report{check: check, results: results, keptRuns: f.keepsRuns()}
		report.print(p.Stdout)
		if f.junit != "" {
			if err := cmp.Or(report.writeJUnit(junit), junit.commit()); err != nil {
				return err
			}
		}
		return f.conclude(ctx, p, api, arg, check)
	})
}

// checkLimits returns the limits that the flags set. Those that are not set are left out of the request.
func (f *checkFlags) checkLimits() eval.LimitsPatch {
	s := f.pace
	return eval.LimitsPatch{
		Try: unlessZero(s.Try), BudgetUSD: unlessZero(s.BudgetUSD), BudgetTokens: unlessZero(s.BudgetTokens),
		Concurrency: &s.Concurrency, MaxFailures: unlessZero(s.MaxFailures),
	}
}

func unlessZero[N int | int64 | float64](n N) *N {
	if n == 0 {
		return nil
	}
	return &n
}

// awaitCheck shows a check's progress until it has ended, or is paused with no run at work.
// An interruption cancels it.
func awaitCheck(ctx context.Context, p Process, api *client.Client, check eval.Check) (eval.Check, error) {
	bar := newProgressBar(p)
	shown := false
	for {
		now, err := api.Check(ctx, check.ID, bar.interval)
		hasStopped := now.Status.Ended() || now.IsPaused()
		isIdle := hasStopped && !now.Busy
		atWork := err == nil && !isIdle
		if shown && !atWork {
			bar.end()
		}
		switch {
		case ctx.Err() != nil:
			return now, cancelCheck(ctx, api, check.ID)
		case !atWork:
			return now, err
		}
		bar.draw(now.JudgedTries, now.Cases*now.Repeat, append([]string{fmt.Sprintf("%d failed", now.FailedCases)}, paceNotes(now.Progress)...)...)
		shown = true
	}
}

// conclude updates the file if that is wanted, and returns the command's error, or nil.
func (f *checkFlags) conclude(ctx context.Context, p Process, api *client.Client, arg *suiteArg, check eval.Check) error {
	switch {
	case check.IsPaused():
		return f.concludePaused(p, check)
	case check.Status == eval.Cancelled:
		return errors.New("the check has been cancelled")
	case check.Status != eval.Passed && check.Status != eval.Failed: // as from a later release's server
		return fmt.Errorf("the check has no verdict: it is %s", check.Status)
	case !f.update && check.Status == eval.Failed:
		return fmt.Errorf("%d of %d cases failed", check.FailedCases, check.Cases)
	case !f.update:
		return nil
	}
	update, err := api.Update(ctx, check.ID)
	if err != nil {
		return err
	}
	if err := arg.rewrite(update, f.limits.Document()); err != nil {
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

// concludePaused never reports success, as some cases have not been judged.
func (f *checkFlags) concludePaused(p Process, check eval.Check) error {
	if check.Pause == batch.AfterTrial {
		fmt.Fprintln(p.Stderr, estimate(check.Progress, "tries", nil))
	}
	if f.update {
		fmt.Fprintln(p.Stderr, "The suite is not updated until a check of it has ended.")
	}
	if f.keepsRuns() {
		fmt.Fprintf(p.Stderr, "An owner can resume it in the app, or with POST /suite-checks/%s/resume.\n", check.ID)
	}
	if check.FailedCases > 0 {
		return fmt.Errorf("%d of %d cases failed before the check paused: %s", check.FailedCases, check.Cases, check.Message)
	}
	return fmt.Errorf("the check is %w: %s", errWaiting, check.Message)
}
