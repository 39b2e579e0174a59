package openairesponses

import (
	"cmp"
	"regexp"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/exchange"
)

const minOutputTokens = 16

// reasoningModels matches neither other hosts' names nor Azure's deployments.
var reasoningModels = regexp.MustCompile(`^(gpt-[5-9]|o[1-9](-|$)|codex-)`)

// Check implements llm.Model.
func (m *Model) Check(req llm.Request) error {
	return cmp.Or(req.CheckTools(MaxTools), checkSettings(req.Model, req.Settings))
}

func checkSettings(model string, s llm.Settings) error {
	const otherKind = "remove it, or use a provider of kind openai-chat"
	switch {
	case len(s.Stop) > 0:
		return fault.Invalid("settings.stop", "the Responses API has no such setting; %s", otherKind)
	case s.Seed != nil:
		return fault.Invalid("settings.seed", "the Responses API has no such setting; %s", otherKind)
	case s.MaxTokens > 0 && s.MaxTokens < minOutputTokens:
		return fault.Invalid("settings.max_tokens", "must be at least %d for the Responses API", minOutputTokens)
	case s.Reasoning.On() && s.Reasoning.Effort == "":
		return fault.Invalid("settings.reasoning", "this API takes no budget of tokens; give an effort instead")
	}
	return exchange.CheckOpenAISettings(model, s)
}
