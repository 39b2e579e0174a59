package stats

import (
	"math"
	"slices"
	"testing"
)

func sampleOf(values ...float64) *Sample {
	var s Sample
	for _, value := range values {
		s.Add(value)
	}
	return &s
}

func times(count int, value float64) []float64 { return slices.Repeat([]float64{value}, count) }

func (i Interval) isNear(want Interval) bool {
	return math.Abs(i[0]-want[0]) < 1e-4 && math.Abs(i[1]-want[1]) < 1e-4
}

func TestWithoutRepeatsTheIntervalIsWilsons(t *testing.T) {
	for _, test := range []struct {
		passed, cases int
		want          Interval
	}{
		{81, 263, Interval{0.2553, 0.3662}},
		{15, 148, Interval{0.0624, 0.1605}},
		{1, 29, Interval{0.0061, 0.1718}},
		{0, 20, Interval{0, 0.1611}},
		{10, 10, Interval{0.7225, 1}},
		{5, 10, Interval{0.2366, 0.7634}},
		{1, 1, Interval{0.2065, 1}},
	} {
		s := sampleOf(append(times(test.passed, 1), times(test.cases-test.passed, 0)...)...)
		if got := s.Interval(); !got.isNear(test.want) || !got.holds(*s.Mean()) {
			t.Errorf("%d of %d: got %v, want %v", test.passed, test.cases, *got, test.want)
		}
	}
}

func TestIntervalsOfOtherValues(t *testing.T) {
	for _, test := range []struct {
		name   string
		values []float64
		want   Interval
	}{
		{"one share", []float64{0.5}, Interval{0.0546, 0.9454}},
		{"shares that are all the same", times(10, 0.5), Interval{0.4254, 0.5746}},
		{"one failed try of 200", append(times(9, 1), 0.95), Interval{0.7153, 0.9999}},
		{"unbounded", []float64{1, 2, 3, 4, 5}, Interval{1.0368, 4.9632}},
		{"negative", []float64{-0.5, 0, 0.5}, Interval{-1.2421, 1.2421}},
		{"large and close together", []float64{1e9 + 1, 1e9 + 2, 1e9 + 3, 1e9 + 4, 1e9 + 5}, Interval{1e9 + 1.0368, 1e9 + 4.9632}},
		{"unbounded and all the same", times(10, 4.1), Interval{2.9621, 5.2379}},
	} {
		if got := sampleOf(test.values...).Interval(); !got.isNear(test.want) {
			t.Errorf("%s: got %v, want %v", test.name, *got, test.want)
		}
	}
}

func TestASampleThatCannotSay(t *testing.T) {
	for _, values := range [][]float64{nil, {7}, {1e200, -1e200}, times(2, math.MaxFloat64)} {
		if got := sampleOf(values...).Interval(); got != nil {
			t.Errorf("%v: got %v", values, *got)
		}
	}
	if sampleOf().Mean() != nil || sampleOf(times(2, math.MaxFloat64)...).Mean() != nil {
		t.Error("got a mean of nothing, or an infinite one")
	}
}
