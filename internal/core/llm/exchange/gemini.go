package exchange

import (
	"regexp"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// How little a Gemini model can think, through whichever API it is reached.
var (
	geminiWithoutZeroBudget = regexp.MustCompile(`gemini-(3\.([5-9]|\d\d)|[4-9]|flash-lite-latest)`)
	geminiWithoutMinimal    = regexp.MustCompile(`gemini-(3\.([7-9]|\d\d)|[4-9]|flash-latest|(3[\d.]*-)?pro)`)
)

// CheckGeminiEffort refuses an effort that is below the least of a Gemini model.
func CheckGeminiEffort(model string, asked llm.Reasoning) error {
	lacksMinimal := geminiWithoutMinimal.MatchString(model) && !strings.Contains(model, "-lite")
	lacksNone := lacksMinimal || strings.Contains(model, "-pro")
	switch {
	case asked.Off() && lacksNone:
		return fault.Invalid("settings.reasoning", "%s cannot stop reasoning; use the effort low", model)
	case asked.Effort == "minimal" && lacksMinimal:
		return fault.Invalid("settings.reasoning", "%s lacks the effort minimal; use low", model)
	}
	return nil
}

// GeminiEffort returns the effort to ask of a Gemini model. From 3.5 on, minimal
// is its only word for none.
func GeminiEffort(model string, asked llm.Reasoning) string {
	switch {
	case asked.Off() && geminiWithoutZeroBudget.MatchString(model):
		return "minimal"
	case asked.Effort == "xhigh", asked.Effort == "max":
		return "high"
	}
	return asked.Effort
}
