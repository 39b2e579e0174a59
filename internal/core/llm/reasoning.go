package llm

// Reasoning asks a model to reason before it answers, with an effort or a budget of tokens.
// The zero value leaves that to the model, and is neither On nor Off.
type Reasoning struct {
	Effort       string `json:"effort,omitzero"` // none, minimal, low, medium, high, xhigh or max
	BudgetTokens int    `json:"budget_tokens,omitzero"`
}

// On reports whether reasoning was asked for.
func (r Reasoning) On() bool {
	return !r.Off() && r != Reasoning{}
}

// Off reports whether reasoning was declined, rather than left to the model.
func (r Reasoning) Off() bool {
	return r.Effort == "none"
}

// Budget returns the tokens to reason with, for a model that takes a budget and no effort.
// It is 0 unless reasoning is On.
func (r Reasoning) Budget() int {
	switch {
	case !r.On():
		return 0
	case r.BudgetTokens > 0:
		return r.BudgetTokens
	}
	switch r.Effort {
	case "minimal":
		return 1024
	case "low":
		return 2048
	case "medium":
		return 8192
	case "high":
		return 16384
	default:
		return 24576
	}
}
