package openairesponses

import (
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/adapter"
)

// An event is one event of a stream. Its type says which members it has.
type event struct {
	Type     string              `json:"type"`
	Delta    adapter.LooseString `json:"delta"`
	Item     item                `json:"item"`
	Response response            `json:"response"`
	Error    *adapter.ErrorBody  `json:"error"` // from a gateway, in an event of no type
}

// A response is a whole reply, which the last event of a stream also carries.
type response struct {
	Status     string             `json:"status"`
	Output     []item             `json:"output"`
	Usage      usage              `json:"usage"`
	Error      *adapter.ErrorBody `json:"error"`
	Incomplete struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
}

// An item is a message, a piece of reasoning or a call.
type item struct {
	Type      string              `json:"type"`
	ID        string              `json:"id"`
	Status    string              `json:"status"`
	Content   []textPart          `json:"content"`
	Phase     string              `json:"phase"`
	Summary   []textPart          `json:"summary"`
	Encrypted string              `json:"encrypted_content"`
	CallID    string              `json:"call_id"`
	Name      string              `json:"name"`
	Arguments adapter.LooseString `json:"arguments"`
}

type textPart struct {
	Type    string `json:"type"`
	Text    string `json:"text"`
	Refusal string `json:"refusal,omitzero"`
}

// hasReasoningItself reports whether a reasoning item holds the reasoning, in the clear or
// encrypted, and not only an id or a summary.
func (it item) hasReasoningItself() bool { return it.Encrypted != "" || len(it.Content) > 0 }

func joinText(parts []textPart) string {
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(part.Text)
	}
	return text.String()
}

// usage is the API's count of tokens.
type usage struct {
	Input        int64 `json:"input_tokens"`
	Output       int64 `json:"output_tokens"`
	InputDetails struct {
		Cached  int64 `json:"cached_tokens"`
		Written int64 `json:"cache_write_tokens"`
	} `json:"input_tokens_details"`
	OutputDetails struct {
		Reasoning int64 `json:"reasoning_tokens"`
	} `json:"output_tokens_details"`
}

// neutral returns the counts as every provider reports them.
func (u usage) neutral() llm.Usage {
	cached := min(u.Input, u.InputDetails.Cached)
	return llm.Usage{
		Input:      u.Input,
		Cached:     cached,
		CacheWrite: min(u.Input-cached, u.InputDetails.Written),
		Output:     u.Output,
		Reasoning:  u.OutputDetails.Reasoning,
	}
}
