package eval

import (
	"math"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/stats"
)

func TestAComparisonInWords(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		gained, lost, cases int
		want                string
	}{
		{0, 0, 0, "b and a have no case on which both have a result."},
		{58, 171, 1239, "b is worse than a: of 1,239 cases it gains 58 and loses 171, a difference of -9.1 points (95% interval -11.5 to -6.8)."},
		{8, 0, 10, "b is better than a: of 10 cases it gains 8 and loses 0, a difference of +80.0 points (95% interval +30.0 to +94.3)."},
		{4, 2, 50, "b is not clearly better or worse than a: of 50 cases it gains 4 and loses 2, a difference of +4.0 points (95% interval -7.0 to +15.7). " +
			"About 590 more cases would settle a difference of 4.0 points."},
		{3, 3, 1000, "b is within 5 points of a: of 1,000 cases it gains 3 and loses 3, a difference of 0.0 points (95% interval -0.6 to +0.6). " +
			"About 2,000 more cases would settle a difference of 0.5 points."},
	} {
		var pairs stats.Pairs
		for i := range test.cases {
			switch {
			case i < test.gained:
				pairs.Add(0, 1)
			case i < test.gained+test.lost:
				pairs.Add(1, 0)
			default:
				pairs.Add(1, 1)
			}
		}
		if got := describeComparison("b", "a", new(pairs.Compare(1))); got != test.want {
			t.Errorf("got  %s\nwant %s", got, test.want)
		}
	}
}

func TestRoundingNeverShowsAllOrNothing(t *testing.T) {
	t.Parallel()
	for share, want := range map[float64]string{
		math.Copysign(0, -1): "0.0", 1: "100.0", -1: "-100.0", 0.625: "62.5", 0.99999: "99.999", 0.00001: "0.001", -0.0003: "-0.03",
		1e-12: "0.0", -1e-12: "0.0", 1 - 1e-12: "100.0",
	} {
		if got := Points(share); got != want {
			t.Errorf("%v is written %s, want %s", share, got, want)
		}
	}
}
