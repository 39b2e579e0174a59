package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/toolroom-dev/toolroom/internal/app"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/cli/client"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline"
)

var outputFormats = []string{string(rows.CSV), string(rows.TSV), string(rows.XLSX), string(rows.JSONL), pipeline.FineTuning}

type batchFlags struct {
	connectFlags
	secrets        secretFlags
	output, format string
	model, sheet   string
	charset        string
	columns        []string
	settings       batch.Settings
	rerun          pipeline.Rerun
	outDirPath     string
	outDir         *outDir // nil if no files are to be saved
}

func batchCommand(p Process) *cobra.Command {
	f := batchFlags{settings: batch.Settings{Concurrency: 64, MaxFailures: 10}}
	cmd := &cobra.Command{
		Use:   "batch PIPELINE_FILE ROWS_FILE",
		Short: "Run a pipeline over a file of rows, with no server needed",
		Long: "Run a pipeline over the rows of a CSV, TSV, Excel, JSON Lines or JSON file, and write them\n" +
			"out in the same order with their fields.\n\n" +
			"Run again, it goes on where it stopped, and retries the rows that failed. You may edit the rows\n" +
			"first: those that are finished and unchanged are not run again.",
		Example: "  toolroom batch examples/forecasts.yaml examples/trips.csv -o forecasts.csv\n" +
			"  toolroom batch replies.yaml tickets.xlsx --column question:Body --try 5\n" +
			"  toolroom batch replies.yaml tickets.xlsx --column question:Body --budget-tokens 5000000 -o replies.xlsx",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("batch takes two files: a pipeline, and its rows")
			}
			return nil
		},
		ValidArgsFunction: completeArgs(documents, rowFiles),
		RunE:              func(cmd *cobra.Command, args []string) error { return f.batch(cmd.Context(), p, args[0], args[1]) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.output, "output", "o", "", "the `FILE` to write, in place of stdout")
	flags.StringVar(&f.format, "format", "", "of the output, in place of its name's: csv (the default), tsv, xlsx, jsonl or openai")
	flags.StringVar(&f.outDirPath, "out-dir", "", "the `DIR` in which to save the files that runs write, as ROW/FIELD/NAME")
	flags.StringArrayVar(&f.columns, "column", nil, "an input's column, as `INPUT:HEADING`; repeatable")
	flags.StringVar(&f.sheet, "sheet", "", "the `NAME` of a workbook's sheet; by default the first that has the inputs")
	flags.StringVar(&f.charset, "charset", "", "the `NAME` of the rows' encoding, such as windows-1252, if it is not UTF-8")
	flags.StringVar(&f.model, "model", "", "a `PROVIDER/MODEL` in place of those in the file")
	registerPace(flags, &f.settings, "rows")
	flags.Var(count{&f.settings.MaxFailures, 1}, "max-failures", "consecutive failed rows that stop the batch")
	flags.BoolVar(&f.rerun.KeepFinished, "keep-finished", false, "keep the finished rows, though the pipeline has changed or the file has another name")
	flags.BoolVar(&f.rerun.SendAgain, "send-again", false, "run every row anew, and send its writes again")
	f.secrets.register(flags)
	f.register(flags)
	flags.Lookup("data").Usage = "a data `DIR` to use and keep the batch in; by default one in your cache folder, until all rows are done and none has written"
	return cmd
}

func (f *batchFlags) batch(ctx context.Context, p Process, pipelinePath, rowsPath string) error {
	if err := f.secrets.validate(f.server); err != nil {
		return err
	}
	if f.rerun.KeepFinished && f.rerun.SendAgain {
		return fault.Invalid("--keep-finished", "cannot go with --send-again")
	}
	input, err := f.readInput(pipelinePath, rowsPath)
	if err != nil {
		return err
	}
	defer input.rows.Close()
	if f.format, err = f.outputFormat(); err != nil {
		return err
	}
	out, err := createOutput("--output", f.output, pipelinePath, rowsPath)
	if err != nil {
		return err
	}
	defer out.discard()
	out.Writer = cmp.Or(out.Writer, p.Stdout)
	if input.mayWriteFiles(f.keepsRuns()) {
		if f.outDir, err = openOutDir(f.outDirPath, f.keepsRuns()); err != nil {
			return err
		}
		defer f.outDir.close()
	} else if f.outDirPath != "" {
		return fault.Invalid("--out-dir", "has no effect, as no field of the pipeline has run_code")
	}

	if f.keepsRuns() {
		_, err := f.work(ctx, p, input, out, !exists(f.dataDir), func() error { return nil })
		return err
	}
	folder, err := f.findCacheFolder(ctx, input)
	if err != nil {
		return err
	}
	f.dataDir = folder.dir
	b, err := f.work(ctx, p, input, out, folder.isNew, folder.writeMarks)
	done := err == nil && b.Status == batch.Finished
	return errors.Join(err, folder.cleanUp(ctx, b, done))
}

// work takes the input's batch as far as it goes, and returns it as it was last seen. It calls
// beforeUpload once the install is open.
func (f *batchFlags) work(ctx context.Context, p Process, input *batchInput, out *output, isNewInstall bool, beforeUpload func() error) (b pipeline.Batch, err error) {
	declare := func(opts *app.Options) error {
		return f.secrets.declare(opts, input.path, input.secretOrigins(), isNewInstall)
	}
	err = f.withClient(ctx, p, declare, func(api *client.Client) (err error) {
		if err := beforeUpload(); err != nil {
			return err
		}
		b, err = f.begin(ctx, p, api, input)
		if ctx.Err() != nil {
			return pauseBatch(ctx, api, b.ID)
		}
		if err != nil {
			return err
		}
		for _, note := range b.Notes {
			fmt.Fprintf(p.Stderr, "%s: %s\n", input.rows.Name(), note)
		}
		hasWritten := b.Counts.Finished > 0 && b.Wrote
		if hasWritten || b.KeptRows > 0 {
			fmt.Fprintf(p.Stderr, "%d of %d rows are finished already, and are not run again; --send-again runs all anew.\n", b.Counts.Finished, b.Total)
		}
		return f.watch(ctx, p, api, &b, out)
	})
	return b, err
}

// outputFormat returns the format of --format, or else of the output's name, or else CSV.
func (f *batchFlags) outputFormat() (string, error) {
	format, known := rows.FormatOf(cmp.Or(f.format, f.output, string(rows.CSV)))
	if known && format != rows.JSON {
		return string(format), nil
	}
	if f.format != pipeline.FineTuning {
		return "", fault.Invalid("--format", "must be csv, tsv, xlsx, jsonl or openai, unless the output's name ends in one of those")
	}
	return f.format, nil
}

// begin uploads the rows, or finds the batch that an earlier command has made of them. It
// resumes that batch with this command's settings, and retries its failed rows. The batch is
// uploaded paused, so that no row runs before the command has the id that can stop it.
func (f *batchFlags) begin(ctx context.Context, p Process, api *client.Client, input *batchInput) (b pipeline.Batch, err error) {
	ref, err := input.publish(ctx, p, api)
	if err != nil {
		return b, err
	}
	s := f.settings
	query := url.Values{
		"format":        {string(input.format)},
		"sheet":         {f.sheet},
		"column":        f.columns,
		"name":          {filepath.Base(input.rows.Name())},
		"try":           {strconv.Itoa(s.Try)},
		"concurrency":   {strconv.Itoa(s.Concurrency)},
		"max_failures":  {strconv.Itoa(s.MaxFailures)},
		"budget_usd":    {fmt.Sprint(s.BudgetUSD)},
		"budget_tokens": {fmt.Sprint(s.BudgetTokens)},
		"paused":        {"true"},
		"source":        {input.rowsSource},
		"keep_finished": {strconv.FormatBool(f.rerun.KeepFinished)},
		"send_again":    {strconv.FormatBool(f.rerun.SendAgain)},
	}
	if f.charset != "" {
		query.Set("charset", f.charset)
	}
	body, mediaType := input.uploadBody()
	defer body.Close()
	if b, err = api.Upload(ctx, ref, body, mediaType, query, input.key); err != nil {
		return b, fmt.Errorf("%s: %w", input.rows.Name(), err)
	}
	patch := batch.SettingsPatch{
		Try:          &s.Try,
		BudgetUSD:    &s.BudgetUSD,
		BudgetTokens: &s.BudgetTokens,
		Concurrency:  &s.Concurrency,
		MaxFailures:  &s.MaxFailures,
	}
	err = resume(ctx, api, b, patch)
	if fault.Is(err, fault.KindConflict) {
		return b, nil // it is cancelled, which exitError will say
	}
	return b, err
}

func resume(ctx context.Context, api *client.Client, b pipeline.Batch, patch batch.SettingsPatch) error {
	_, err := startInFull(ctx, func(ctx context.Context) (pipeline.Batch, error) { return api.ResumeBatch(ctx, b.ID, patch) })
	if fault.Is(err, fault.KindConflict) {
		// The batch stays paused. With this command's budget, its message gives the reason that holds now.
		return api.ConfigureBatch(ctx, b.ID, patch)
	}
	if err != nil || b.Counts.Failed == 0 {
		return err
	}
	return api.RetryBatch(ctx, b.ID)
}

// watch shows a batch until no run of it is in progress, and writes out what it has by then.
// It keeps b up to date. An interrupt pauses the batch.
func (f *batchFlags) watch(ctx context.Context, p Process, api *client.Client, b *pipeline.Batch, out *output) error {
	bar := newProgressBar(p)
	for busy := true; busy; busy = b.Busy {
		now, err := api.Batch(ctx, b.ID, bar.interval)
		if ctx.Err() != nil {
			bar.end()
			return pauseBatch(ctx, api, b.ID)
		}
		if err != nil {
			return err
		}
		*b = now
		bar.show(now)
	}
	bar.end()
	if err := api.Export(ctx, out, *b, f.format); err != nil {
		return err
	}
	if err := out.commit(); err != nil {
		return err
	}
	var unsaved error
	if f.outDir != nil {
		unsaved = saveBatchFiles(ctx, p, api, *b, f.outDir)
	}
	return errors.Join(f.exitError(ctx, p, api, *b), unsaved)
}

// exitError returns the command's error for the way that a batch has stopped, or nil.
func (f *batchFlags) exitError(ctx context.Context, p Process, api *client.Client, b pipeline.Batch) error {
	failed, err := api.FirstFailure(ctx, b)
	switch {
	case err != nil:
		return err
	case b.Status == batch.Cancelled:
		return errors.New("the batch has been cancelled")
	case len(failed) > 0:
		if b.Pause == batch.AfterTrial {
			fmt.Fprintln(p.Stderr, estimate(b.Progress, "rows", b.UnpricedFields))
		}
		return fmt.Errorf("%d of %d rows failed; run the same command to retry them\nrow %d: %s", b.Counts.Failed, b.Total, failed[0].Row, failed[0].Error)
	case b.Pause == batch.AfterTrial:
		fmt.Fprintln(p.Stderr, estimate(b.Progress, "rows", b.UnpricedFields), "Run it without --try to go on.")
		return nil
	case b.Status == batch.Paused:
		return fmt.Errorf("the batch is %w: %s", errWaiting, b.Message)
	case b.Status == batch.Finished:
		return nil
	case f.server != "":
		return fmt.Errorf("%d rows are %w for people; run the same command when they are done", b.Counts.InProgress, errWaiting)
	default:
		return fmt.Errorf("%d rows are %w for people, who can work on them after\n  toolroom serve --data %s", b.Counts.InProgress, errWaiting, f.dataDir)
	}
}
