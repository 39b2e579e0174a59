package pipeline

import (
	"cmp"
	"fmt"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// A Spend is what runs have used. Its JSON form is stored.
type Spend struct {
	Runs      int     `json:"runs,omitzero"`
	USD       float64 `json:"usd,omitzero"`
	Tokens    int64   `json:"tokens,omitzero"`
	Unpriced  bool    `json:"unpriced,omitzero"`  // USD leaves something out
	Unmetered bool    `json:"unmetered,omitzero"` // Tokens does, as a provider reported no usage
}

func (s *Spend) add(more Spend) {
	s.Runs += more.Runs
	s.USD += more.USD
	s.Tokens += more.Tokens
	s.Unpriced = s.Unpriced || more.Unpriced
	s.Unmetered = s.Unmetered || more.Unmetered
}

// cost is nil where a part would pass for the whole.
func (s Spend) cost() *float64 {
	if s.Unpriced {
		return nil
	}
	return &s.USD
}

// budgetFault says why the budget allows no further run, and what would let the batch go on. It is empty if it does.
func (b *batch) budgetFault() (reason, remedy string) {
	limit := b.Settings
	usdUnknown := limit.BudgetUSD > 0 && b.Spent.Unpriced
	switch {
	case b.Spent.Unmetered && (usdUnknown || limit.BudgetTokens > 0):
		return "a model's provider reports no usage, so the cost is unknown and a budget cannot be kept", "remove the budget to go on"
	case usdUnknown:
		return "a model has no price, so a budget in dollars cannot be kept", "add its prices and resume, or give the budget in tokens"
	case limit.BudgetUSD > 0 && b.Spent.USD >= limit.BudgetUSD:
		return fmt.Sprintf("the budget of $%g is spent", limit.BudgetUSD), ""
	case limit.BudgetTokens > 0 && b.Spent.Tokens >= limit.BudgetTokens:
		return fmt.Sprintf("the budget of %d tokens is spent", limit.BudgetTokens), ""
	default:
		return "", ""
	}
}

func (b *batch) overBudget() bool {
	reason, _ := b.budgetFault()
	return reason != ""
}

// budgetMessage explains a pause by the budget.
func (b *batch) budgetMessage() string {
	reason, remedy := b.budgetFault()
	if remedy == "" {
		return reason
	}
	return reason + "; " + remedy
}

// mustBeInBudget refuses to resume a batch that its budget would pause again at once.
func (b *batch) mustBeInBudget() error {
	if reason, remedy := b.budgetFault(); reason != "" {
		return fault.Conflict("%s; %s", reason, cmp.Or(remedy, "change the budget to go on"))
	}
	return nil
}
