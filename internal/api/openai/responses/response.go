package responses

import (
	"cmp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/api/openai"
	"github.com/toolroom-dev/toolroom/internal/api/served"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// A Status says where a response, or one of its items, stands.
type Status string

const (
	inProgress Status = "in_progress"
	completed  Status = "completed"
	incomplete Status = "incomplete"
	failed     Status = "failed"
	cancelled  Status = "cancelled"
)

// A Response is a whole reply, or in a stream what there is of it so far.
type Response struct {
	ID                string         `json:"id"     doc:"The run's."`
	Object            string         `json:"object" enum:"response"`
	CreatedAt         int64          `json:"created_at"`
	Status            Status         `json:"status" enum:"in_progress,completed,incomplete,failed,cancelled"`
	Model             string         `json:"model"  doc:"The prompt and its version, as name@3, or the bare model."`
	Output            []OutputItem   `json:"output"`
	Usage             *Usage         `json:"usage"`
	Error             *Error         `json:"error"`
	IncompleteDetails *Incomplete    `json:"incomplete_details"`
	Metadata          jsontext.Value `json:"metadata"`
	Store             bool           `json:"store" doc:"Always true, as every request is a run."`

	// These are as the request had them.
	Instructions       *string    `json:"instructions"`
	PreviousResponseID *string    `json:"previous_response_id"`
	Tools              []Tool     `json:"tools"`
	ToolChoice         ToolChoice `json:"tool_choice"`
	ParallelToolCalls  bool       `json:"parallel_tool_calls"`
	Temperature        *float64   `json:"temperature"`
	TopP               *float64   `json:"top_p"`
	MaxOutputTokens    *int       `json:"max_output_tokens"`
	Reasoning          Reasoning  `json:"reasoning"`
	Text               Text       `json:"text"`
}

// newResponse returns a run's response before it has any output.
func newResponse(summary run.Summary, o Options) Response {
	o.Text.Format.Type = cmp.Or(o.Text.Format.Type, "text")
	return Response{
		ID: summary.ID, Object: "response", CreatedAt: summary.CreatedAt.Unix(), Status: inProgress,
		Model: served.ModelName(summary), Metadata: summary.Metadata, Store: true,

		Instructions: served.OrNull(o.Instructions), PreviousResponseID: served.OrNull(o.PreviousResponseID),
		Tools: o.Tools, ToolChoice: o.ToolChoice, ParallelToolCalls: *cmp.Or(o.ParallelToolCalls, new(true)),
		Temperature: o.Temperature, TopP: o.TopP, MaxOutputTokens: o.MaxOutputTokens, Reasoning: Reasoning{Effort: o.Reasoning.Effort}, Text: o.Text,
	}
}

// An Error says why a response has failed.
type Error struct {
	_       struct{} `nullable:"true"`
	Code    string   `json:"code" enum:"server_error,invalid_prompt"`
	Message string   `json:"message"`
}

// Incomplete says why an answer was cut short.
type Incomplete struct {
	_      struct{} `nullable:"true"`
	Reason string   `json:"reason" enum:"max_output_tokens,content_filter"`
}

// An OutputItem is the model's message, or one call of the caller's tools.
type OutputItem struct {
	Type   string `json:"type" enum:"message,function_call"`
	ID     string `json:"id"`
	Status Status `json:"status" enum:"in_progress,completed,incomplete"`

	Role    llm.Role     `json:"role,omitzero" enum:"assistant"`
	Content []OutputPart `json:"content,omitzero"`

	CallID    string  `json:"call_id,omitzero"`
	Name      string  `json:"name,omitzero"`
	Arguments *string `json:"arguments,omitzero"`
}

// An OutputPart is a message's text, or the words of a refusal.
type OutputPart struct {
	Type        string     `json:"type" enum:"output_text,refusal"`
	Text        *string    `json:"text,omitzero"`
	Annotations []struct{} `json:"annotations,omitzero" doc:"Always empty."`
	Refusal     *string    `json:"refusal,omitzero"`
}

func outputText(text string) OutputPart {
	return OutputPart{Type: "output_text", Text: &text, Annotations: []struct{}{}}
}

func refusal(words string) OutputPart { return OutputPart{Type: "refusal", Refusal: &words} }

// Usage counts the tokens of all the turns of one request.
type Usage struct {
	_             struct{}               `nullable:"true"`
	Input         int64                  `json:"input_tokens"`
	Output        int64                  `json:"output_tokens"`
	Total         int64                  `json:"total_tokens"`
	InputDetails  InputDetails           `json:"input_tokens_details"`
	OutputDetails openai.ReasoningTokens `json:"output_tokens_details"`
}

// InputDetails count those of the input's tokens that were read from a provider's cache, or written to it.
type InputDetails struct {
	Cached  int64 `json:"cached_tokens"`
	Written int64 `json:"cache_write_tokens"`
}

func usageOf(u llm.Usage) *Usage {
	return &Usage{
		Input: u.Input, Output: u.Output, Total: u.Input + u.Output,
		InputDetails: InputDetails{u.Cached, u.CacheWrite}, OutputDetails: openai.ReasoningTokens{Tokens: u.Reasoning},
	}
}

// An Event is a step of a streamed response. It has the members that go with its type.
type Event struct {
	Type     string    `json:"type"`
	Sequence int       `json:"sequence_number"`
	Response *Response `json:"response,omitzero"`

	OutputIndex  *int        `json:"output_index,omitzero"`
	Item         *OutputItem `json:"item,omitzero"`
	ItemID       string      `json:"item_id,omitzero"`
	ContentIndex *int        `json:"content_index,omitzero"`
	Part         *OutputPart `json:"part,omitzero"`

	Delta     string     `json:"delta,omitzero"`
	Text      *string    `json:"text,omitzero"`
	Logprobs  []struct{} `json:"logprobs,omitzero" doc:"Always empty."`
	Refusal   string     `json:"refusal,omitzero"`
	Name      string     `json:"name,omitzero"`
	Arguments string     `json:"arguments,omitzero"`

	// The event error has its code and message twice, as clients read one or the other.
	Code    string        `json:"code,omitzero"`
	Message string        `json:"message,omitzero"`
	Error   *openai.Error `json:"error,omitzero"`
}
