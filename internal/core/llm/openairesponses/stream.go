package openairesponses

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/adapter"
)

// A reader is the adapter.Reader of one reply. It passes deltas on to show progress, but makes
// the turn from the finished items.
type reader struct {
	*adapter.ReplyBuilder

	event             event // reused, to spare an allocation for each token
	items             []item
	callsBegun        map[string]bool // by id
	streamedText      strings.Builder // the text that has come in deltas
	streamedReasoning bool            // some reasoning has come in deltas
	ended             bool            // the response has come
}

// ReadBody implements adapter.Reader.
func (r *reader) ReadBody(body []byte) error {
	var resp response
	if err := adapter.Decode(body, &resp); err != nil {
		return err
	}
	if resp.Status == "" && resp.Output == nil && resp.Error == nil {
		return llm.Errorf(llm.Outage, "the reply holds no output: %s", body)
	}
	return r.addResponse(resp)
}

// ReadEvent implements adapter.Reader.
func (r *reader) ReadEvent(data []byte) (last bool, err error) {
	if string(data) == "[DONE]" { // from gateways
		return true, nil
	}
	r.event = event{}
	if err := adapter.Decode(data, &r.event); err != nil {
		return false, err
	}
	if r.event.Type == "error" || r.event.Error != nil {
		return false, adapter.EventError(data)
	}
	switch r.event.Type {
	case "response.output_text.delta":
		r.AddText(string(r.event.Delta))
		r.streamedText.WriteString(string(r.event.Delta))
	case "response.reasoning_summary_text.delta", "response.reasoning_text.delta":
		r.AddReasoning(string(r.event.Delta))
		r.streamedReasoning = true
	case "response.reasoning_summary_part.added":
		r.EndReasoningParagraph()
	case "response.output_item.added":
		if it := r.event.Item; it.Type == callItem {
			r.callsBegun[cmp.Or(it.CallID, it.ID)] = true
		}
	case "response.output_item.done":
		r.items = append(r.items, r.event.Item)
	case "response.completed", "response.incomplete", "response.failed":
		resp := r.event.Response
		resp.Status = cmp.Or(resp.Status, strings.TrimPrefix(r.event.Type, "response."))
		return true, r.addResponse(resp)
	}
	return false, nil
}

// addResponse takes the response with which the reply ends.
func (r *reader) addResponse(resp response) error {
	r.Usage = resp.Usage.neutral()
	if resp.Error != nil {
		return resp.Error.Err()
	}
	r.items = merge(r.items, resp.Output)
	r.ended = true
	var text strings.Builder
	for _, it := range r.items {
		r.addItem(it, &text)
	}
	if unstreamed, ok := strings.CutPrefix(text.String(), r.streamedText.String()); ok {
		r.AddText(unstreamed)
	}
	r.SetFinishReason(resp.Incomplete.Reason, "")
	if resp.Status == "incomplete" {
		r.Truncated = r.Refusal() == ""
	} else {
		r.discardIfUnsound(cmp.Or(resp.Status, "completed"))
	}
	return nil
}

// addItem takes one item of the finished turn. A message's text goes to text instead, as some
// of it has been passed on already.
func (r *reader) addItem(it item, text *strings.Builder) {
	switch {
	case it.Type == messageItem:
		for _, part := range it.Content {
			text.WriteString(part.Text)
			r.AddRefusal(part.Refusal)
		}
	case it.Type == reasoningItem && !r.streamedReasoning:
		for _, part := range slices.Concat(it.Summary, it.Content) {
			r.EndReasoningParagraph()
			r.AddReasoning(part.Text)
		}
	case it.Type == callItem:
		r.AddCall(it.CallID, it.Name, string(it.Arguments))
	}
}

// Finish implements adapter.Reader.
func (r *reader) Finish() (llm.Reply, error) {
	if !r.ended {
		return llm.Reply{}, adapter.UnfinishedError()
	}
	kept := nativeItems(r.items)
	mustGoBack := func(k nativeItem) bool { return k.Phase != "" || k.isReasoning() }
	if !slices.ContainsFunc(kept, mustGoBack) {
		return r.Build(nil) // the text and the calls say it all
	}
	return r.Build(kept)
}
