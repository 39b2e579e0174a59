package family

import (
	"regexp"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// Newer Gemini models have lost the lowest settings for reasoning. These match the
// models that refuse a budget of zero, and those that refuse the effort "minimal".
var (
	geminiWithoutZeroBudget = regexp.MustCompile(`gemini-(3\.([5-9]|\d\d)|[4-9]|flash-lite-latest)`)
	geminiWithoutMinimal    = regexp.MustCompile(`gemini-(3\.([7-9]|\d\d)|[4-9]|flash-latest|(3[\d.]*-)?pro)`)
)

// ValidateGeminiEffort refuses an effort that is lower than a Gemini model can go.
// The error is a *fault.Error that names the prompt's field.
func ValidateGeminiEffort(model string, reasoning llm.Reasoning) error {
	lacksMinimal := geminiWithoutMinimal.MatchString(model) && !strings.Contains(model, "-lite")
	lacksNone := lacksMinimal || strings.Contains(model, "-pro")
	switch {
	case reasoning.Off() && lacksNone:
		return fault.Invalid("settings.reasoning", "%s cannot stop reasoning; use the effort low", model)
	case reasoning.Effort == "minimal" && lacksMinimal:
		return fault.Invalid("settings.reasoning", "%s lacks the effort minimal; use low", model)
	}
	return nil
}

// geminiWithoutPenalties matches the models from 2.5 on.
var geminiWithoutPenalties = regexp.MustCompile(`gemini-(2\.5|[3-9]|(flash|flash-lite|pro)-latest)`)

// ValidateGeminiPenalties refuses a penalty for a model that takes none.
// The error is a *fault.Error that names the prompt's field.
func ValidateGeminiPenalties(model string, tuning llm.Tuning) error {
	if !geminiWithoutPenalties.MatchString(model) {
		return nil
	}
	return tuning.Refuse(model, llm.FrequencyPenaltyName, llm.PresencePenaltyName)
}

// GeminiEffort translates a prompt's effort into Gemini's. Gemini has nothing above
// "high", and from 3.5 on "minimal" is its only way to say "none".
func GeminiEffort(model string, reasoning llm.Reasoning) string {
	switch {
	case reasoning.Off() && geminiWithoutZeroBudget.MatchString(model):
		return "minimal"
	case reasoning.Effort == "xhigh", reasoning.Effort == "max":
		return "high"
	}
	return reasoning.Effort
}
