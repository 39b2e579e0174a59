package openai

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// The rest of this package is tested through the API, whose clock cannot be moved.
func TestAQuietStreamIsKeptOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sizes []int
		s := &stream{
			reply:    &Reply{summary: run.Summary{ID: "run_1", Status: run.Running}},
			send:     func(chunks []Chunk, _ bool) error { sizes = append(sizes, len(chunks)); return nil },
			lastSent: time.Now(),
		}
		for range 4 {
			time.Sleep(quietTime * 2 / 3)
			if err := s.pass(nil); err != nil {
				t.Fatal(err)
			}
		}
		if !slices.Equal(sizes, []int{1, 0}) {
			t.Errorf("it sent %v chunks, want the role and then a sign of life", sizes)
		}
	})
}

func TestTheAnswerFollowsReasoningThatWasTakenForText(t *testing.T) {
	for sent, want := range map[string]string{
		"Hm.\n</think>\n\nIt is": "Hm.\n</think>\n\nIt is 12.",
		"Hm":                     "Hm\n\nIt is 12.",
	} {
		var content strings.Builder
		s := &stream{reply: &Reply{summary: run.Summary{ID: "run_1", Status: run.Running}}, send: func(chunks []Chunk, _ bool) error {
			for _, chunk := range chunks {
				content.WriteString(chunk.Choices[0].Delta.Content)
			}
			return nil
		}}
		err := s.pass([]run.Event{
			{Data: &run.DeltaEvent{Text: sent}},
			{Data: &run.ResetEvent{}},
			{Data: &run.DeltaEvent{Text: "It is 12.", Reasoning: "Hm."}},
			{Data: &run.TurnEvent{Message: prompt.Message{Reasoning: "Hm."}}},
		})
		if got := content.String(); err != nil || got != want {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
}
