package stats

import "testing"

func TestAdvice(t *testing.T) {
	for _, test := range []struct {
		name       string
		pairs      *Pairs
		more       int
		settles    float64
		negligible bool
	}{
		{"a difference was seen", counted(8, 3, 50), 140, 0.1, false},
		{"all of too few are lost", counted(0, 3, 3), 3, 1, false},
		{"no case differs", counted(0, 0, 50), 200, 0.05, false},
		{"as many gained as lost", counted(5, 5, 50), 830, 0.05, false},
		{"5 points are ruled out", counted(52, 48, 1000), 2300, 0.02, true},
		{"no unbounded score differs", repeated(10, 100, 100), 240, 5, false},
		{"no cases", &Pairs{}, 1100, 0.05, false},
		{"a clear verdict", counted(30, 0, 2000), 0, 0, false},
	} {
		got := test.pairs.Compare(1)
		if got.MoreCases != test.more || got.SettlesDifference != test.settles || got.Negligible != test.negligible {
			t.Errorf("%s: got %+v", test.name, got)
		}
	}
}

// A group is so many cases with the same values.
type group struct {
	cases           int
	baseline, other float64
}

func casesOf(groups []group) (cases []pair, p Pairs) {
	for _, g := range groups {
		for range g.cases {
			cases = append(cases, pair{g.baseline, g.other})
			p.Add(g.baseline, g.other)
		}
	}
	return cases, p
}

// If the cases that are added are like those at hand, a check of them all should settle it 80 times in 100, or somewhat more.
func TestMoreCasesSettleIt(t *testing.T) {
	r := seeded()
	for _, pilot := range []struct {
		name        string
		comparisons int
		groups      []group
	}{
		{"8 gained, 3 lost of 50", 1, []group{{8, 0, 1}, {3, 1, 0}, {39, 1, 1}}},
		{"the same, of five variants", 4, []group{{8, 0, 1}, {3, 1, 0}, {39, 1, 1}}},
		{"2 lost of 10", 1, []group{{2, 1, 0}, {8, 1, 1}}},
		{"20 gained, 26 lost of 200", 1, []group{{20, 0, 1}, {26, 1, 0}, {154, 1, 1}}},
		{"shares of 5 repeats", 1, []group{{4, 0.6, 0.8}, {2, 0.4, 1}, {3, 1, 0.8}, {11, 1, 1}}},
		{"unbounded scores", 1, []group{{4, 300, 340}, {3, 250, 260}, {3, 400, 370}}},
		{"5 gained, 5 lost of 50", 1, []group{{5, 0, 1}, {5, 1, 0}, {40, 1, 1}}},
		{"11 gained, 10 lost of 100", 1, []group{{11, 0, 1}, {10, 1, 0}, {79, 1, 1}}},
		{"22 gained, 20 lost of 400", 1, []group{{22, 0, 1}, {20, 1, 0}, {358, 1, 1}}},
	} {
		cases, p := casesOf(pilot.groups)
		advice := p.Compare(pilot.comparisons)
		settled := percent(400, func() bool {
			c := drawPairs(r, cases, advice.Cases+advice.MoreCases).Compare(pilot.comparisons)
			return c.Verdict != Unclear || c.Interval.reach() < advice.SettlesDifference
		})
		t.Logf("%-26s: %4d more cases settle %.3g, %.1f times in 100", pilot.name, advice.MoreCases, advice.SettlesDifference, settled)
		if advice.Verdict != Unclear || settled < 80-noise(400) || settled > 98 {
			t.Errorf("%s: got %+v", pilot.name, advice)
		}
	}
}

func TestMoreCasesShowTheDifferenceOfInterest(t *testing.T) {
	r := seeded()
	for _, differing := range []int{0, 10, 20} {
		advice := counted(differing/2, differing/2, 50).Compare(1)
		// In truth, as many of 200 cases differ, or the fewest that can, and 10 more are gained than lost.
		population := make([]pair, 200)
		for i := range max(10, 4*differing) {
			population[i] = pair{0, 1}
			if i >= 10 && i%2 == 0 {
				population[i] = pair{1, 0}
			}
		}
		shown := percent(400, func() bool { return drawPairs(r, population, 50+advice.MoreCases).Compare(1).Verdict == Better })
		t.Logf("%2d of 50 differ evenly: %4d more cases show a true 5 points %.1f times in 100", differing, advice.MoreCases, shown)
		if shown < 80-noise(400) {
			t.Error("the advice is too low")
		}
	}
}

func TestRounding(t *testing.T) {
	for count, want := range map[int]int{1: 1, 99: 99, 100: 100, 101: 110, 1000: 1000, 1001: 1100, 99_001: 100_000} {
		if got := roundUp(count); got != want {
			t.Errorf("%d rounds up to %d, want %d", count, got, want)
		}
	}
	for x, want := range map[float64]float64{0.05: 0.05, 0.049: 0.02, 0.019: 0.01, 0.0099: 0.005, 730: 500} {
		if got := roundDown(x); got != want {
			t.Errorf("%v rounds down to %v, want %v", x, got, want)
		}
	}
}
