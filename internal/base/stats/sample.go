package stats

import "math"

// A Sample sums up one value of each of some cases, in constant space. The zero value is empty.
type Sample struct {
	n      int
	sum    float64
	spread float64 // the sum of squared distances from the mean
	extent extent
}

// Add takes in the value of one more case, such as the share of its tries that passed.
func (s *Sample) Add(value float64) {
	if s.n > 0 {
		// Welford's update keeps the spread of values that are large and close together.
		n, distance := float64(s.n), value-s.mean()
		s.spread += distance * distance * n / (n + 1)
	}
	s.n++
	s.sum += value
	s.extent.add(value)
}

// Len returns the number of cases.
func (s *Sample) Len() int { return s.n }

// Mean returns the mean of the values, or nil if there are none or their sum overflows.
func (s *Sample) Mean() *float64 {
	if s.n == 0 || !isFinite(s.sum) {
		return nil
	}
	return new(s.mean())
}

func (s *Sample) mean() float64 { return s.sum / float64(s.n) }

// Interval returns where the mean over all such cases lies. If every value is within [0, 1] then so is the interval,
// and one case is enough. Other values need two cases. It returns nil if the sample cannot say.
func (s *Sample) Interval() *Interval {
	if s.n == 0 {
		return nil
	}
	if !s.extent.isBounded() {
		return s.studentInterval(s.extent.size(), alpha)
	}
	widestSpread := s.sum * (1 - s.mean())
	return new(wilsonInterval(s.mean(), s.effectiveCases(widestSpread, alpha), alpha))
}

// An extent is the smallest range that holds 0 and some values.
type extent struct{ low, high float64 }

func (e *extent) add(value float64) {
	e.low, e.high = min(e.low, value), max(e.high, value)
}

// isBounded reports whether the values are all within [0, 1], as rates and a judge's scores are.
func (e extent) isBounded() bool { return e.low >= 0 && e.high <= 1 }

// size returns the scale of the values: 1 if they are bounded, and otherwise that of the largest.
func (e extent) size() float64 {
	if e.isBounded() {
		return 1
	}
	return max(math.Abs(e.low), e.high)
}
