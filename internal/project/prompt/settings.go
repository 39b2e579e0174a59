package prompt

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// Settings tune generation. One that is absent keeps the provider's default.
type Settings struct {
	Stream         *bool          `json:"stream,omitzero" doc:"True by default."`
	Temperature    *float64       `json:"temperature,omitzero"`
	TopP           *float64       `json:"top_p,omitzero"`
	MaxTokens      *int           `json:"max_tokens,omitzero"`
	Stop           Stop           `json:"stop,omitzero"`
	Seed           *int64         `json:"seed,omitzero"`
	Reasoning      Reasoning      `json:"reasoning,omitzero"`
	ResponseFormat ResponseFormat `json:"response_format,omitzero"`

	FrequencyPenalty *float64      `json:"frequency_penalty,omitzero" doc:"From -2 to 2. A penalty of 0 is not sent."`
	PresencePenalty  *float64      `json:"presence_penalty,omitzero"  doc:"From -2 to 2. A penalty of 0 is not sent."`
	TopK             *int          `json:"top_k,omitzero"             doc:"0 is not sent."`
	LogitBias        llm.LogitBias `json:"logit_bias,omitzero"        doc:"From -100 to 100, by the id of a token."`
	Verbosity        string        `json:"verbosity,omitzero"         doc:"The default, medium, is not sent." enum:"low,medium,high"`

	ParallelToolCalls *bool `json:"parallel_tool_calls,omitzero" doc:"False allows one call a round. True by default."`
	Cache             *bool `json:"cache,omitzero" doc:"False stops asking the provider to cache requests. True by default."`
}

func (s Settings) validate() error {
	return cmp.Or(
		fault.Between("temperature", valueOf(s.Temperature), 0, 2),
		fault.Between("top_p", valueOf(s.TopP), 0, 1),
		fault.Between("max_tokens", *cmp.Or(s.MaxTokens, new(1)), 1, math.MaxInt32),
		s.Stop.validate(),
		fault.Under("reasoning", s.Reasoning.validate()),
		fault.Under("response_format", s.ResponseFormat.validate()),
		fault.Between("frequency_penalty", valueOf(s.FrequencyPenalty), -2, 2),
		fault.Between("presence_penalty", valueOf(s.PresencePenalty), -2, 2),
		fault.Between("top_k", valueOf(s.TopK), 0, math.MaxInt32),
		validateLogitBias(s.LogitBias),
		validateVerbosity(s.Verbosity),
	)
}

// maxBiasedTokens is the most entries that a logit_bias may have.
const maxBiasedTokens = 1024

func validateLogitBias(bias llm.LogitBias) error {
	if len(bias) > maxBiasedTokens {
		return fault.Invalid("logit_bias", "may have at most %d tokens, not %d", maxBiasedTokens, len(bias))
	}
	for _, token := range slices.Sorted(maps.Keys(bias)) {
		if _, err := strconv.ParseUint(token, 10, 32); err != nil {
			return fault.Invalid("logit_bias", "takes the ids of tokens, such as 50256, and %.40q is not one", token)
		}
		if err := fault.Between("logit_bias."+token, bias[token], -100, 100); err != nil {
			return err
		}
	}
	return nil
}

// defaultVerbosity asks for nothing. People may write it, and models are not told of it.
const defaultVerbosity = "medium"

func validateVerbosity(verbosity string) error {
	if !slices.Contains([]string{"", "low", defaultVerbosity, "high"}, verbosity) {
		return fault.Invalid("verbosity", "must be low, medium or high")
	}
	return nil
}

// ForModel returns the settings as a model gets them.
func (s Settings) ForModel() llm.Settings {
	settings := llm.Settings{
		Stream:      !isOff(s.Stream),
		Temperature: s.Temperature,
		TopP:        s.TopP,
		MaxTokens:   valueOf(s.MaxTokens),
		Stop:        s.Stop,
		Seed:        s.Seed,
		Reasoning:   llm.Reasoning(s.Reasoning),
		SingleCalls: isOff(s.ParallelToolCalls),
		NoCache:     isOff(s.Cache),
		Tuning: llm.Tuning{
			FrequencyPenalty: valueOf(s.FrequencyPenalty),
			PresencePenalty:  valueOf(s.PresencePenalty),
			TopK:             valueOf(s.TopK),
			LogitBias:        s.LogitBias,
		},
	}
	if s.Verbosity != defaultVerbosity {
		settings.Verbosity = s.Verbosity
	}
	if s.ResponseFormat.Type != freeText {
		settings.Format = llm.Format(s.ResponseFormat)
	}
	return settings
}

// isOff reports whether a setting that is true by default has been set to false.
func isOff(setting *bool) bool { return setting != nil && !*setting }

// valueOf returns what p points at, or the zero value for nil.
func valueOf[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

// Stop holds the texts that end a turn. It is written as a list, or as one string.
type Stop []string

// UnmarshalJSON implements json.Unmarshaler.
func (s *Stop) UnmarshalJSON(data []byte) error {
	if jsontext.Value(data).Kind() == '"' {
		*s = Stop{document.AsText(data)}
		return nil
	}
	return document.Decode(data, (*[]string)(s))
}

func (s Stop) validate() error {
	if i := slices.Index(s, ""); i >= 0 {
		return fault.At("stop", i, fault.Invalid("", "must not be empty"))
	}
	return nil
}

// Reasoning asks the model to think before it answers. It is written as an object, or as
// an effort alone.
type Reasoning struct {
	Effort       string `json:"effort,omitzero" enum:"none,minimal,low,medium,high,xhigh,max"`
	BudgetTokens int    `json:"budget_tokens,omitzero"`
}

// UnmarshalJSON implements json.Unmarshaler.
func (r *Reasoning) UnmarshalJSON(data []byte) error {
	if jsontext.Value(data).Kind() == '"' {
		return document.Decode(data, &r.Effort)
	}
	return document.Decode(data, (*llm.Reasoning)(r))
}

func (r Reasoning) validate() error {
	efforts := []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}
	switch {
	case r.Effort != "" && !slices.Contains(efforts, r.Effort):
		return fault.Invalid("effort", "must be one of %s", strings.Join(efforts, ", "))
	case r.Effort != "" && r.BudgetTokens != 0:
		return fault.Invalid("", "takes effort or budget_tokens, not both")
	default:
		return fault.Between("budget_tokens", r.BudgetTokens, 0, math.MaxInt32)
	}
}

// freeText is the format that asks for nothing. People may write it, and models are not
// told of it.
const freeText llm.FormatType = "text"

// A ResponseFormat asks for structured output.
type ResponseFormat struct {
	Type   llm.FormatType `json:"type" enum:"text,json_object,json_schema"`
	Name   string         `json:"name,omitzero"`
	Schema jsontext.Value `json:"schema,omitzero"`
	Strict bool           `json:"strict,omitzero"`
}

// UnmarshalJSON also reads a bare type, and the nested form of OpenAI's Chat API.
func (f *ResponseFormat) UnmarshalJSON(data []byte) error {
	var written struct {
		llm.Format
		Nested *struct {
			llm.Format
			Description string `json:"description"`
		} `json:"json_schema"`
	}
	var target any = &written
	if jsontext.Value(data).Kind() == '"' {
		target = &written.Type
	}
	if err := document.Decode(data, target); err != nil {
		return err
	}
	*f = ResponseFormat(written.Format)
	if nested := written.Nested; nested != nil {
		f.Name = nested.Name
		f.Schema = Described(nested.Schema, nested.Description)
		f.Strict = nested.Strict
	}
	switch {
	case f.Type == "json":
		f.Type = llm.FormatJSON
	case f.Type == "" && f.Schema != nil:
		f.Type = llm.FormatSchema
	}
	return nil
}

// Described returns a schema with the description put before any that it has. OpenAI's API
// takes a description beside the schema, and the other providers only within it.
func Described(schema jsontext.Value, description string) jsontext.Value {
	if description == "" || schema.Kind() != '{' {
		return schema
	}
	root := rawjson.ParseObject(schema)
	own, _ := jsontext.AppendUnquote(nil, root.Get("description")) // empty if there is none, or it is not text
	if len(own) > 0 && string(own) != description {
		description += "\n\n" + string(own)
	}
	root.Set("description", rawjson.Quote(description))
	return root.Encode()
}

func (f ResponseFormat) validate() error {
	switch f.Type {
	case llm.FormatSchema:
		if f.Schema.Kind() != '{' {
			return fault.Invalid("schema", "must be a JSON Schema")
		}
	case "", freeText, llm.FormatJSON:
		if f.Schema != nil {
			return fault.Invalid("type", "must be json_schema when there is a schema")
		}
	default:
		return fault.Invalid("type", "must be text, json_object or json_schema")
	}
	return nil
}
