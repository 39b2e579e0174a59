package openairesponses

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/exchange"
)

// A reader is the exchange.Reader of one reply. Deltas only show progress: the
// items count once the turn has ended.
type reader struct {
	*exchange.Draft

	event      event // reused, to spare an allocation for each token
	items      []item
	callsBegun map[string]bool // by id
	said       strings.Builder // the text that has come in deltas
	thought    bool            // reasoning has come in deltas
	ended      bool
}

func (r *reader) Whole(body []byte) error {
	var resp response
	if err := exchange.Decode(body, &resp); err != nil {
		return err
	}
	if resp.Status == "" && resp.Output == nil && resp.Error == nil {
		return exchange.Transient("the reply holds no output: %s", body)
	}
	return r.end(resp)
}

func (r *reader) Event(data []byte) (last bool, err error) {
	if string(data) == "[DONE]" { // from gateways
		return true, nil
	}
	r.event = event{}
	if err := exchange.Decode(data, &r.event); err != nil {
		return false, err
	}
	if r.event.Type == "error" || r.event.Error != nil {
		return false, exchange.Report(data)
	}
	switch r.event.Type {
	case "response.output_text.delta":
		r.Say(string(r.event.Delta))
		r.said.WriteString(string(r.event.Delta))
	case "response.reasoning_summary_text.delta", "response.reasoning_text.delta":
		r.Think(string(r.event.Delta))
		r.thought = true
	case "response.reasoning_summary_part.added":
		r.EndThought()
	case "response.output_item.added":
		if it := r.event.Item; it.Type == callItem {
			r.callsBegun[cmp.Or(it.CallID, it.ID)] = true
		}
	case "response.output_item.done":
		r.items = append(r.items, r.event.Item)
	case "response.completed", "response.incomplete", "response.failed":
		resp := r.event.Response
		resp.Status = cmp.Or(resp.Status, strings.TrimPrefix(r.event.Type, "response."))
		return true, r.end(resp)
	}
	return false, nil
}

func (r *reader) end(resp response) error {
	r.Usage = resp.Usage.neutral()
	if resp.Error != nil {
		return resp.Error.Err()
	}
	r.items, r.ended = merge(r.items, resp.Output), true
	var text strings.Builder
	calls, whole := 0, true
	for _, it := range r.items {
		r.add(it, &text)
		if it.Type == callItem {
			calls, whole = calls+1, whole && it.Status != "incomplete"
		}
	}
	if rest, ok := strings.CutPrefix(text.String(), r.said.String()); ok {
		r.Say(rest)
	}
	r.End(resp.Incomplete.Reason, "")
	switch status := cmp.Or(resp.Status, "completed"); {
	case status == "incomplete":
		r.Truncated = r.Refusal() == ""
	case status != "completed":
		r.Break(status, "")
	case !whole || calls < len(r.callsBegun):
		r.Break("a call was begun and never finished", "")
	}
	return nil
}

// add takes in an item of the finished turn, but for its text, which it adds to text.
func (r *reader) add(it item, text *strings.Builder) {
	switch {
	case it.Type == messageItem:
		for _, part := range it.Content {
			text.WriteString(part.Text)
			r.Refuse(part.Refusal)
		}
	case it.Type == reasoningItem && !r.thought:
		for _, part := range slices.Concat(it.Summary, it.Content) {
			r.EndThought()
			r.Think(part.Text)
		}
	case it.Type == callItem:
		r.Call(it.CallID, it.Name, string(it.Arguments))
	}
}

func (r *reader) Finish() (llm.Reply, error) {
	if !r.ended {
		return llm.Reply{}, exchange.Unfinished()
	}
	kept := keep(r.items)
	if !slices.ContainsFunc(kept, func(k keptItem) bool { return k.Phase != "" || k.isReasoning() }) {
		return r.Reply(nil)
	}
	return r.Reply(kept)
}
