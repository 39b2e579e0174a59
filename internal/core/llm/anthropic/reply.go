package anthropic

import (
	"cmp"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/adapter"
)

// An event is one event of a stream, or a whole reply.
type event struct {
	Type  string `json:"type"`
	Index int    `json:"index"`
	Start piece  `json:"content_block"`
	Delta struct {
		piece
		stop
	} `json:"delta"`
	Message struct {
		Usage usage `json:"usage"`
	} `json:"message"`
	Usage usage              `json:"usage"`
	Error *adapter.ErrorBody `json:"error"`

	// Of a whole reply.
	Content []piece `json:"content"`
	stop
}

// A piece is a block, its start, or an addition to it.
type piece struct {
	Type        string              `json:"type"`
	Text        string              `json:"text"`
	Thinking    string              `json:"thinking"`
	Signature   string              `json:"signature"`
	Data        string              `json:"data"`
	ID          string              `json:"id"`
	Name        string              `json:"name"`
	Input       adapter.LooseString `json:"input"`
	PartialJSON string              `json:"partial_json"`
}

// stop says why the turn ended.
type stop struct {
	Reason   string `json:"stop_reason"`
	Sequence string `json:"stop_sequence"`
	Details  struct {
		Explanation string `json:"explanation"`
	} `json:"stop_details"`
}

// usage is the API's count of tokens, whose three kinds of input do not overlap.
type usage struct {
	Input         int64 `json:"input_tokens"` // only what no cache took part in
	CacheWrites   int64 `json:"cache_creation_input_tokens"`
	CacheReads    int64 `json:"cache_read_input_tokens"`
	Output        int64 `json:"output_tokens"`
	OutputDetails struct {
		Thinking int64 `json:"thinking_tokens"`
	} `json:"output_tokens_details"`
}

// update merges in later counts. They are cumulative, and any may be absent.
func (u *usage) update(later usage) {
	u.Input = cmp.Or(later.Input, u.Input)
	u.CacheWrites = cmp.Or(later.CacheWrites, u.CacheWrites)
	u.CacheReads = cmp.Or(later.CacheReads, u.CacheReads)
	u.Output = cmp.Or(later.Output, u.Output)
	u.OutputDetails = cmp.Or(later.OutputDetails, u.OutputDetails)
}

// neutral returns the counts as every provider reports them.
func (u *usage) neutral() llm.Usage {
	return llm.Usage{
		Input:      u.Input + u.CacheWrites + u.CacheReads,
		Cached:     u.CacheReads,
		CacheWrite: u.CacheWrites,
		Output:     u.Output,
		Reasoning:  u.OutputDetails.Thinking,
	}
}
