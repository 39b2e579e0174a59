package provider

import (
	"github.com/toolroom-dev/toolroom/internal/core/llm/anthropic"
	"github.com/toolroom-dev/toolroom/internal/core/llm/gemini"
	"github.com/toolroom-dev/toolroom/internal/core/llm/openairesponses"
)

// Provider returns the name of the model's provider.
func (m *Model) Provider() string { return m.key.name }

// Maker returns OpenTelemetry's name for the model's provider. Anyone may stand
// behind Chat Completions, so there it is the name that the org has given.
func (m *Model) Maker() string {
	switch m.conn.adapter.(type) {
	case *openairesponses.Model:
		return "openai"
	case *anthropic.Model:
		return "anthropic"
	case *gemini.Model:
		return "gcp.gemini"
	default:
		return m.Provider()
	}
}
