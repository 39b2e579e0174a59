package provider

import (
	"context"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/demo"
)

// A demoAdapter serves the scripted model that every org has, so that Toolroom can be tried
// with no key.
type demoAdapter struct{ *demo.Model }

func (demoAdapter) ListModels(context.Context) ([]string, error) { return []string{demo.ModelID}, nil }

// Preview shows the request in Toolroom's own form, as the demo sends none.
func (demoAdapter) Preview(req llm.Request) (jsontext.Value, error) {
	return json.Marshal(struct {
		Model      string         `json:"model"`
		Messages   []llm.Message  `json:"messages"`
		Tools      []llm.Tool     `json:"tools,omitempty"`
		ToolChoice llm.ToolChoice `json:"tool_choice"`
	}{req.Model, req.Messages, req.Tools, req.ToolChoice})
}

const demoNote = "demo is a scripted stand-in for trying Toolroom. It is not an LLM."

// Note returns the notice that must go with a model's name wherever that is shown. Only the
// demo has one.
func Note(model string) string {
	if strings.HasPrefix(model, string(Demo)+"/") {
		return demoNote
	}
	return ""
}
