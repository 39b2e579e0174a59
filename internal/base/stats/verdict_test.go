package stats

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// mcNemar returns the verdict of McNemar's exact test, by adding up the binomial distribution.
func mcNemar(gained, lost, comparisons int) Verdict {
	tail := 0.0
	for k := range min(gained, lost) + 1 {
		tail += distuv.Binomial{N: float64(gained + lost), P: 0.5}.Prob(float64(k))
	}
	switch {
	case 2*tail > 0.05/float64(comparisons):
		return Unclear
	case gained > lost:
		return Better
	}
	return Worse
}

// Equal variants gain and lose like a fair coin. So if false verdicts are rare enough for each number of cases
// that differ, they are for any suite.
func TestFalseVerdictsWithoutRepeatsByEnumeration(t *testing.T) {
	for _, comparisons := range []int{1, 4} {
		highest := 0.0
		for differing := 1; differing <= 100; differing++ {
			for _, cases := range []int{differing, differing + 30} {
				wrong := 0.0
				for gained := range differing + 1 {
					lost := differing - gained
					got := counted(gained, lost, cases).Compare(comparisons).Verdict
					if want := mcNemar(gained, lost, comparisons); got != want {
						t.Fatalf("%d gained and %d lost of %d, in %d comparisons: got %s, want %s", gained, lost, cases, comparisons, got, want)
					}
					if got != Unclear {
						wrong += distuv.Binomial{N: float64(differing), P: 0.5}.Prob(float64(gained))
					}
				}
				highest = max(highest, 100*wrong*float64(comparisons))
			}
		}
		t.Logf("%d variants: at most %.2f false verdicts in 100", comparisons+1, highest)
		if highest > 5 {
			t.Error("that is too many")
		}
	}
}

// equalVariants returns a population of cases with five variants. Each case is there in every rotation and reflection,
// so that no variant has any advantage over another.
func (k kind) equalVariants(r *rand.Rand, repeats int) (population [][5]float64) {
	for i := range populationSize / 2 {
		var values [5]float64
		chance := k.chance(r, 0.7)
		for v := range values {
			if i%2 == 0 {
				chance = k.chance(r, 0.7)
			}
			values[v] = share(r, chance, repeats)
		}
		for first := range values {
			var rotated, reflected [5]float64
			for v := range values {
				rotated[v], reflected[4-v] = values[(first+v)%5], values[(first+v)%5]
			}
			population = append(population, rotated, reflected)
		}
	}
	return population
}

// hasVerdict draws a suite, and reports whether any of so many variants is called better or worse than the baseline.
func hasVerdict(r *rand.Rand, population [][5]float64, cases, comparisons int) bool {
	pairs := make([]Pairs, comparisons)
	for range cases {
		values := &population[r.IntN(len(population))]
		for v := range pairs {
			pairs[v].Add(values[0], values[v+1])
		}
	}
	for _, p := range pairs {
		if p.Compare(comparisons).Verdict != Unclear {
			return true
		}
	}
	return false
}

func TestFalseVerdictsOfEqualVariants(t *testing.T) {
	r := seeded()
	populations := map[int][][][5]float64{} // by repeats, and then by kind
	allRepeats := []int{1, 3, 5, 20}
	for _, repeats := range allRepeats {
		for _, kind := range kinds {
			populations[repeats] = append(populations[repeats], kind.equalVariants(r, repeats))
		}
	}
	const draws = 150
	for _, cases := range []int{10, 50, 1000} {
		for _, comparisons := range []int{1, 4} {
			var wrong []float64
			for _, repeats := range allRepeats {
				mean := 0.0
				for _, population := range populations[repeats] {
					mean += percent(draws, func() bool { return hasVerdict(r, population, cases, comparisons) }) / float64(len(kinds))
				}
				wrong = append(wrong, mean)
			}
			t.Logf("%4d cases, %d variants: %.1f false verdicts in 100, with %d repeats", cases, comparisons+1, wrong, allRepeats)
			if stat.Mean(wrong, nil) > 5 || slices.Max(wrong) > 5+noise(draws*len(kinds)) {
				t.Error("that is too many")
			}
		}
	}
}
