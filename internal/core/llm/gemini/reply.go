package gemini

import (
	"github.com/toolroom-dev/toolroom/internal/core/llm/adapter"
)

// A chunk is one event of a stream, or a whole reply. Anything may be absent.
type chunk struct {
	Candidates []struct {
		Content struct {
			Parts []piece `json:"parts"`
		} `json:"content"`
		Reason  string `json:"finishReason"`
		Message string `json:"finishMessage"`
	} `json:"candidates"`
	Feedback struct {
		BlockReason string `json:"blockReason"`
	} `json:"promptFeedback"`
	Usage usage              `json:"usageMetadata"`
	Error *adapter.ErrorBody `json:"error"`
}

// A piece is some text or a whole call.
type piece struct {
	Text      string `json:"text"`
	Thought   bool   `json:"thought"`
	Signature string `json:"thoughtSignature"`
	Call      *struct {
		ID        string              `json:"id"`
		Name      string              `json:"name"`
		Arguments adapter.LooseString `json:"args"`
	} `json:"functionCall"`
}

// usage is the API's count of tokens. Prompt includes Cached, but Answer does not include Thoughts.
type usage struct {
	Prompt   int64 `json:"promptTokenCount"`
	Cached   int64 `json:"cachedContentTokenCount"`
	Answer   int64 `json:"candidatesTokenCount"`
	Thoughts int64 `json:"thoughtsTokenCount"`
}
