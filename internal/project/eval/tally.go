package eval

import (
	"cmp"
	"maps"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/stats"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// maxSubstitutions bounds those that a variant's result lists.
const maxSubstitutions = 20

// A VariantResult is what one variant of a check has come to, on the cases whose tries by it have
// all ended. The case is the unit of every figure but cost and latency. Its JSON form is stored.
type VariantResult struct {
	Tested
	Cases       int `json:"cases" doc:"Of the suite."`
	PassedCases int `json:"passed_cases"`
	FailedCases int `json:"failed_cases"`
	ErrorCases  int `json:"error_cases" doc:"Those whose verdict depends on a try that has had an error."`
	RatedCases  int `json:"rated_cases" doc:"Those in the rate, as they have a try that has passed or failed."`

	Rate       *float64        `json:"rate"        doc:"The mean, over cases, of the share of tries that passed. Errors are in no rate."`
	Interval   *stats.Interval `json:"interval"    doc:"[low, high], at 95%."`
	AlwaysRate *float64        `json:"always_rate" doc:"The share of cases that passed every try."`

	Scores        map[string]ScoreResult `json:"scores"`
	Tags          map[string]TagResult   `json:"tags"`
	Substitutions []SubstitutionCount    `json:"substitutions" doc:"Which tool was called in place of which: the 20 most frequent."`

	CostUSD       *float64 `json:"cost_usd"         doc:"Of its own runs. Null if that of one is unknown."`
	CostPerTryUSD *float64 `json:"cost_per_try_usd" doc:"The mean, of the tries that passed or failed."`
	SideCostUSD   *float64 `json:"side_cost_usd"    doc:"Of its judges, simulators and simulated users."`
	LatencyMS     *int64   `json:"latency_ms"       doc:"The median, of the tries that passed or failed."`

	AgainstBaseline *stats.Comparison `json:"against_baseline,omitzero" doc:"Paired by case. The baseline has none."`
}

// IsWorse reports whether its comparison with the baseline has that verdict.
func (v VariantResult) IsWorse() bool {
	return v.AgainstBaseline != nil && v.AgainstBaseline.Verdict == stats.Worse
}

// DependsOnErrors reports whether errors keep its comparison with the baseline from having a verdict.
func (v VariantResult) DependsOnErrors() bool {
	return v.AgainstBaseline != nil && v.AgainstBaseline.DependsOnErrors
}

// Tested says what a variant runs.
type Tested struct {
	Name          string           `json:"name"`
	Prompt        string           `json:"prompt"             doc:"The prompt's name, if it has one."`
	PromptID      string           `json:"prompt_id,omitzero" doc:"Of the saved prompt, which may have been deleted since."`
	PromptVersion int              `json:"prompt_version"     doc:"0 for a document that was not saved."`
	Model         string           `json:"model"`
	Settings      *prompt.Settings `json:"settings,omitzero"  doc:"In place of the prompt's."`
}

func (v pinnedVariant) tested(settings *prompt.Settings) Tested {
	p := v.Prompt
	return Tested{Name: v.Name, Prompt: p.Document.Name, PromptID: p.ID, PromptVersion: p.Version, Model: p.Document.Model, Settings: settings}
}

// A ScoreResult is the mean of a score, over the cases that have a try with an answer.
type ScoreResult struct {
	Cases    int             `json:"cases"`
	Mean     *float64        `json:"mean"`
	Interval *stats.Interval `json:"interval"`

	AgainstBaseline *stats.Comparison `json:"against_baseline,omitzero" doc:"Here better only means higher."`
}

// A TagResult is the rate on the cases that have a tag.
type TagResult struct {
	Cases       int             `json:"cases" doc:"Those in the rate."`
	PassedCases int             `json:"passed_cases"`
	Rate        float64         `json:"rate"`
	Interval    *stats.Interval `json:"interval"`
}

// A SubstitutionCount says in how many cases some try has made a substitution.
type SubstitutionCount struct {
	Substitution
	Cases int `json:"cases"`
}

// withResults returns the summary with all that its ended tries come to. Its time grows
// with their number, and no faster.
func (c CheckSummary) withResults(r db.Reader) (CheckSummary, error) {
	tallies := make([]tally, len(c.Variants))
	for i := range tallies {
		tallies[i] = newTally()
	}
	for ended, err := range c.endedCases(r, 0, reading{verdicts: true}) {
		if err != nil {
			return c, err
		}
		var baseline measures
		for variant, tries := range ended.byVariant {
			verdict, err := tries.verdict(c.passesNeeded())
			if err != nil {
				return c, err
			}
			own := measure(tries, verdict)
			if tries != nil {
				tallies[variant].add(verdict, ended.tags, own, baseline)
			}
			if variant == 0 {
				baseline = own
			} else {
				tallies[variant].paired.add(ended.byVariant[0], tries)
			}
		}
	}

	c.Variants = slices.Clone(c.Variants)
	for i, t := range tallies {
		c.Variants[i] = t.result(c.Variants[i].Tested, c.Cases)
		if i > 0 {
			t.compare(&c.Variants[i], len(tallies)-1)
		}
	}
	baseline := c.Variants[0]
	c.PassedCases, c.FailedCases, c.ErrorCases = baseline.PassedCases, baseline.FailedCases, baseline.ErrorCases
	return c, nil
}

// measures are the values of one case under one variant, each a mean over its tries without errors.
type measures struct {
	share   float64
	isRated bool
	scores  map[string]float64
}

func measure(tries endedTries, verdict CaseVerdict) (m measures) {
	m.share, m.isRated = tries.share()
	values := map[string]*stats.Sample{}
	for _, t := range verdict.Tries {
		if t.Status == TryError {
			continue
		}
		for _, s := range t.Scores {
			entry(values, s.Name).Add(s.Value)
		}
	}
	m.scores = make(map[string]float64, len(values))
	for name, sample := range values {
		m.scores[name] = *sample.Mean()
	}
	return m
}

// entry returns a map's value for a key, which it adds as a zero value if it is new.
func entry[T any](m map[string]*T, key string) *T {
	if m[key] == nil {
		m[key] = new(T)
	}
	return m[key]
}

// A tally sums up the cases of one variant.
type tally struct {
	cases         map[TryStatus]int
	rate          stats.Sample
	paired        ratePairs
	always        stats.Sample
	scores        map[string]*scoreTally
	tags          map[string]*tagTally
	substitutions map[Substitution]int

	cost, ratedCost, sideCost batch.Spend
	latencies                 []int64
}

// A scoreTally sums up one score, by itself and paired with the baseline's.
type scoreTally struct {
	own    stats.Sample
	paired stats.Pairs
}

type tagTally struct {
	rate   stats.Sample
	passed int
}

func newTally() tally {
	return tally{cases: map[TryStatus]int{}, scores: map[string]*scoreTally{}, tags: map[string]*tagTally{}, substitutions: map[Substitution]int{}}
}

// add takes in one case. baseline is empty if there is nothing to pair it with.
func (t *tally) add(verdict CaseVerdict, tags []string, own, baseline measures) {
	t.cases[verdict.Status]++
	t.addTries(verdict.Tries)
	if !own.isRated {
		return
	}
	t.rate.Add(own.share)
	if own.share == 1 {
		t.always.Add(1)
	} else {
		t.always.Add(0)
	}
	for name, value := range own.scores {
		score := entry(t.scores, name)
		score.own.Add(value)
		if theirs, isPaired := baseline.scores[name]; isPaired {
			score.paired.Add(theirs, value)
		}
	}
	for _, name := range tags {
		tag := entry(t.tags, name)
		tag.rate.Add(own.share)
		if verdict.Passed {
			tag.passed++
		}
	}
}

func (t *tally) addTries(tries []Try) {
	var made []Substitution
	for _, try := range tries {
		for _, side := range try.SideRuns {
			t.sideCost.Add(spendOf(side.CostUSD))
		}
		t.cost.Add(spendOf(try.CostUSD))
		if try.Status == TryError {
			continue
		}
		t.ratedCost.Add(spendOf(try.CostUSD))
		t.latencies = append(t.latencies, try.LatencyMS)
		for _, s := range try.Substitutions {
			if !slices.Contains(made, s) {
				made = append(made, s)
				t.substitutions[s]++
			}
		}
	}
}

func spendOf(costUSD *float64) batch.Spend {
	if costUSD == nil {
		return batch.Spend{Runs: 1, Unpriced: true}
	}
	return batch.Spend{Runs: 1, USD: *costUSD}
}

func (t *tally) result(tested Tested, cases int) VariantResult {
	v := VariantResult{
		Tested: tested, Cases: cases,
		PassedCases: t.cases[TryPassed], FailedCases: t.cases[TryFailed], ErrorCases: t.cases[TryError], RatedCases: t.rate.Len(),
		Rate: t.rate.Mean(), Interval: t.rate.Interval(), AlwaysRate: t.always.Mean(),
		Scores: map[string]ScoreResult{}, Tags: map[string]TagResult{}, Substitutions: mostFrequent(t.substitutions),
		CostUSD: t.cost.Cost(), SideCostUSD: t.sideCost.Cost(),
	}
	for name, s := range t.scores {
		v.Scores[name] = ScoreResult{Cases: s.own.Len(), Mean: s.own.Mean(), Interval: s.own.Interval()}
	}
	for name, tag := range t.tags {
		v.Tags[name] = TagResult{Cases: tag.rate.Len(), PassedCases: tag.passed, Rate: *tag.rate.Mean(), Interval: tag.rate.Interval()}
	}
	if len(t.latencies) == 0 {
		return v
	}
	v.LatencyMS = new(median(t.latencies))
	if total := t.ratedCost.Cost(); total != nil {
		v.CostPerTryUSD = new(*total / float64(t.ratedCost.Runs))
	}
	return v
}

// median sorts values, of which there must be some.
func median(values []int64) int64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// compare adds to a variant's result how it stands against the baseline, as one of so many that do.
func (t *tally) compare(v *VariantResult, comparisons int) {
	v.AgainstBaseline = new(t.paired.compare(comparisons))
	for name, score := range v.Scores {
		score.AgainstBaseline = new(t.scores[name].paired.Compare(comparisons))
		v.Scores[name] = score
	}
}

func mostFrequent(counts map[Substitution]int) (listed []SubstitutionCount) {
	order := func(a, b Substitution) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.Expected, b.Expected), cmp.Compare(a.Called, b.Called))
	}
	sorted := slices.SortedFunc(maps.Keys(counts), order)
	for _, s := range sorted[:min(len(sorted), maxSubstitutions)] {
		listed = append(listed, SubstitutionCount{s, counts[s]})
	}
	return listed
}
