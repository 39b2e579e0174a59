package openairesponses

import (
	"cmp"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/family"
)

// minOutputTokens is the lowest max_output_tokens that the API takes.
const minOutputTokens = 16

// Validate implements llm.Model.
func (m *Model) Validate(req llm.Request) error {
	return cmp.Or(req.ValidateTools(MaxTools), validateSettings(req.Model, req.Settings))
}

func validateSettings(model string, s llm.Settings) error {
	const otherKind = "remove it, or use a provider of kind openai-chat"
	switch {
	case len(s.Stop) > 0:
		return fault.Invalid("settings.stop", "the Responses API has no such setting; %s", otherKind)
	case s.Seed != nil:
		return fault.Invalid("settings.seed", "the Responses API has no such setting; %s", otherKind)
	case s.FrequencyPenalty != 0:
		return fault.Invalid("settings.frequency_penalty", "the Responses API has no such setting; %s", otherKind)
	case s.PresencePenalty != 0:
		return fault.Invalid("settings.presence_penalty", "the Responses API has no such setting; %s", otherKind)
	case len(s.LogitBias) > 0:
		return fault.Invalid("settings.logit_bias", "the Responses API has no such setting; %s", otherKind)
	case s.MaxTokens > 0 && s.MaxTokens < minOutputTokens:
		return fault.Invalid("settings.max_tokens", "must be at least %d for the Responses API", minOutputTokens)
	case s.Reasoning.On() && s.Reasoning.Effort == "":
		return fault.Invalid("settings.reasoning", "this API takes no budget of tokens; give an effort instead")
	}
	return cmp.Or(s.Refuse("the Responses API", llm.TopKName), family.ValidateOpenAISettings(model, s))
}
