package stats

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"
)

// repeated returns the pairs of so many cases that all have the same values.
func repeated(cases int, baseline, other float64) *Pairs {
	var p Pairs
	for range cases {
		p.Add(baseline, other)
	}
	return &p
}

func TestVerdicts(t *testing.T) {
	for _, test := range []struct {
		name        string
		pairs       *Pairs
		comparisons int
		want        Verdict
	}{
		{"171 lost against 58", counted(58, 171, 1239), 1, Worse},
		{"171 gained against 58", counted(171, 58, 1239), 4, Better},
		{"10 lost of 10", counted(0, 10, 10), 4, Worse},
		{"10 lost of 50", counted(0, 10, 50), 4, Worse},
		{"6 lost", counted(0, 6, 50), 1, Worse},
		{"6 lost by one of four", counted(0, 6, 50), 4, Unclear},
		{"2 lost", counted(0, 2, 50), 1, Unclear},
		{"3 lost of 3", counted(0, 3, 3), 1, Unclear},
		{"just enough of very many", counted(50311, 49689, 100_000), 1, Better},
		{"just too few of very many", counted(50310, 49690, 100_000), 1, Unclear},
		{"every share rises", repeated(10, 0.6, 0.8), 4, Better},
		{"a rise that one unseen case would undo", repeated(10, 0.6, 0.61), 1, Unclear},
		{"every unbounded score falls", repeated(10, 300, 280), 1, Worse},
		{"three unbounded scores fall", repeated(3, 300, 280), 1, Unclear},
		{"rounding alone", repeated(100, 3.3, math.Nextafter(3.3, 4)), 1, Unclear},
		{"no cases", &Pairs{}, 0, Unclear},
	} {
		if got := test.pairs.Compare(test.comparisons); got.Verdict != test.want {
			t.Errorf("%s: got %s, with %v", test.name, got.Verdict, got.Interval)
		}
	}
}

func TestIntervalsOfDifferences(t *testing.T) {
	for _, test := range []struct {
		name  string
		pairs *Pairs
		want  Interval
	}{
		{"Tango's", counted(86, 150, 1600), Interval{-0.0590, -0.0214}},
		{"no case differs", counted(0, 0, 50), Interval{-0.0713, 0.0713}},
		{"no unbounded score differs", repeated(50, 100, 100), Interval{-7.1348, 7.1348}},
		{"all lost", counted(0, 10, 10), Interval{-1, -0.4449}},
		{"too few lost for a verdict", counted(0, 3, 3), Interval{-1, 0.1230}},
		{"the sign test keeps 0 in", counted(0, 5, 5), Interval{-1, 0}},
	} {
		if got := test.pairs.Compare(1).Interval; !got.isNear(test.want) {
			t.Errorf("%s: got %v, want %v", test.name, *got, test.want)
		}
	}
}

// randomPairs returns a few cases, whose values are whole, shares or anything up to scale.
func randomPairs(r *rand.Rand, scale float64) (forth, back Pairs) {
	grain := []float64{1, 3, 20, 1e6}[r.IntN(4)]
	skew, noise := 4*r.Float64(), r.Float64()
	for range r.IntN(40) {
		baseline := math.Round(r.Float64()*grain) / grain * scale
		other := baseline
		if r.Float64() < noise {
			other = math.Round(math.Pow(r.Float64(), skew)*grain) / grain * scale
		}
		forth.Add(baseline, other)
		back.Add(other, baseline)
	}
	return forth, back
}

func TestEveryComparisonIsConsistent(t *testing.T) {
	r := seeded()
	opposite := map[Verdict]Verdict{Better: Worse, Worse: Better, Unclear: Unclear}
	for range 3000 {
		scale := []float64{1, 1, 1, 1e-3, 5, -1e-300, -1e6, 1e154, math.MaxFloat64}[r.IntN(9)]
		forth, back := randomPairs(r, scale)
		comparisons := 1 + r.IntN(5)
		c := forth.Compare(comparisons)
		text, err := json.Marshal(c)
		if err != nil {
			t.Fatalf("%+v: %v", c, err)
		}
		if c.Interval == nil {
			continue
		}
		low, high := c.Interval[0], c.Interval[1]
		for claim, holds := range map[string]bool{
			"the interval has width":            low < high,
			"it holds the difference":           c.Interval.holds(*c.Difference),
			"it is within [-1, 1] if bounded":   scale != 1 || c.Interval.reach() <= 1,
			"it agrees with the verdict":        (c.Verdict == Better) == (low > 0) && (c.Verdict == Worse) == (high < 0),
			"the reverse has the other verdict": back.Compare(comparisons).Verdict == opposite[c.Verdict],
			"there is advice if it is unclear":  (c.Verdict == Unclear) == (c.MoreCases > 0 && c.SettlesDifference > 0),
		} {
			if !holds {
				t.Fatalf("it is not so that %s: %s", claim, text)
			}
		}
	}
}
