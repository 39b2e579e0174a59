package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/cli/client"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
	"github.com/toolroom-dev/toolroom/internal/project/eval"
)

// These bound the reports that are for people, however large the check. JSON and JUnit have every case.
const (
	maxListedCases = 100 // in a plain report, which has a line for each
	maxExcerpt     = 10  // cases of one kind and one variant
	maxShownTries  = 3   // of one case, that have diverged in different ways
)

// A report is a check that has ended or is paused, for people and for CI servers.
type report struct {
	check    eval.Check
	keptRuns bool // the runs outlive the command, so their ids are of use

	variants []variantReport // the first is the baseline
}

// A variantReport is what one variant has come to, with its cases.
type variantReport struct {
	eval.VariantResult
	results []eval.Result // all of them, or at least the first maxListedCases

	lost, gained, failed excerpt
	tolerated            excerpt // have passed with a failed try, as the suite's pass_rate allows
	withErrors           excerpt // have a try with an error, whatever their verdict
}

// An excerpt is the first few cases of some kind.
type excerpt struct {
	first []eval.Result
	total int
}

func (e *excerpt) addIf(isOfKind bool, result eval.Result) {
	if !isOfKind {
		return
	}
	e.total++
	if e.total <= maxExcerpt {
		e.first = append(e.first, result)
	}
}

// fetch reads the check's results. Unless it keepsAll, its memory does not grow with their number.
func (r *report) fetch(ctx context.Context, api *client.Client, keepsAll bool) error {
	if len(r.check.Variants) == 0 {
		return fmt.Errorf("%s is of an older release than this command, which cannot read its checks", api.BaseURL)
	}
	for _, summary := range r.check.Variants {
		v := variantReport{VariantResult: summary}
		err := api.EachResult(ctx, r.check.ID, v.Name, func(result eval.Result) {
			if keepsAll || len(v.results) < maxListedCases {
				v.results = append(v.results, result)
			}
			v.lost.addIf(result.Change == eval.Lost, result)
			v.gained.addIf(result.Change == eval.Gained, result)
			v.failed.addIf(result.Status == eval.TryFailed, result)
			v.tolerated.addIf(result.Passed && result.PassedTries+result.ErrorTries < len(result.Tries), result)
			v.withErrors.addIf(result.ErrorTries > 0, result)
		})
		if err != nil {
			return err
		}
		r.variants = append(r.variants, v)
	}
	return nil
}

// totals returns the lines that end a report: the cases that each variant has passed, and those that are left.
func (r report) totals() (lines []string) {
	for _, v := range r.variants {
		model := v.Model
		if provider.Note(model) != "" {
			model += ", which is not an LLM"
		}
		ended := endedCases(v.VariantResult)
		count := fmt.Sprintf("%d of %d cases passed", v.PassedCases, ended)
		if r.passesAnyCase() {
			count = fmt.Sprintf("a rate of %s on %d of %d cases", known(v.Rate, percent), v.RatedCases, max(ended, v.RatedCases))
		}
		line := fmt.Sprintf("%s: %s, with %s tools, on %s", r.nameOf(v), count, r.check.Tools, model)
		lines = append(lines, oneLine(line))
	}
	behind := slices.MinFunc(r.check.Variants, func(a, b eval.VariantResult) int { return endedCases(a) - endedCases(b) })
	if note := r.unjudged(behind); note != "" {
		lines = append(lines, note)
	}
	return lines
}

// passesAnyCase reports whether a case passes even if all its tries fail, so that only rates say anything.
func (r report) passesAnyCase() bool { return r.check.PassRate == 0 }

// nameOf names a variant with its suite, which is enough for a sole one.
func (r report) nameOf(v variantReport) string {
	if len(r.variants) == 1 {
		return r.check.Suite
	}
	return r.check.Suite + " / " + v.Name
}

// unjudged says how many cases a variant has not ended, as its check is paused or cancelled. It is empty if there are none.
func (r report) unjudged(v eval.VariantResult) string {
	n := r.check.Cases - endedCases(v)
	if n == 0 {
		return ""
	}
	state := string(r.check.Status)
	if r.check.IsPaused() {
		state = "paused"
	}
	return fmt.Sprintf("%d of %d cases were not judged, as the check is %s", n, r.check.Cases, state)
}

// endedCases counts the cases whose tries by a variant have all ended. Counts are given out of
// these, as "46 of 1239" would read as a rate after a trial of 50.
func endedCases(v eval.VariantResult) int { return v.PassedCases + v.FailedCases + v.ErrorCases }

// oneLine makes a text printable, and shows its line breaks as \n.
func oneLine(text string) string { return strings.ReplaceAll(printable(text), "\n", `\n`) }

// detail returns lines that say where those of a case's tries diverged that have a status. It leaves
// out a try that diverged just as an earlier one did, and any after the limit.
func (r report) detail(tries []eval.Try, status eval.TryStatus, limit int) (lines []string) {
	seen := map[string]bool{}
	for _, try := range tries {
		own := describeDivergences(try.Divergences)
		key := strings.Join(own, "\n")
		if try.Status != status || seen[key] {
			continue
		}
		seen[key] = true
		if len(seen) > limit {
			continue
		}
		lines = append(lines, own...)
		if r.keptRuns && try.RunID != "" {
			lines = append(lines, "in "+try.RunID)
		}
	}
	if len(seen) > limit {
		lines = append(lines, "and other tries diverged in other ways")
	}
	return lines
}

func describeDivergences(found []eval.Divergence) (lines []string) {
	for _, d := range found {
		lines = append(lines, headline(d))
		if d.Expected != "" {
			lines = append(lines, "  expected "+oneLine(d.Expected))
		}
		if d.Got != "" {
			lines = append(lines, "  got      "+oneLine(d.Got))
		}
	}
	return lines
}

// headline describes a divergence in one line.
func headline(d eval.Divergence) string {
	text := oneLine(d.Message)
	if d.Round > 0 {
		text = fmt.Sprintf("round %d: %s", d.Round, text)
	}
	if d.Field != "" {
		text += " (" + oneLine(d.Field) + ")"
	}
	return text
}
