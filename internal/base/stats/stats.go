// Package stats owns the statistics of a check: how far a mean over cases can be trusted,
// and whether two variants differ. Each value that it is given is that of one case.
package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// alpha is the share of intervals that may miss the truth.
const alpha = 0.05

// An Interval is [low, high], at 95%.
type Interval [2]float64

// A Sample sums up one value of each of some cases. The zero value is empty.
type Sample struct {
	n          int
	sum, sumSq float64
}

// Add takes in the value of one more case, such as the share of its tries that passed.
func (s *Sample) Add(value float64) {
	s.n++
	s.sum += value
	s.sumSq += value * value
}

// Len returns the number of cases.
func (s *Sample) Len() int { return s.n }

// Mean returns the mean of the values, or nil if there are none.
func (s *Sample) Mean() *float64 {
	if s.n == 0 {
		return nil
	}
	return new(s.sum / float64(s.n))
}

// Interval returns where the mean over all such cases lies, or nil if the sample cannot say.
func (s *Sample) Interval() *Interval { return s.interval(alpha) }

func (s *Sample) interval(alpha float64) *Interval {
	if s.n < 2 {
		return nil
	}
	n, mean := float64(s.n), *s.Mean()
	variance := max(0, s.sumSq-n*mean*mean) / (n - 1)
	margin := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(1-alpha/2) * math.Sqrt(variance/n)
	return &Interval{mean - margin, mean + margin}
}

// A Verdict says how a variant compares with its baseline.
type Verdict string

// The verdicts.
const (
	Better  Verdict = "better"
	Worse   Verdict = "worse"
	Unclear Verdict = "unclear"
)

// Pairs sums up the values that two variants have on the same cases. The zero value is empty.
type Pairs struct {
	differences  Sample
	gained, lost int
}

// Add takes in one more case.
func (p *Pairs) Add(baseline, other float64) {
	p.differences.Add(other - baseline)
	if other > baseline {
		p.gained++
	} else if other < baseline {
		p.lost++
	}
}

// A Comparison is of a variant with its baseline, paired by case. Its JSON form is stored.
type Comparison struct {
	Cases      int       `json:"cases"      doc:"Those on which both have a value."`
	Difference *float64  `json:"difference" doc:"The variant's mean less the baseline's, on those cases. Null if there are none."`
	Interval   *Interval `json:"interval"   doc:"[low, high], at 95% for all of a check's variants together."`
	Gained     int       `json:"gained"     doc:"Cases on which the variant is ahead."`
	Lost       int       `json:"lost"`
	Verdict    Verdict   `json:"verdict"    enum:"better,worse,unclear"`

	// With the verdict Unclear, about MoreCases further cases would settle a true difference of SettlesDifference.
	MoreCases         int     `json:"more_cases,omitzero"         doc:"If it is unclear: about how many more cases would settle it."`
	SettlesDifference float64 `json:"settles_difference,omitzero" doc:"The size of the true difference that so many cases would settle."`
}

// Compare returns the comparison, as one of so many that are made with the same baseline.
func (p *Pairs) Compare(comparisons int) Comparison {
	c := Comparison{Cases: p.differences.n, Difference: p.differences.Mean(), Gained: p.gained, Lost: p.lost, Verdict: Unclear}
	c.Interval = p.differences.interval(alpha / float64(comparisons))
	switch {
	case c.Interval == nil:
	case c.Interval[0] > 0:
		c.Verdict = Better
	case c.Interval[1] < 0:
		c.Verdict = Worse
	}
	return c
}
