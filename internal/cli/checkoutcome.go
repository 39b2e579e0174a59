package cli

import (
	"errors"
	"fmt"

	"github.com/dustin/go-humanize/english"

	"github.com/toolroom-dev/toolroom/internal/project/eval"
)

// outcomeOf returns the error that gives a check its exit code, or nil if it has passed.
// A paused check never has, as some of its cases have not been judged.
func outcomeOf(check eval.Check) error {
	switch {
	case check.IsPaused():
		if err := failureOf(check, " before the check paused: "+check.Message); err != nil {
			return err
		}
		return fmt.Errorf("the check is %w: %s", errWaiting, check.Message)
	case check.Status == eval.Cancelled:
		return errors.New("the check has been cancelled")
	case check.Status == eval.Passed:
		return nil
	}
	if err := failureOf(check, ""); err != nil {
		return err
	}
	return fmt.Errorf("the check has not passed: it is %s", check.Status) // as from a later release's server
}

// failureOf returns why a check fails on its results so far, or nil. suffix ends the sentence.
func failureOf(check eval.Check, suffix string) error {
	baseline := check.Variants[0]
	switch check.Failure() {
	case eval.ByCases:
		if len(check.Variants) > 1 {
			suffix = " with " + baseline.Name + suffix
		}
		return fmt.Errorf("%d of %d cases failed%s", check.FailedCases, endedCases(baseline), suffix)
	case eval.ByWorse:
		var worse []string
		for _, v := range check.Variants {
			if v.IsWorse() {
				worse = append(worse, v.Name)
			}
		}
		return fmt.Errorf("%s did worse than %s%s", english.WordSeries(worse, "and"), baseline.Name, suffix)
	case eval.ByErrors:
		var counts []string
		for _, v := range check.Variants {
			count := fmt.Sprintf("%d of %d cases", v.ErrorCases, endedCases(v))
			if len(check.Variants) > 1 {
				count += " of " + v.Name
			}
			if v.ErrorCases > 0 {
				counts = append(counts, count)
			}
			if v.DependsOnErrors() {
				counts = append(counts, "the comparison of "+v.Name)
			}
		}
		return fmt.Errorf("errors left %s with %w%s", english.WordSeries(counts, "and"), errNoVerdict, suffix)
	default:
		return nil
	}
}
