package provider

import (
	"cmp"
	"context"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/anthropic"
	"github.com/toolroom-dev/toolroom/internal/core/llm/demo"
	"github.com/toolroom-dev/toolroom/internal/core/llm/gemini"
	"github.com/toolroom-dev/toolroom/internal/core/llm/openaichat"
	"github.com/toolroom-dev/toolroom/internal/core/llm/openairesponses"
	"github.com/toolroom-dev/toolroom/internal/org/provider/modeltable"
)

// To add a kind of provider, write its adapter under core/llm, and then name it in this file:
// among the constants, in kinds and in connect. The manual's page on extending has an example,
// and lists what remains after that, such as the web app's form.

// A Kind is a model API that Toolroom can speak.
type Kind string

// The kinds of provider.
const (
	OpenAI     Kind = "openai" // the Responses API
	OpenAIChat Kind = "openai-chat"
	Anthropic  Kind = "anthropic"
	Gemini     Kind = "gemini"
	Demo       Kind = "demo" // only the built-in provider has it
)

// kinds returns those that a user may choose.
func kinds() []Kind { return []Kind{OpenAI, OpenAIChat, Anthropic, Gemini} }

// environmentKinds returns those whose makers' usual variables, such as OPENAI_API_KEY,
// declare a provider that is named after the kind.
func environmentKinds() []Kind { return []Kind{OpenAI, Anthropic, Gemini} }

// An adapter speaks one kind of API.
type adapter interface {
	llm.Model
	// ListModels asks the API for the ids of its models.
	ListModels(context.Context) ([]string, error)
	// Preview returns the body that Generate would send.
	Preview(llm.Request) (jsontext.Value, error)
}

// connect returns the kind's adapter. It sends nothing.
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

// maxTools returns the most tools that the kind's API takes in one request.
func (k Kind) maxTools() int {
	switch k {
	case OpenAI:
		return openairesponses.MaxTools
	case Anthropic:
		return anthropic.MaxTools
	case Gemini:
		return gemini.MaxTools
	default:
		return openaichat.MaxTools
	}
}

// table returns the part of the built-in table that applies to a provider with that base URL, or
// nil. An address that the table does not know is taken for a gateway to the kind's maker. Only
// the maker's own ids are then found, so an open model on a local server gets neither some
// host's price nor that host's window.
func (k Kind) table(baseURL string) *modeltable.Service {
	var maker modeltable.Maker
	switch k {
	case OpenAI, OpenAIChat:
		maker = modeltable.OpenAI
	case Anthropic:
		maker = modeltable.Anthropic
	case Gemini:
		maker = modeltable.Google
	default:
		return nil
	}
	return cmp.Or(modeltable.At(baseURL), modeltable.Of(maker))
}

// origin identifies who receives the key of a provider with that base URL. Without a URL,
// that is the maker's own service, which OpenAI's two APIs share.
func (k Kind) origin(baseURL string) string {
	if u, err := egress.ParseURL(baseURL); err == nil {
		return egress.Origin(u)
	}
	if k == OpenAIChat {
		return string(OpenAI)
	}
	return string(k)
}

// maker returns OpenTelemetry's name for who serves the kind's API, or "" if anyone may.
func (k Kind) maker() string {
	switch k {
	case OpenAI:
		return "openai"
	case Anthropic:
		return "anthropic"
	case Gemini:
		return "gcp.gemini"
	default:
		return ""
	}
}
