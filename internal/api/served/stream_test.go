package served

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// plainText encodes each piece of text as itself.
type plainText struct{ Encoder }

func (plainText) Text(_ run.Summary, text string) []Event { return []Event{{Data: text}} }

// The rest of this package is tested through the API, whose clock cannot be moved.
func TestAQuietStreamIsKeptOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sent []Event
		s := &stream{
			reply:    &Reply{summary: run.Summary{ID: "run_1", Status: run.Running}},
			encoder:  plainText{},
			send:     func(events []Event, _ bool) error { sent = append(sent, events...); return nil },
			lastSent: time.Now(),
		}
		for range 4 {
			time.Sleep(quietTime * 2 / 3)
			if err := s.pass(nil); err != nil {
				t.Fatal(err)
			}
		}
		if !slices.Equal(sent, []Event{{Data: ""}, {Data: ""}}) {
			t.Errorf("it sent %v, want the head and then a sign of life", sent)
		}
	})
}

func TestTheAnswerFollowsReasoningThatWasTakenForText(t *testing.T) {
	for sent, want := range map[string]string{
		"Hm.\n</think>\n\nIt is": "Hm.\n</think>\n\nIt is 12.",
		"Hm":                     "Hm\n\nIt is 12.",
	} {
		var content strings.Builder
		s := &stream{reply: &Reply{summary: run.Summary{ID: "run_1", Status: run.Running}}, encoder: plainText{}, send: func(events []Event, _ bool) error {
			for _, event := range events {
				content.WriteString(event.Data.(string))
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
