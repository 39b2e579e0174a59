package stats

import (
	"fmt"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// A size is a number of cases, with how many such suites are drawn and the most that they may cover on average.
type size struct {
	cases, draws int
	highest      float64
}

// checkCoverage takes the coverage at each of several truths.
func (s size) checkCoverage(t *testing.T, name string, coverage []float64) {
	t.Helper()
	mean, lowest := stat.Mean(coverage, nil), slices.Min(coverage)
	t.Logf("%-26s %4d cases: covers %.1f on average, and %.1f at least", name, s.cases, mean, lowest)
	slack := noise(s.draws * len(coverage))
	tooNarrow := mean < 94.8-slack || lowest < 91-noise(s.draws)
	tooWide := mean > min(s.highest+slack, 99.5)
	if tooNarrow || tooWide {
		t.Errorf("%s, %d cases: the coverage is %.1f", name, s.cases, coverage)
	}
}

func TestCoverageOfARate(t *testing.T) {
	r := seeded()
	for _, size := range []size{{10, 600, 99}, {1000, 150, 95}} {
		for _, kind := range kinds {
			for _, repeats := range kind.repeats {
				var coverage []float64
				for _, rate := range []float64{0.05, 0.2, 0.35, 0.5, 0.7, 0.8, 0.9, 0.98} {
					population, truth := kind.shares(r, rate, repeats)
					coverage = append(coverage, percent(size.draws, func() bool {
						var s Sample
						for range size.cases {
							s.Add(population[r.IntN(len(population))])
						}
						return s.Interval().holds(truth)
					}))
				}
				size.checkCoverage(t, fmt.Sprintf("%s, %d repeats", kind.name, repeats), coverage)
			}
		}
	}
}

func TestCoverageOfADifference(t *testing.T) {
	truths := []struct{ rate, difference float64 }{{0.1, 0.05}, {0.3, 0.25}, {0.5, 0.02}, {0.7, -0.1}, {0.9, -0.3}, {0.98, -0.05}}
	r := seeded()
	for _, size := range []size{{10, 300, 99}, {1000, 150, 95}} {
		for _, kind := range kinds {
			for _, repeats := range kind.repeats {
				var coverage []float64
				for _, about := range truths {
					population, truth := kind.pairs(r, about.rate, about.difference, repeats)
					coverage = append(coverage, percent(size.draws, func() bool {
						return drawPairs(r, population, size.cases).Compare(1).Interval.holds(truth)
					}))
				}
				size.checkCoverage(t, fmt.Sprintf("%s, %d repeats", kind.name, repeats), coverage)
			}
		}
	}
}

func TestCoverageOfUnboundedScores(t *testing.T) {
	r := seeded()
	for _, size := range []size{{10, 3000, 95}, {1000, 1000, 95}} {
		ofMean := percent(size.draws, func() bool {
			var s Sample
			for range size.cases {
				s.Add(400 + 50*r.NormFloat64())
			}
			return s.Interval().holds(400)
		})
		size.checkCoverage(t, "the mean of normal scores", []float64{ofMean})
		ofDifference := percent(size.draws, func() bool {
			var p Pairs
			for range size.cases {
				baseline := 400 + 50*r.NormFloat64()
				p.Add(baseline, baseline+5+20*r.NormFloat64())
			}
			return p.Compare(1).Interval.holds(5)
		})
		size.checkCoverage(t, "their difference", []float64{ofDifference})
	}
}
