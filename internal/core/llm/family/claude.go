// Package family owns what is known about the models of Anthropic, Google and OpenAI,
// whichever API they are reached through. A gateway can serve Claude or Gemini as
// Chat Completions, so these facts belong to no single adapter.
//
// A model is recognised by its id alone. Of an id that is not recognised nothing is
// assumed, and the provider is left to judge the request.
package family

import (
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

const (
	claudeMaxPropertyLength = 64

	// A request with more than claudeManyImages images has a lower limit on the sides of each.
	claudeManyImages     = 20
	claudeManyImagesSide = 2000
)

// IsClaude reports whether a model's id names Claude, as it does behind a gateway.
func IsClaude(model string) bool { return strings.Contains(strings.ToLower(model), "claude") }

// ClaudeTakesProperty reports whether Claude takes name for a property in a tool's schema.
func ClaudeTakesProperty(name string) bool {
	return llm.IsName(name, claudeMaxPropertyLength, "_.-")
}

// ClaudeMaxImageSide returns the most pixels a side that Claude takes in a request
// with the given number of images.
func ClaudeMaxImageSide(images int) int {
	if images > claudeManyImages {
		return claudeManyImagesSide
	}
	return llm.MaxImageSide
}
