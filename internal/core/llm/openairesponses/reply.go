package openairesponses

import (
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/exchange"
)

type event struct {
	Type     string            `json:"type"`
	Delta    exchange.Loose    `json:"delta"`
	Item     item              `json:"item"`
	Response response          `json:"response"`
	Error    *exchange.Problem `json:"error"` // from a gateway, in an event of no type
}

type response struct {
	Status     string            `json:"status"`
	Output     []item            `json:"output"`
	Usage      usage             `json:"usage"`
	Error      *exchange.Problem `json:"error"`
	Incomplete struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
}

// An item is a message, a piece of reasoning or a call.
type item struct {
	Type      string         `json:"type"`
	ID        string         `json:"id"`
	Status    string         `json:"status"`
	Content   []textPart     `json:"content"`
	Phase     string         `json:"phase"`
	Summary   []textPart     `json:"summary"`
	Encrypted string         `json:"encrypted_content"`
	CallID    string         `json:"call_id"`
	Name      string         `json:"name"`
	Arguments exchange.Loose `json:"arguments"`
}

type textPart struct {
	Type    string `json:"type"`
	Text    string `json:"text"`
	Refusal string `json:"refusal,omitzero"`
}

func join(parts []textPart) string {
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(part.Text)
	}
	return text.String()
}

type usage struct {
	Input        int64 `json:"input_tokens"`
	Output       int64 `json:"output_tokens"`
	InputDetails struct {
		Cached int64 `json:"cached_tokens"`
	} `json:"input_tokens_details"`
	OutputDetails struct {
		Reasoning int64 `json:"reasoning_tokens"`
	} `json:"output_tokens_details"`
}

func (u usage) neutral() llm.Usage {
	return llm.Usage{Input: u.Input, Cached: u.InputDetails.Cached, Output: u.Output, Reasoning: u.OutputDetails.Reasoning}
}
