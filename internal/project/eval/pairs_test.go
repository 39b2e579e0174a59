package eval

import (
	"math/rand/v2"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/stats"
)

// Two variants each pass half their tries. Errors strike only tries that would have passed.
func TestErrorsGiveEqualVariantsNoVerdict(t *testing.T) {
	t.Parallel()
	const checks, cases = 300, 60
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(repeat int, errorRate float64) (tries endedTries) {
		for range repeat {
			switch {
			case random.Float64() < 0.5:
				tries = append(tries, endedTry{status: TryFailed})
			case random.Float64() < errorRate:
				tries = append(tries, endedTry{status: TryError})
			default:
				tries = append(tries, endedTry{status: TryPassed})
			}
		}
		return tries
	}
	for _, repeat := range []int{1, 3} {
		for _, errorRates := range [][2]float64{{0, 1}, {1, 0}, {0, 0.5}, {0.5, 0.5}, {0.2, 0.8}} {
			verdicts := 0
			for range checks {
				var pairs ratePairs
				for range cases {
					pairs.add(draw(repeat, errorRates[0]), draw(repeat, errorRates[1]))
				}
				if pairs.compare(1).Verdict != stats.Unclear {
					verdicts++
				}
			}
			if verdicts > checks/20 {
				t.Errorf("with %d tries and errors at the rates %v, %d of %d checks have a verdict", repeat, errorRates, verdicts, checks)
			}
		}
	}
}

func TestAFewErrorsLeaveAClearVerdict(t *testing.T) {
	t.Parallel()
	passed, failed, erred := endedTries{{status: TryPassed}}, endedTries{{status: TryFailed}}, endedTries{{status: TryError}}
	var pairs ratePairs
	for range 12 {
		pairs.add(passed, failed)
		pairs.add(erred, erred)
	}
	pairs.add(failed, erred)
	pairs.add(passed, nil)
	if c := pairs.compare(1); c.Verdict != stats.Worse || c.Cases != 12 || c.DependsOnErrors {
		t.Errorf("got %+v", c)
	}
}
