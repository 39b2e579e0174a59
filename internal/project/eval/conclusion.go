package eval

import (
	"fmt"
	"math"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"gonum.org/v1/gonum/floats/scalar"

	"github.com/toolroom-dev/toolroom/internal/base/stats"
)

// conclusion says in sentences what a check has found, so that every screen and report says the same.
func (c *Check) conclusion() []string {
	var sentences []string
	baseline := c.Variants[0]
	for _, v := range c.Variants[1:] {
		sentences = append(sentences, describeComparison(v.Name, baseline.Name, v.AgainstBaseline))
	}
	if len(c.Variants) == 1 {
		sentences = append(sentences, describeRate(baseline))
	}
	if ended := c.Counts.Finished + c.Counts.Failed; ended < c.Total {
		sentences = append(sentences, fmt.Sprintf("Only %s of %s have ended.", humanize.Comma(int64(ended)), counted(c.Total, "try")))
	}
	if c.Counts.Failed > 0 {
		sentences = append(sentences, fmt.Sprintf("%s had an error, which counts in no rate.", counted(c.Counts.Failed, "try")))
	}
	return sentences
}

func describeRate(v VariantResult) string {
	if v.Rate == nil || v.Interval == nil {
		return "No case has a result."
	}
	return fmt.Sprintf("The pass rate is %s%% on %s (95%% interval %s%% to %s%%).",
		Points(*v.Rate), counted(v.RatedCases, "case"), Points(v.Interval[0]), Points(v.Interval[1]))
}

func describeComparison(name, baseline string, c *stats.Comparison) string {
	if c == nil || c.Difference == nil || c.Interval == nil {
		return fmt.Sprintf("%s and %s have no case on which both have a result.", name, baseline)
	}
	evidence := fmt.Sprintf("of %s it gains %s and loses %s, a difference of %s points (95%% interval %s to %s)",
		counted(c.Cases, "case"), humanize.Comma(int64(c.Gained)), humanize.Comma(int64(c.Lost)),
		SignedPoints(*c.Difference), SignedPoints(c.Interval[0]), SignedPoints(c.Interval[1]))
	if c.Verdict != stats.Unclear {
		return fmt.Sprintf("%s is %s than %s: %s.", name, c.Verdict, baseline, evidence)
	}
	if c.DependsOnErrors {
		return fmt.Sprintf("%s cannot be told from %s until the errors are retried: %s.", name, baseline, evidence)
	}
	standing := "is not clearly better or worse than"
	if c.Negligible {
		standing = "is within 5 points of"
	}
	sentence := fmt.Sprintf("%s %s %s: %s.", name, standing, baseline, evidence)
	if c.MoreCases == 0 {
		return sentence
	}
	return fmt.Sprintf("%s About %s would settle a difference of %s points.", sentence, counted(c.MoreCases, "more case"), Points(c.SettlesDifference))
}

func counted(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}

// Points writes a share in hundredths, with one decimal. It takes more where that would show
// a share as all or nothing though it is not, as for one failure in 100,000.
func Points(share float64) string {
	const maxDecimals = 4
	exact := scalar.Round(100*share, maxDecimals)
	for decimals := 1; ; decimals++ {
		shown := scalar.Round(exact, decimals)
		if isAllOrNothing := shown == 0 || math.Abs(shown) == 100; shown == exact || !isAllOrNothing {
			return strconv.FormatFloat(shown, 'f', decimals, 64)
		}
	}
}

// SignedPoints is Points for a difference, which has a sign unless it is 0.
func SignedPoints(difference float64) string {
	if difference > 0 {
		return "+" + Points(difference)
	}
	return Points(difference)
}
