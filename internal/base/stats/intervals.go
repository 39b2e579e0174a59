package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// leastSpread is the least that the spread of bounded values is taken to be: about what one case adds that lies
// a third away from the rest. A few cases that happen to agree do not show that all such cases would.
const leastSpread = 0.1

// normalQuantile returns how many standard errors an interval reaches to each side, if the variance is known.
func normalQuantile(alpha float64) float64 { return mathext.NormalQuantile(1 - alpha/2) }

// studentQuantile is normalQuantile for a variance that was estimated from n values.
func studentQuantile(n, alpha float64) float64 {
	// gonum's distuv has this too, but brings 2 MB of linear algebra into the binary.
	freedom := n - 1
	x := mathext.InvRegIncBeta(freedom/2, 0.5, alpha)
	return math.Sqrt(freedom * (1 - x) / x)
}

// effectiveCases returns how many cases that simply pass or fail would fix the mean as well as these bounded values do.
// widestSpread is the spread that such cases would have. The result is never less than the number of cases,
// and is exactly that if the values are whole numbers.
func (s *Sample) effectiveCases(widestSpread, alpha float64) float64 {
	n, spread := float64(s.n), max(s.spread, leastSpread)
	if s.n == 1 || spread >= widestSpread {
		return n
	}
	// The spread is itself an estimate, which costs as much here as it does in Student's interval.
	penalty := studentQuantile(n, alpha) / normalQuantile(alpha)
	return max(n, (n-1)*widestSpread/(spread*penalty*penalty))
}

// wilsonInterval returns Wilson's score interval of a rate that was seen in n cases.
func wilsonInterval(rate, n, alpha float64) Interval {
	z := normalQuantile(alpha)
	weight := z * z / n
	centre := (rate + weight/2) / (1 + weight)
	margin := math.Sqrt(weight*rate*(1-rate)+weight*weight/4) / (1 + weight)
	// Rounding must not leave a rate of 0 or 1 outside its own interval.
	return Interval{max(0, min(centre-margin, rate)), min(1, max(centre+margin, rate))}
}

// tangoInterval returns Tango's score interval of a paired difference, from the shares of n cases that were gained and lost.
// It holds each true difference from which the one that was seen is within chance.
func tangoInterval(gained, lost, n, alpha float64) Interval {
	z, seen := normalQuantile(alpha), gained-lost
	isPlausible := func(truth float64) bool {
		return n*(seen-truth)*(seen-truth) <= z*z*tangoVariance(gained, lost, truth)
	}
	return Interval{lastWhere(isPlausible, seen, -1), lastWhere(isPlausible, seen, 1)}
}

// tangoVariance returns the likeliest variance of a case's difference, given the shares seen and the true difference.
func tangoVariance(gained, lost, truth float64) float64 {
	// The likeliest true share of lost cases is the larger root of 2x² + bx + c.
	b := (2-gained+lost)*truth - gained - lost
	c := -lost * truth * (1 - truth)
	trulyLost := (math.Sqrt(max(0, b*b-8*c)) - b) / 4
	return 2*trulyLost + truth*(1-truth)
}

// lastWhere bisects for the point between inside and outside at which a condition stops holding.
func lastWhere(holds func(float64) bool, inside, outside float64) float64 {
	for math.Abs(outside-inside) > roundingError {
		middle := (inside + outside) / 2
		if holds(middle) {
			inside = middle
		} else {
			outside = middle
		}
	}
	return inside
}

// studentInterval returns Student's t-interval of the mean, or nil if there is only one value or the values overflow.
// If the values are all the same it would have no width, so it then allows for the share of cases that could have gone
// unseen, as Wilson's does, with each of those lying unseenDistance away.
func (s *Sample) studentInterval(unseenDistance, alpha float64) *Interval {
	if s.n < 2 {
		return nil
	}
	n, mean := float64(s.n), s.mean()
	deviation := math.Sqrt(s.spread / (n - 1))
	margin := studentQuantile(n, alpha) * deviation / math.Sqrt(n)
	allSame := deviation <= math.Abs(mean)*roundingError*n // the error of a sum grows with its length
	if allSame {
		margin = unseenDistance * wilsonInterval(0, n, alpha)[1]
	}
	if !isFinite(math.Abs(mean) + margin) {
		return nil
	}
	return &Interval{mean - margin, mean + margin}
}
