package llmtest_test

import (
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func TestAPieceOfAReplyPastItsBoundsIsNotTriedAgain(t *testing.T) {
	line := strings.Repeat("x", 1<<20)
	for body, want := range map[string]string{
		"data: " + strings.Repeat(line, 8):                      "the limit of 8 MiB",
		strings.Repeat("data: "+line+"\n", 8):                   "the limit of 8 MiB",
		`{"choices": [` + strings.Repeat("{},", 250_001) + "{}": "the limit of 250000 items",
	} {
		failure := newSetup(llmtest.OpenAIChat, true).start(t, llmtest.Turn{Raw: body}).failure()
		expect.Contains(t, failure.Message, want)
		expect.DeepEqual(t, "kind", failure.Kind, llm.Refused)
	}
}

func TestAnErrorIsUnwrappedOnlySoFar(t *testing.T) {
	for wrappers, want := range map[int]string{4: "the cause", 1000: "gave no reason"} {
		body := strings.Repeat(`{"error": `, wrappers) + `{"message": "the cause"}` + strings.Repeat("}", wrappers)
		expect.Contains(t, newSetup(llmtest.OpenAIChat, true).start(t, llmtest.Turn{Raw: body}).failure().Message, want)
	}
}
