// Package stats owns the statistics of a check: how far a mean over cases can be trusted, whether two variants differ,
// and how far two raters agree. Each value given to a Sample or to Pairs is that of one case, however often the case
// was tried. docs/reference/statistics.md states the method.
//
//	sample.go     a mean over cases, with its interval
//	pairs.go      a variant against its baseline, with a verdict
//	intervals.go  the formulas of the intervals
//	more.go       how many more cases would settle an unclear verdict
//	agreement.go  Cohen's kappa
package stats

import "math"

// alpha is the share of intervals that may miss the truth.
const alpha = 0.05

// roundingError is how far apart, relative to their size, two sums of the same numbers may come out.
const roundingError = 1e-12

// An Interval is [low, high], at 95%.
type Interval [2]float64

// reach returns the size of the largest difference that the interval does not rule out.
func (i Interval) reach() float64 { return max(-i[0], i[1]) }

// isFinite reports whether JSON can hold x. Sums and squares of finite scores can overflow.
func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
