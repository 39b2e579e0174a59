package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// A Verdict says how a variant compares with its baseline.
type Verdict string

// The verdicts.
const (
	Better  Verdict = "better"
	Worse   Verdict = "worse"
	Unclear Verdict = "unclear"
)

// Pairs sums up the values that two variants have on the same cases, in constant space. The zero value is empty.
type Pairs struct {
	differences   Sample
	gained, lost  int
	gains, losses float64 // the sums of the sizes of the differences, in each direction
	squares       float64 // the sum of the squared differences
	extent        extent  // of the values of both variants
}

// Add takes in one more case. Values that differ only by rounding count as equal.
func (p *Pairs) Add(baseline, other float64) {
	difference := other - baseline
	switch {
	case math.Abs(difference) <= math.Abs(baseline)*roundingError:
		difference = 0
	case difference > 0:
		p.gained++
		p.gains += difference
	default:
		p.lost++
		p.losses -= difference
	}
	p.differences.Add(difference)
	p.squares += difference * difference
	p.extent.add(baseline)
	p.extent.add(other)
}

// A Comparison is of a variant with its baseline, paired by case. Its JSON form is stored.
type Comparison struct {
	Cases      int       `json:"cases"      doc:"Those on which both have a value."`
	Difference *float64  `json:"difference" doc:"The variant's mean less the baseline's, on those cases. Null if there are none."`
	Interval   *Interval `json:"interval"   doc:"[low, high], at 95% for all of a check's variants together."`
	Gained     int       `json:"gained"     doc:"Cases on which the variant is ahead."`
	Lost       int       `json:"lost"`
	Verdict    Verdict   `json:"verdict"    enum:"better,worse,unclear"`

	// With the verdict Unclear, about MoreCases further cases would show a true difference of SettlesDifference,
	// or rule it out. If Negligible is set, the cases at hand have ruled out 5 points, and these two are about less.
	MoreCases         int     `json:"more_cases,omitzero"         doc:"If it is unclear: about how many more cases would settle it."`
	SettlesDifference float64 `json:"settles_difference,omitzero" doc:"The size of the true difference that so many cases would show or rule out."`
	Negligible        bool    `json:"negligible,omitzero"         doc:"It is unclear which is ahead, but the interval rules out a difference of 5 points either way."`

	// DependsOnErrors is for the caller to set, who knows what is missing from the pairs.
	DependsOnErrors bool `json:"depends_on_errors,omitzero" doc:"It is unclear only because tries that have had an error could overturn the verdict. Retry them."`
}

// Compare returns the comparison, as one of so many that are made with the same baseline.
// The verdict is Better exactly if the interval lies above 0, and Worse exactly if it lies below.
func (p *Pairs) Compare(comparisons int) Comparison {
	alpha := alpha / float64(max(1, comparisons)) // Bonferroni's correction
	c := Comparison{
		Cases:      p.differences.n,
		Difference: p.differences.Mean(),
		Interval:   p.interval(alpha),
		Gained:     p.gained,
		Lost:       p.lost,
	}
	c.Verdict = verdictOf(c.Interval)
	if c.Verdict == Unclear {
		c.Negligible = p.isNegligible(c.Interval)
		c.MoreCases, c.SettlesDifference = p.moreCases(c.Interval, alpha)
	}
	return c
}

func verdictOf(interval *Interval) Verdict {
	switch {
	case interval == nil:
		return Unclear
	case interval[0] > 0:
		return Better
	case interval[1] < 0:
		return Worse
	}
	return Unclear
}

// interval returns where the true difference lies. The formulas are approximate, and with few cases that differ they
// leave out 0 too often. Since that would be a false verdict, 0 stays in unless the sign test rejects it too.
func (p *Pairs) interval(alpha float64) *Interval {
	interval := p.approximateInterval(alpha)
	if verdictOf(interval) != Unclear && p.signTest() > alpha {
		interval = &Interval{min(interval[0], 0), max(interval[1], 0)}
	}
	return interval
}

func (p *Pairs) approximateInterval(alpha float64) *Interval {
	d := &p.differences
	if d.n == 0 || !isFinite(p.squares) {
		return nil
	}
	if !p.extent.isBounded() {
		return d.studentInterval(p.step(), alpha)
	}
	n, mean := float64(d.n), d.mean()
	widestSpread := p.gains + p.losses - d.sum*mean
	interval := tangoInterval(p.gains/n, p.losses/n, d.effectiveCases(widestSpread, alpha), alpha)
	// Rounding must not leave the difference outside its own interval.
	return &Interval{min(interval[0], mean), max(interval[1], mean)}
}

// step returns the typical size of a difference that is not 0, in which large ones weigh more.
// If no case differs, it is the scale of the values.
func (p *Pairs) step() float64 {
	if p.squares == 0 {
		return p.extent.size()
	}
	return p.squares / (p.gains + p.losses)
}

// signTest returns the chance of so uneven a result, if each difference were as likely to have gone the other way.
// It counts gains and losses in steps, which gives their sum the right variance. Where cases simply pass or fail,
// a step is a case, and this is McNemar's exact test.
func (p *Pairs) signTest() float64 {
	ahead, behind := max(p.gains, p.losses)/p.step(), min(p.gains, p.losses)/p.step()
	// This is the tail of the binomial distribution, in the form that takes fractions.
	return 2 * mathext.RegIncBeta(ahead, behind+1, 0.5)
}
