package anthropic

import (
	"cmp"
	"math"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/api/served"
	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A Request asks for the next message of a conversation.
type Request struct {
	Model     string           `json:"model"             doc:"A saved prompt: name, name@3 or name@label. For an owner, also provider/model-id."`
	System    Content          `json:"system,omitzero"   doc:"It follows the prompt's own messages."`
	Messages  []Message        `json:"messages,omitzero"`
	Variables prompt.Variables `json:"variables,omitzero"`
	Metadata  prompt.Variables `json:"metadata,omitzero" doc:"Kept with the run, and read for the variables that variables lacks. Its user_id names your user."`
	Session   string           `json:"session,omitzero"  doc:"In place of the conversation's."`
	Stream    bool             `json:"stream,omitzero"`

	Tools      []Tool     `json:"tools,omitzero" doc:"Their calls come back to you."`
	ToolChoice ToolChoice `json:"tool_choice,omitzero"`

	MaxTokens        *int         `json:"max_tokens,omitzero"`
	Temperature      *float64     `json:"temperature,omitzero"`
	TopP             *float64     `json:"top_p,omitzero"`
	TopK             *int         `json:"top_k,omitzero"`
	FrequencyPenalty *float64     `json:"frequency_penalty,omitzero"`
	PresencePenalty  *float64     `json:"presence_penalty,omitzero"`
	StopSequences    []string     `json:"stop_sequences,omitzero"`
	Thinking         Thinking     `json:"thinking,omitzero"`
	OutputConfig     OutputConfig `json:"output_config,omitzero"`
	OutputFormat     Format       `json:"output_format,omitzero" doc:"The same as output_config.format."`

	served.OtherMembers
}

// UnmarshalJSON passes over unknown members below the top, such as cache_control.
func (r *Request) UnmarshalJSON(data []byte) error {
	type members Request
	return served.DecodeOpen(data, (*members)(r))
}

// Thinking asks the model to reason before it answers. The reasoning stays with the run.
type Thinking struct {
	Type         string `json:"type" enum:"enabled,adaptive,disabled"`
	BudgetTokens int    `json:"budget_tokens,omitzero" doc:"With the type enabled."`
}

// An OutputConfig says how much effort the answer is worth, and what form it is to take.
type OutputConfig struct {
	Effort string `json:"effort,omitzero" enum:"low,medium,high,xhigh,max"`
	Format Format `json:"format,omitzero"`
	served.OtherMembers
}

// A Format asks for structured output.
type Format struct {
	Type   string         `json:"type" enum:"json_schema"`
	Schema jsontext.Value `json:"schema"`
}

func (f Format) isGiven() bool { return f.Type != "" || f.Schema != nil }

var unused = served.Unused{
	Ignored: []string{"cache_control", "context_management", "service_tier", "speed", "diagnostics"},
	Neutral: map[string]string{"mcp_servers": "[]", "inference_geo": `"global"`},
}

// Translate returns the request in the form that all protocols share, or the fault of what
// has no such form.
func (r Request) Translate() (req served.Request, err error) {
	r.Stream = false
	retry := r // the SDKs refuse to wait for many tokens unstreamed, so a client that stops streaming asks for fewer
	retry.MaxTokens, retry.Thinking = nil, Thinking{}
	req = served.Request{
		Protocol: Protocol, Identity: []any{Protocol.Path, r}, RetryIdentity: []any{Protocol.Path, retry},
		Model: r.Model, Variables: r.Variables, Metadata: r.Metadata, Session: r.Session,
		Settings: prompt.Settings{
			MaxTokens: r.MaxTokens, Temperature: r.Temperature, TopP: r.TopP, TopK: r.TopK, Stop: r.StopSequences,
			FrequencyPenalty: r.FrequencyPenalty, PresencePenalty: r.PresencePenalty,
		},
	}
	err = cmp.Or(
		unused.Validate(r.Other),
		fault.Under("output_config", served.Unused{}.Validate(r.OutputConfig.Other)),
		r.setUser(&req),
		r.setTools(&req),
		r.setReasoning(&req),
		r.setFormat(&req),
		r.setMessages(&req),
	)
	return req, err
}

func (r Request) setUser(req *served.Request) error {
	id, isGiven := r.Metadata["user_id"]
	if !isGiven {
		return nil
	}
	err := document.Decode(id, &req.User)
	req.UserKey = req.User
	return fault.Under("metadata.user_id", err)
}

// setReasoning also says what a model gets that does not take the request's own way of
// asking. A client chooses that by the model's name, and the name of a prompt tells it nothing.
func (r Request) setReasoning(req *served.Request) error {
	effort, budget := r.OutputConfig.Effort, r.Thinking.BudgetTokens
	switch r.Thinking.Type {
	case "":
		req.Settings.Reasoning.Effort = effort
	case "adaptive":
		req.Settings.Reasoning.Effort = cmp.Or(effort, "high") // which is Anthropic's default
	case "enabled":
		req.Settings.Reasoning.BudgetTokens = budget
		req.OtherReasoning = &prompt.Reasoning{Effort: cmp.Or(effort, effortFor(budget))}
		r.warnOfEffort(req, "is used only by a model that takes no thinking.budget_tokens")
		return fault.Between("thinking.budget_tokens", budget, 1, math.MaxInt32)
	case "disabled":
		req.Settings.Reasoning.Effort = "none"
		req.OtherReasoning = &prompt.Reasoning{Effort: "low"}
		r.warnOfEffort(req, "is not used, as its thinking is disabled")
	default:
		return fault.Invalid("thinking.type", "must be enabled, adaptive or disabled")
	}
	return nil
}

func (r Request) warnOfEffort(req *served.Request, warning string) {
	if r.OutputConfig.Effort != "" {
		req.Warnings = append(req.Warnings, "the request's output_config.effort "+warning)
	}
}

// effortFor returns the least of the efforts that all models have which covers a budget.
func effortFor(budget int) string {
	for _, effort := range []string{"low", "medium"} {
		if budget <= (llm.Reasoning{Effort: effort}).Budget() {
			return effort
		}
	}
	return "high"
}

func (r Request) setFormat(req *served.Request) error {
	format := r.OutputConfig.Format
	if r.OutputFormat.isGiven() {
		if format.isGiven() {
			return fault.Invalid("output_format", "is the same as output_config.format; give only one of the two")
		}
		format = r.OutputFormat
	}
	switch {
	case !format.isGiven():
		return nil
	case format.Type != "json_schema":
		return fault.Invalid("output_config.format.type", "must be json_schema")
	default:
		req.Settings.ResponseFormat = prompt.ResponseFormat{Type: llm.FormatSchema, Schema: format.Schema}
		return nil
	}
}

// setMessages makes a message of each block of the system prompt, so that they stay apart.
func (r Request) setMessages(req *served.Request) error {
	for i, block := range r.System {
		field := served.Item("system", i)
		if block.Type != "text" {
			return fault.Invalid(field+".type", "must be text")
		}
		instruction := served.NewMessage(llm.RoleSystem, field)
		instruction.Content = llm.Text(block.Text)
		req.Instructions = append(req.Instructions, instruction)
	}
	for i, m := range r.Messages {
		messages, err := m.translate(served.Item("messages", i))
		if err != nil {
			return err
		}
		req.Messages = append(req.Messages, messages...)
	}
	return nil
}
