package stats

import (
	"flag"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"
)

// The simulations draw suites from a population of cases whose tries are already made. That is quick,
// and the truth is then known exactly: it is the mean of the population.
const populationSize = 2000

var effort = flag.Int("effort", 1, "multiplies the draws of each simulation, for figures with less noise")

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// A kind says how the chance of passing varies between cases, around a true rate.
type kind struct {
	name    string
	repeats []int // those that are worth simulating
	chance  func(r *rand.Rand, rate float64) float64
}

var (
	alike = kind{"alike", []int{1, 3, 5, 20}, func(_ *rand.Rand, rate float64) float64 { return rate }}

	varied = kind{"varied", []int{1, 3, 5, 20}, func(r *rand.Rand, rate float64) float64 {
		return distuv.Beta{Alpha: 2 * rate, Beta: 2 * (1 - rate), Src: r}.Rand()
	}}

	deterministic = kind{"deterministic", []int{20}, func(r *rand.Rand, rate float64) float64 { return share(r, rate, 1) }}

	kinds = []kind{alike, varied, deterministic}
)

// share tries a case so many times, and returns the share that passed.
func share(r *rand.Rand, chance float64, repeats int) float64 {
	passed := 0
	for range repeats {
		if r.Float64() < chance {
			passed++
		}
	}
	return float64(passed) / float64(repeats)
}

// shares returns a population of cases with one variant, and its mean.
func (k kind) shares(r *rand.Rand, rate float64, repeats int) (population []float64, truth float64) {
	for range populationSize {
		value := share(r, k.chance(r, rate), repeats)
		population = append(population, value)
		truth += value / populationSize
	}
	return population, truth
}

// A pair is one case's values, for the baseline and for the other variant.
type pair [2]float64

// pairs returns a population of cases with two variants, and its difference.
// On half of the cases, the variants are hard or easy independently. On the rest they are the same.
func (k kind) pairs(r *rand.Rand, rate, difference float64, repeats int) (population []pair, truth float64) {
	for i := range populationSize {
		baseline := k.chance(r, rate)
		other := baseline
		if i%2 == 0 {
			other = k.chance(r, rate+2*difference)
		}
		c := pair{share(r, baseline, repeats), share(r, other, repeats)}
		population = append(population, c)
		truth += (c[1] - c[0]) / populationSize
	}
	return population, truth
}

func drawPairs(r *rand.Rand, population []pair, cases int) *Pairs {
	var p Pairs
	for range cases {
		c := population[r.IntN(len(population))]
		p.Add(c[0], c[1])
	}
	return &p
}

// counted returns the pairs of so many cases that simply pass or fail.
func counted(gained, lost, cases int) *Pairs {
	var p Pairs
	for i := range cases {
		switch {
		case i < gained:
			p.Add(0, 1)
		case i < gained+lost:
			p.Add(1, 0)
		default:
			p.Add(1, 1)
		}
	}
	return &p
}

// percent returns in how many of 100 draws something happens.
func percent(draws int, happens func() bool) float64 {
	draws *= *effort
	count := 0
	for range draws {
		if happens() {
			count++
		}
	}
	return 100 * float64(count) / float64(draws)
}

// noise returns how far a result of percent may stray from a true 5 or 95: three standard errors.
func noise(draws int) float64 { return 3 * math.Sqrt(5*95/float64(draws**effort)) }

func (i Interval) holds(x float64) bool { return i[0] <= x && x <= i[1] }
