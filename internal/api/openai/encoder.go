package openai

import (
	"github.com/toolroom-dev/toolroom/internal/api/served"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// An Encoder is the served.Encoder of one chat completion.
type Encoder struct {
	Options StreamOptions

	header Header // zero until the first chunk
}

// Whole implements served.Encoder.
func (*Encoder) Whole(a served.Answer) any {
	message := Answer{Role: llm.RoleAssistant, Content: &a.Text, ToolCalls: toolCallsOf(a), Refusal: served.OrNull(a.Refusal)}
	if message.ToolCalls != nil || message.Refusal != nil {
		message.Content = served.OrNull(a.Text)
	}
	return Completion{
		Header:  headerOf(a.Summary, "chat.completion"),
		Choices: []Choice{{Message: message, FinishReason: finishReason(a)}},
		Usage:   usageOf(a.Usage),
	}
}

func toolCallsOf(a served.Answer) (calls []ToolCall) {
	for _, call := range a.Calls {
		calls = append(calls, ToolCall{ID: call.ID, Type: "function", Function: FunctionCall{Name: call.Name, Arguments: string(call.Arguments)}})
	}
	return calls
}

// Text implements served.Encoder.
func (e *Encoder) Text(summary run.Summary, text string) []served.Event {
	if hasBegun := e.header.ID != ""; hasBegun && text == "" {
		return nil
	}
	return []served.Event{e.chunk(summary, Delta{Content: text}, nil)}
}

// End implements served.Encoder.
func (e *Encoder) End(a served.Answer) (events []served.Event) {
	if a.Refusal != "" {
		events = append(events, e.chunk(a.Summary, Delta{Refusal: a.Refusal}, nil))
	}
	for i, call := range toolCallsOf(a) {
		events = append(events, e.chunk(a.Summary, Delta{ToolCalls: []CallDelta{{Index: i, ToolCall: call}}}, nil))
	}
	events = append(events, e.chunk(a.Summary, Delta{}, new(finishReason(a))))
	if e.Options.IncludeUsage {
		events = append(events, served.Event{Data: Chunk{Header: e.header, Usage: new(usageOf(a.Usage))}})
	}
	return append(events, served.Event{Data: served.Verbatim("[DONE]")})
}

// Fail implements served.Encoder.
func (*Encoder) Fail(failure *served.Error) []served.Event {
	return []served.Event{{Data: FailureOf(failure)}}
}

// chunk returns the event for a delta. The first has the role.
func (e *Encoder) chunk(summary run.Summary, delta Delta, finishReason *string) served.Event {
	if e.header.ID == "" {
		e.header = headerOf(summary, "chat.completion.chunk")
		delta.Role = llm.RoleAssistant
	}
	return served.Event{Data: Chunk{Header: e.header, Choices: []ChunkChoice{{Delta: delta, FinishReason: finishReason}}}}
}
