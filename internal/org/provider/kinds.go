package provider

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/anthropic"
	"github.com/toolroom-dev/toolroom/internal/core/llm/demo"
	"github.com/toolroom-dev/toolroom/internal/core/llm/gemini"
	"github.com/toolroom-dev/toolroom/internal/core/llm/openaichat"
	"github.com/toolroom-dev/toolroom/internal/core/llm/openairesponses"
)

// A Kind is a model API.
type Kind string

// The kinds.
const (
	OpenAI     Kind = "openai" // the Responses API
	OpenAIChat Kind = "openai-chat"
	Anthropic  Kind = "anthropic"
	Gemini     Kind = "gemini"
	Demo       Kind = "demo" // only the built-in provider has it
)

func kinds() []Kind { return []Kind{OpenAI, OpenAIChat, Anthropic, Gemini} }

// An adapter speaks one kind of API.
type adapter interface {
	llm.Model
	ListModels(context.Context) ([]string, error)
	Preview(llm.Request) (jsontext.Value, error)
}

func (k Kind) connect(conn llm.Connection) (adapter, error) {
	switch k {
	case OpenAI:
		return openairesponses.New(conn)
	case OpenAIChat:
		return openaichat.New(conn)
	case Anthropic:
		return anthropic.New(conn)
	case Gemini:
		return gemini.New(conn)
	case Demo:
		return demoAdapter{demo.New()}, nil
	default:
		return nil, fmt.Errorf("this release has no provider of kind %q", k)
	}
}

type demoAdapter struct{ *demo.Model }

func (demoAdapter) ListModels(context.Context) ([]string, error) { return []string{demo.ModelID}, nil }

// Preview shows the request in our own form, as the demo has no wire.
func (demoAdapter) Preview(req llm.Request) (jsontext.Value, error) {
	return json.Marshal(struct {
		Model      string         `json:"model"`
		Messages   []llm.Message  `json:"messages"`
		Tools      []llm.Tool     `json:"tools,omitempty"`
		ToolChoice llm.ToolChoice `json:"tool_choice"`
	}{req.Model, req.Messages, req.Tools, req.ToolChoice})
}

// origin identifies who receives the key of a provider with that base URL.
func (k Kind) origin(baseURL string) string {
	if u, err := egress.ParseURL(baseURL); err == nil {
		return egress.Origin(u)
	}
	if k == OpenAIChat {
		return string(OpenAI)
	}
	return string(k)
}

const demoNote = "demo is a scripted stand-in for trying Toolroom. It is not an LLM."

// Note returns what must be said wherever a model is shown, which for most is nothing.
func Note(model string) string {
	if strings.HasPrefix(model, string(Demo)+"/") {
		return demoNote
	}
	return ""
}
