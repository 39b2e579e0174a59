package anthropic

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

const minThinkingTopP = 0.95

// Check implements llm.Model.
func (m *Model) Check(req llm.Request) error {
	model := releaseOf(req.Model)
	return cmp.Or(req.CheckTools(MaxTools), model.checkReasoning(req), model.checkChoice(req), model.checkSampling(req), checkSettings(req.Settings))
}

func (r release) checkReasoning(req llm.Request) error {
	asked, maxTokens := req.Settings.Reasoning, req.Settings.MaxTokens
	switch {
	case asked.Off() && r.alwaysThinks():
		return fault.Invalid("settings.reasoning", "%s cannot stop reasoning; use the effort low", req.Model)
	case asked.On() && asked.Effort == "" && !r.takesBudget():
		return fault.Invalid("settings.reasoning", "%s takes no budget of tokens; give an effort instead", req.Model)
	case !r.budgeted(asked) && asked.Effort == "xhigh" && !r.takesXHigh():
		return fault.Invalid("settings.reasoning", "%s lacks the effort xhigh; use high or max", req.Model)
	case !r.budgeted(asked):
		return nil
	case asked.Budget() < minBudget:
		return fault.Invalid("settings.reasoning", "%s needs a budget of at least %d tokens", req.Model, minBudget)
	case maxTokens > 0 && maxTokens <= max(asked.BudgetTokens, minBudget):
		return fault.Invalid("settings.max_tokens", "must be over %d, since it includes the budget for reasoning", max(asked.BudgetTokens, minBudget))
	}
	return nil
}

func (r release) checkChoice(req llm.Request) error {
	switch {
	case req.ToolChoice.Mode != llm.ToolsRequired:
		return nil
	case !r.forcible():
		return fault.Invalid("tool_choice", "%s cannot be made to call a tool; use auto, and ask for the call in the prompt", req.Model)
	case r.budgeted(req.Settings.Reasoning):
		return fault.Invalid("tool_choice",
			"%s cannot be made to call a tool while it reasons; use auto, or set the reasoning effort to none", req.Model)
	}
	return nil
}

func (r release) checkSampling(req llm.Request) error {
	s := req.Settings
	switch {
	case s.Temperature != nil && !r.takesSampling():
		return fault.Invalid("settings.temperature", "%s has no such setting; remove it", req.Model)
	case s.TopP != nil && !r.takesSampling():
		return fault.Invalid("settings.top_p", "%s has no such setting; remove it", req.Model)
	case r == release{}:
		return nil
	case s.TopP != nil && *s.TopP < minThinkingTopP && s.Reasoning.On():
		return fault.Invalid("settings.top_p", "must be at least %g while %s reasons; remove it, or set the reasoning effort to none", minThinkingTopP, req.Model)
	case s.Temperature == nil:
		return nil
	case s.TopP != nil && !r.takesBothSamplers():
		return fault.Invalid("settings.top_p", "%s takes either it or temperature; remove one", req.Model)
	case *s.Temperature > 1:
		return fault.Invalid("settings.temperature", "must be at most 1 for %s", req.Model)
	case *s.Temperature != 1 && s.Reasoning.On():
		return fault.Invalid("settings.temperature", "%s takes none while it reasons; remove it, or set the reasoning effort to none", req.Model)
	}
	return nil
}

func checkSettings(s llm.Settings) error {
	switch {
	case s.Seed != nil:
		return fault.Invalid("settings.seed", "Anthropic's API has no such setting; remove it")
	case s.Format.Type == llm.FormatJSON:
		return fault.Invalid("settings.response_format", "Anthropic's API has no JSON mode without a schema; use json_schema")
	}
	return nil
}

// unenforceable is the llm.Target's.
func unenforceable(keyword string, value jsontext.Value) bool {
	switch keyword {
	case "type", "properties", "required", "additionalProperties", "items", "anyOf", "allOf",
		"enum", "const", "pattern", "$ref", "$defs", "definitions", "title", "description":
		return false
	case "minItems":
		return string(value) != "0" && string(value) != "1"
	case "format":
		known := []string{`"date-time"`, `"time"`, `"date"`, `"duration"`, `"email"`, `"hostname"`, `"uri"`, `"ipv4"`, `"ipv6"`, `"uuid"`}
		return !slices.Contains(known, string(value))
	}
	return true
}
