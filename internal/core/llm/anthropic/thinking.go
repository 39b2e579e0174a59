package anthropic

import (
	"cmp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

const (
	minBudget = 1024

	// The API demands max_tokens. These stand in for it.
	answerTokens   = 8192  // beside any budget
	adaptiveTokens = 32000 // thinking included
)

type thinking struct {
	Type    string  `json:"type"`
	Budget  int     `json:"budget_tokens,omitzero"`
	Display string  `json:"display,omitzero"`
	Binding binding `json:"block_binding,omitzero"`
}

type binding struct {
	OnMismatch string `json:"prefix_mismatch_behavior"`
}

// budgeted reports whether the model is to think within a budget.
func (r release) budgeted(asked llm.Reasoning) bool {
	return asked.On() && r.takesBudget() && (asked.BudgetTokens > 0 || !r.adaptive())
}

// setThinking also sets max_tokens, which thinking counts against.
func (r *request) setThinking(model release, s llm.Settings) {
	asked := s.Reasoning
	switch {
	case asked.Off():
		r.Thinking.Type = model.noThinking()
	case model.budgeted(asked) && mayThink(r.Messages):
		r.Thinking = thinking{Type: "enabled", Budget: asked.Budget()}
		if asked.BudgetTokens == 0 && s.MaxTokens > 0 {
			r.Thinking.Budget = max(minBudget, min(asked.Budget(), s.MaxTokens/2))
		}
	case asked.On() && !model.budgeted(asked):
		r.Thinking = thinking{Type: "adaptive", Display: "summarized"}
		r.Output.Effort = asked.Effort
		if asked.Effort == "minimal" {
			r.Output.Effort = "low"
		}
	}
	// The tools change when a binding is spent, and the messages in a fork. The
	// API is to drop the thinking that this spoils, not refuse the request.
	if model.bindsThinking() && !asked.Off() {
		r.Thinking.Type, r.Thinking.Binding = "adaptive", binding{OnMismatch: "drop_block"}
	}
	r.MaxTokens = cmp.Or(s.MaxTokens, answerTokens+r.Thinking.Budget)
	if s.MaxTokens == 0 && model.adaptive() {
		r.MaxTokens = max(r.MaxTokens, adaptiveTokens)
	}
}

// mayThink reports whether the API allows a budget here. It does not in the
// midst of calls that began without thinking, as those of a person or another
// model do.
func mayThink(messages []message) bool {
	allowed := true
	for _, m := range slices.Backward(messages) {
		if m.Role == llm.RoleAssistant {
			allowed = m.Content[0].isThinking()
		} else if m.Content[len(m.Content)-1].Type != resultBlock {
			break
		}
	}
	return allowed
}
