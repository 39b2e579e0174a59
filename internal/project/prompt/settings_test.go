package prompt_test

import (
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

func TestParallelCallsAndCachingAreOnUnlessSwitchedOff(t *testing.T) {
	for written, want := range map[string]llm.Settings{
		`{}`: {Stream: true},
		`{"parallel_tool_calls": true, "cache": true}`: {Stream: true},
		`{"parallel_tool_calls": false}`:               {Stream: true, SingleCalls: true},
		`{"cache": false}`:                             {Stream: true, NoCache: true},
	} {
		var settings prompt.Settings
		expect.DeepEqual(t, "the error", document.Decode([]byte(written), &settings), nil)
		expect.DeepEqual(t, written, settings.ForModel(), want)
	}
}
