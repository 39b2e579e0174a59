package responses

import (
	"net/http"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/api/openai"
	"github.com/toolroom-dev/toolroom/internal/api/served"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// An Encoder is the served.Encoder of one response. It builds the response while it says
// each step as an event, so that the last event holds exactly what the others add up to.
type Encoder struct {
	Options Options // of the request

	response Response        // zero until the first event; it has the items that are done
	message  *OutputItem     // nil unless the message is open; it has the parts that are done
	text     strings.Builder // of the message
	hasText  bool            // the message's part for text is open

	events   []served.Event // not yet returned
	sequence int
}

// Whole implements served.Encoder.
func (e *Encoder) Whole(a served.Answer) any {
	e.Text(a.Summary, a.Text)
	e.End(a)
	return e.response
}

// Stopped returns the response of a run that has failed or been cancelled.
func (e *Encoder) Stopped(summary run.Summary, failure *served.Error) Response {
	e.begin(summary)
	e.Fail(failure)
	e.response.Usage = usageOf(summary.Usage)
	if failure.Code == served.CodeCancelled {
		e.response.Status, e.response.Error = cancelled, nil
	}
	return e.response
}

// Text implements served.Encoder.
func (e *Encoder) Text(summary run.Summary, text string) []served.Event {
	e.begin(summary)
	if text != "" {
		e.openText()
		e.text.WriteString(text)
		e.emitInPart(Event{Type: "response.output_text.delta", Delta: text, Logprobs: []struct{}{}})
	}
	return e.takeEvents()
}

// End implements served.Encoder.
func (e *Encoder) End(a served.Answer) []served.Event {
	e.begin(a.Summary)
	if a.Refusal == "" && len(a.Calls) == 0 { // even an empty answer is a message
		e.openText()
	}
	e.closeText()
	if a.Refusal != "" {
		e.addRefusal(a.Refusal)
	}
	status := completed
	if reason := incompleteReason(a); reason != "" {
		status, e.response.IncompleteDetails = incomplete, &Incomplete{Reason: reason}
	}
	e.closeMessage(status)
	for i, call := range a.Calls {
		e.addCall(served.ItemID(callItemPrefix, a.ID, i), call)
	}
	e.response.Status, e.response.Usage = status, usageOf(a.Usage)
	e.emitResponse("response." + string(status))
	return e.takeEvents()
}

func incompleteReason(a served.Answer) string {
	switch a.Ending() {
	case served.EndLength:
		return "max_output_tokens"
	case served.EndFiltered:
		return "content_filter"
	default:
		return ""
	}
}

// Fail implements served.Encoder. OpenAI's clients raise the first of its two events.
func (e *Encoder) Fail(failure *served.Error) []served.Event {
	e.emit(Event{Type: "error", Code: failure.Code, Message: failure.Message, Error: openai.FailureOf(failure).Error})
	if e.message != nil {
		e.message.Status, e.message.Content = incomplete, []OutputPart{outputText(e.text.String())}
		e.response.Output = append(e.response.Output, *e.message)
	}
	e.response.Status, e.response.Error = failed, &Error{Code: "server_error", Message: failure.Message}
	if failure.Status == http.StatusBadRequest {
		e.response.Error.Code = "invalid_prompt"
	}
	e.emitResponse("response.failed")
	return e.takeEvents()
}

func (e *Encoder) begin(summary run.Summary) {
	if e.response.ID != "" {
		return
	}
	e.response = newResponse(summary, e.Options)
	e.emitResponse("response.created")
	e.emitResponse("response.in_progress")
}

func (e *Encoder) openMessage() {
	if e.message != nil {
		return
	}
	id := served.ItemID(messageItemPrefix, e.response.ID, 0)
	e.message = &OutputItem{Type: "message", ID: id, Status: inProgress, Role: llm.RoleAssistant, Content: []OutputPart{}}
	e.openItem(*e.message)
}

func (e *Encoder) closeMessage(status Status) {
	if e.message == nil {
		return
	}
	e.message.Status = status
	e.closeItem(*e.message)
	e.message = nil
}

func (e *Encoder) openText() {
	if !e.hasText {
		e.hasText = true
		e.openPart(outputText(""))
	}
}

func (e *Encoder) closeText() {
	if e.hasText {
		e.hasText = false
		part := outputText(e.text.String())
		e.emitInPart(Event{Type: "response.output_text.done", Text: part.Text, Logprobs: []struct{}{}})
		e.closePart(part)
	}
}

func (e *Encoder) addRefusal(words string) {
	e.openPart(refusal(""))
	e.emitInPart(Event{Type: "response.refusal.delta", Delta: words})
	e.emitInPart(Event{Type: "response.refusal.done", Refusal: words})
	e.closePart(refusal(words))
}

// addCall gives a call's arguments in one piece, as none is passed on before it has been checked.
func (e *Encoder) addCall(itemID string, call served.Call) {
	arguments, index := string(call.Arguments), new(len(e.response.Output))
	item := OutputItem{Type: "function_call", ID: itemID, Status: inProgress, CallID: call.ID, Name: call.Name, Arguments: new("")}
	e.openItem(item)
	e.emit(Event{Type: "response.function_call_arguments.delta", OutputIndex: index, ItemID: itemID, Delta: arguments})
	e.emit(Event{Type: "response.function_call_arguments.done", OutputIndex: index, ItemID: itemID, Name: call.Name, Arguments: arguments})
	item.Status, item.Arguments = completed, &arguments
	e.closeItem(item)
}

func (e *Encoder) openItem(item OutputItem) {
	e.emit(Event{Type: "response.output_item.added", OutputIndex: new(len(e.response.Output)), Item: &item})
}

func (e *Encoder) closeItem(item OutputItem) {
	e.emit(Event{Type: "response.output_item.done", OutputIndex: new(len(e.response.Output)), Item: &item})
	e.response.Output = append(e.response.Output, item)
}

func (e *Encoder) openPart(part OutputPart) {
	e.openMessage()
	e.emitInPart(Event{Type: "response.content_part.added", Part: &part})
}

func (e *Encoder) closePart(part OutputPart) {
	e.emitInPart(Event{Type: "response.content_part.done", Part: &part})
	e.message.Content = append(e.message.Content, part)
}

// emitInPart adds an event about the message's open part.
func (e *Encoder) emitInPart(event Event) {
	event.OutputIndex, event.ItemID, event.ContentIndex = new(len(e.response.Output)), e.message.ID, new(len(e.message.Content))
	e.emit(event)
}

// emitResponse adds an event that has the response as it is now.
func (e *Encoder) emitResponse(eventType string) {
	e.emit(Event{Type: eventType, Response: new(e.response)})
}

func (e *Encoder) emit(event Event) {
	event.Sequence = e.sequence
	e.sequence++
	e.events = append(e.events, served.Event{Name: event.Type, Data: event})
}

func (e *Encoder) takeEvents() (events []served.Event) {
	events, e.events = e.events, nil
	return events
}
