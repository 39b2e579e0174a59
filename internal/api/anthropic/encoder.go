package anthropic

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/api/served"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// An Encoder is the served.Encoder of one reply. The zero value is ready for use.
type Encoder struct {
	begun   bool
	hasText bool // the first block is a text, which stays open until the end
}

// Whole implements served.Encoder.
func (*Encoder) Whole(a served.Answer) any {
	reply := headOf(a.Summary)
	if a.Text != "" { // Anthropic's API has no empty block
		reply.Content = append(reply.Content, textBlock(a.Text))
	}
	for _, call := range a.Calls {
		reply.Content = append(reply.Content, callBlock(call))
	}
	reply.Stop, reply.Usage = stopOf(a), usageOf(a.Usage)
	return reply
}

// Text implements served.Encoder.
func (e *Encoder) Text(summary run.Summary, text string) []served.Event {
	events := e.begin(summary)
	if text == "" {
		return named(append(events, Event{Type: "ping"}))
	}
	if !e.hasText {
		e.hasText = true
		events = append(events, Event{Type: "content_block_start", Index: new(0), Block: new(textBlock(""))})
	}
	return named(append(events, Event{Type: "content_block_delta", Index: new(0), Delta: blockDelta{Type: "text_delta", Text: text}}))
}

// End implements served.Encoder. Only its usage is true: at the start, none is known.
func (e *Encoder) End(a served.Answer) []served.Event {
	events, blocks := e.begin(a.Summary), 0
	if e.hasText {
		events = append(events, Event{Type: "content_block_stop", Index: new(0)})
		blocks++
	}
	for i, call := range a.Calls {
		index, start := new(blocks+i), callBlock(call)
		start.Input = jsontext.Value("{}")
		events = append(events,
			Event{Type: "content_block_start", Index: index, Block: &start},
			Event{Type: "content_block_delta", Index: index, Delta: blockDelta{Type: "input_json_delta", PartialJSON: string(call.Arguments)}},
			Event{Type: "content_block_stop", Index: index})
	}
	return named(append(events, Event{Type: "message_delta", Delta: stopOf(a), Usage: new(usageOf(a.Usage))}, Event{Type: "message_stop"}))
}

// Fail implements served.Encoder.
func (*Encoder) Fail(failure *served.Error) []served.Event {
	return []served.Event{{Name: "error", Data: FailureOf(failure)}}
}

// begin returns the first event, unless it has been returned before.
func (e *Encoder) begin(summary run.Summary) []Event {
	if e.begun {
		return nil
	}
	e.begun = true
	return []Event{{Type: "message_start", Message: new(headOf(summary))}}
}

// named gives each event its type for a name.
func named(events []Event) []served.Event {
	sent := make([]served.Event, len(events))
	for i, event := range events {
		sent[i] = served.Event{Name: event.Type, Data: event}
	}
	return sent
}
