package pipeline

import "math"

// A turn's cost is known only once it has been paid, and the next rows may cost far more
// than any so far. A batch therefore keeps no more runs at work than it could pay for if
// each took a dear turn: one that costs surprise times its dearest run, and at least what
// a long context does at a large model.
const (
	surprise       = 100
	dearTurnUSD    = 1.0
	dearTurnTokens = 100_000

	// overdraft is the multiple of a budget that the runs at work may take, in order to finish.
	overdraft = 1.5
	// narrowest is the pace that a budget too small for dear turns still comes to allow.
	narrowest = 4
)

// pace is what a batch has seen of the costs of single runs. Its JSON form is stored.
type pace struct {
	Ended      int     `json:"ended,omitzero"` // runs whose whole cost has been seen
	MostUSD    float64 `json:"most_usd,omitzero"`
	MostTokens int64   `json:"most_tokens,omitzero"`
}

// see takes in all that one run has used so far.
func (p *pace) see(total Spend, ended bool) {
	p.MostUSD, p.MostTokens = max(p.MostUSD, total.USD), max(p.MostTokens, total.Tokens)
	if ended && total.Runs > 0 {
		p.Ended++
	}
}

// An account is one of a batch's budgets, in dollars or in tokens.
type account struct {
	budget, spent float64
	dearestRun    float64
	dearTurn      float64
	amountOf      func(Spend) float64
}

// accounts returns one for each budget that the batch has.
func (b *batch) accounts() (accounts []account) {
	add := func(budget, most, dearTurn float64, amountOf func(Spend) float64) {
		if budget > 0 {
			spent := amountOf(b.Spent)
			dearest := max(most, spent/float64(max(1, b.Spent.Runs)))
			accounts = append(accounts, account{budget, spent, dearest, max(dearTurn, surprise*dearest), amountOf})
		}
	}
	add(b.Settings.BudgetUSD, b.Pace.MostUSD, dearTurnUSD, func(s Spend) float64 { return s.USD })
	add(float64(b.Settings.BudgetTokens), float64(b.Pace.MostTokens), dearTurnTokens, func(s Spend) float64 { return float64(s.Tokens) })
	return accounts
}

// width returns how many runs may be at work, after the costs of so many have been seen. It is
// never more than the rest of the budget pays for, and at most doubles from one wave to the next.
func (a account) width(seen int) int {
	paidFor := math.Ceil((a.budget - a.spent) / a.dearestRun) // infinite for a model that is free
	safe := max(a.credit()/a.dearTurn, min(narrowest, math.Sqrt(float64(seen))))
	return int(max(1, min(paidFor, safe, float64(seen))))
}

// credit is what the runs at work may still take.
func (a account) credit() float64 { return overdraft*a.budget - a.spent }

// capacity returns how many runs may be active for a further one to start.
func (b *batch) capacity() int {
	if b.Cancelled || b.Held != "" {
		return 0
	}
	return b.width(b.Spent.Runs)
}

// returnCapacity is capacity for a run that has begun, which a pause does not stop.
// Only runs that have ended tell what the remainder of such a run costs.
func (b *batch) returnCapacity() int { return b.width(b.Pace.Ended) }

// width returns how many runs the settings allow at once, after the costs of that many have been seen.
func (b *batch) width(seen int) int {
	if b.overBudget() {
		return 0
	}
	width := b.Settings.Concurrency
	for _, a := range b.accounts() {
		width = min(width, a.width(seen))
	}
	return width
}

// affords reports whether so many runs can each take another turn like that one.
func (b *batch) affords(runs int, turn Spend) bool {
	for _, a := range b.accounts() {
		if float64(runs)*a.amountOf(turn) > a.credit() {
			return false
		}
	}
	return true
}
