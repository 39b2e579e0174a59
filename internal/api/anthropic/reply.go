package anthropic

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/api/served"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// A Reply is the model's message, or at the start of a stream its head.
type Reply struct {
	ID      string       `json:"id"    doc:"The run's."`
	Type    string       `json:"type"  enum:"message"`
	Role    llm.Role     `json:"role"  enum:"assistant"`
	Model   string       `json:"model" doc:"The prompt and its version, as name@3, or the bare model."`
	Content []ReplyBlock `json:"content"`
	Stop
	Usage Usage `json:"usage"`
}

func headOf(summary run.Summary) Reply {
	return Reply{ID: summary.ID, Type: "message", Role: llm.RoleAssistant, Model: served.ModelName(summary)}
}

// A ReplyBlock is the model's text, or one call of the caller's tools.
type ReplyBlock struct {
	Type  string         `json:"type" enum:"text,tool_use"`
	Text  *string        `json:"text,omitzero"`
	ID    string         `json:"id,omitzero"`
	Name  string         `json:"name,omitzero"`
	Input jsontext.Value `json:"input,omitzero"`
}

func textBlock(text string) ReplyBlock { return ReplyBlock{Type: "text", Text: &text} }

func callBlock(call served.Call) ReplyBlock {
	return ReplyBlock{Type: "tool_use", ID: call.ID, Name: call.Name, Input: call.Arguments}
}

// A Stop says why a reply ends. All its members are null until it has.
type Stop struct {
	Reason   *string  `json:"stop_reason"   doc:"end_turn, tool_use, max_tokens, stop_sequence or refusal"`
	Sequence *string  `json:"stop_sequence" doc:"The one that ended the turn, if the provider has said so."`
	Details  *Refusal `json:"stop_details"`
}

// A Refusal has the words in which the model or its provider declined to answer.
type Refusal struct {
	_           struct{} `nullable:"true"`
	Type        string   `json:"type" enum:"refusal"`
	Explanation string   `json:"explanation"`
}

func stopOf(a served.Answer) Stop {
	switch {
	case a.Refusal != "":
		return Stop{Reason: new("refusal"), Details: &Refusal{Type: "refusal", Explanation: a.Refusal}}
	case a.Ending() == served.EndCalls:
		return Stop{Reason: new("tool_use")}
	case a.Ending() == served.EndLength:
		return Stop{Reason: new("max_tokens")}
	case a.StopSequence != "":
		return Stop{Reason: new("stop_sequence"), Sequence: &a.StopSequence}
	default:
		return Stop{Reason: new("end_turn")}
	}
}

// Usage counts the tokens of all the turns of one request. The three counts of input do not overlap.
type Usage struct {
	Input         int64         `json:"input_tokens" doc:"Those that were neither read from a cache nor written to one."`
	CacheWrite    int64         `json:"cache_creation_input_tokens"`
	CacheRead     int64         `json:"cache_read_input_tokens"`
	Output        int64         `json:"output_tokens"`
	OutputDetails OutputDetails `json:"output_tokens_details"`
}

// OutputDetails count those of the output's tokens that the model spent on reasoning.
type OutputDetails struct {
	Thinking int64 `json:"thinking_tokens"`
}

func usageOf(u llm.Usage) Usage {
	return Usage{
		Input: max(0, u.Input-u.Cached-u.CacheWrite), CacheWrite: u.CacheWrite, CacheRead: u.Cached,
		Output: u.Output, OutputDetails: OutputDetails{u.Reasoning},
	}
}

// A TokenCount is the size of a request.
type TokenCount struct {
	Input int `json:"input_tokens" doc:"Toolroom's estimate, and no provider's count."`
}

// An Event is a step of a streamed reply. It has the members that go with its type.
type Event struct {
	Type    string      `json:"type" enum:"message_start,content_block_start,content_block_delta,content_block_stop,message_delta,message_stop,ping"`
	Message *Reply      `json:"message,omitzero"`
	Index   *int        `json:"index,omitzero"`
	Block   *ReplyBlock `json:"content_block,omitzero"`
	Delta   any         `json:"delta,omitzero" doc:"A piece of a block, or in message_delta why the reply ends."`
	Usage   *Usage      `json:"usage,omitzero"`
}

// A blockDelta is a piece of a text, or the whole input of a call.
type blockDelta struct {
	Type        string `json:"type"`
	Text        string `json:"text,omitzero"`
	PartialJSON string `json:"partial_json,omitzero"`
}
