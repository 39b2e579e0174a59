package llm

import (
	"strings"
	"testing"
)

func TestValidateTools(t *testing.T) {
	for want, req := range map[string]Request{
		"at most 1 tools, not 2":     {Tools: make([]Tool, 2)},
		"there is no tool to call":   {ToolChoice: ToolChoice{Mode: ToolsRequired}},
		`"g" is not among the tools`: {Tools: []Tool{{Name: "f"}}, ToolChoice: ToolChoice{Mode: ToolsRequired, Name: "g"}},
	} {
		if err := req.ValidateTools(1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestBudget(t *testing.T) {
	for reasoning, want := range map[Reasoning]int{
		{}:                                  0,
		{Effort: "none", BudgetTokens: 500}: 0,
		{Effort: "high", BudgetTokens: 500}: 500,
	} {
		if got := reasoning.Budget(); got != want {
			t.Errorf("%+v has the budget %d, want %d", reasoning, got, want)
		}
	}
	last := 0
	for _, effort := range []string{"minimal", "low", "medium", "high", "max"} {
		budget := Reasoning{Effort: effort}.Budget()
		if budget <= last {
			t.Errorf("%s has the budget %d, after %d", effort, budget, last)
		}
		last = budget
	}
}
