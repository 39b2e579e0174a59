package stats

import (
	"math"
	"sort"
)

const (
	// smallestOfInterest is the smallest difference that is taken to matter, as a share of the scale of the values.
	smallestOfInterest = 0.05

	// power is how often the number of cases that is advised should be enough.
	power = 0.8

	// mostCases bounds the advice.
	mostCases = 1_000_000_000
)

// isNegligible reports whether the interval rules out every difference of interest.
// Only bounded values have a scale on which that can be said.
func (p *Pairs) isNegligible(interval *Interval) bool {
	return interval != nil && p.extent.isBounded() && interval.reach() < smallestOfInterest
}

// moreCases returns about how many more cases would settle an unclear comparison, and the difference that they would settle.
// That is the one seen, unless it is nearer to 0 than to a difference of interest. No number of cases shows
// that a difference is 0, so the aim is then to show the difference of interest or to rule it out.
func (p *Pairs) moreCases(interval *Interval, alpha float64) (more int, difference float64) {
	if !isFinite(p.squares) {
		return 0, 0
	}
	seen := math.Abs(p.differences.sum) / float64(max(1, p.differences.n))
	difference = p.differenceOfInterest(interval)
	isTiny := seen < difference/2
	if !isTiny {
		difference = seen
	}
	plan := p.planFor(difference, alpha)
	more = sort.Search(mostCases, func(more int) bool {
		n := float64(p.differences.n + more)
		if isTiny {
			// To rule the difference out, the interval must fall short of it on both sides.
			return plan.chanceToMiss(n, difference-seen)+plan.chanceToMiss(n, difference+seen) <= 1-power
		}
		return plan.chanceToMiss(n, difference) <= 1-power
	})
	return roundUp(max(1, more)), difference
}

// differenceOfInterest returns the smallest difference that matters or, if the interval rules that out already,
// the largest round one that it does not.
func (p *Pairs) differenceOfInterest(interval *Interval) float64 {
	difference := smallestOfInterest * p.extent.size()
	if interval != nil {
		difference = min(difference, interval.reach())
	}
	return roundDown(difference)
}

// A plan is what further cases are expected to be like, and how they will be judged.
type plan struct {
	meanSquare, variance float64 // of a case's difference
	step                 float64 // see Pairs.step
	leastSpread          float64
	quantile             float64 // how many standard errors a verdict needs
}

// planFor supposes that further cases vary as those at hand do, around the given true difference.
func (p *Pairs) planFor(difference, alpha float64) plan {
	meanSquare := 0.25 // With no cases to go by, suppose that one in four differs.
	if p.differences.n > 0 {
		meanSquare = p.squares / float64(p.differences.n)
	}
	// However few cases have differed so far, a true difference needs enough of them to.
	meanSquare = max(meanSquare, difference*p.step())
	result := plan{
		meanSquare: meanSquare,
		variance:   max(0, meanSquare-difference*difference),
		step:       p.step(),
		quantile:   normalQuantile(alpha),
	}
	if p.extent.isBounded() {
		result.leastSpread = leastSpread
	}
	return result
}

// chanceToMiss returns how often the interval of n cases would fail to leave out a value that lies gap from the truth.
func (p plan) chanceToMiss(n, gap float64) float64 {
	// The sum of the differences must reach this. The sign test asks for about a step more than the normal curve does.
	needed := p.quantile*math.Sqrt(max(n*p.meanSquare, p.leastSpread)) + p.step
	// With no variance this divides by 0, and rightly gives a chance of 0 or 1.
	return math.Erfc((n*gap-needed)/math.Sqrt(2*n*p.variance)) / 2
}

// roundUp rounds a count up to two significant digits.
func roundUp(count int) int {
	unit := 1
	for count > 100*unit {
		unit *= 10
	}
	return (count + unit - 1) / unit * unit
}

// roundDown rounds a positive number down to 1, 2 or 5 times a power of ten.
func roundDown(x float64) float64 {
	exponent := int(math.Floor(math.Log10(x)))
	for _, digit := range []float64{5, 2} {
		if round := digit * math.Pow10(exponent); round <= x {
			return round
		}
	}
	return math.Pow10(exponent)
}
