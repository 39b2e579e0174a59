package openaichat

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/exchange"
)

// A reader is the exchange.Reader of one reply.
type reader struct {
	*exchange.Draft
	forced         bool // the request demands a call
	mayBeInThought bool // the prompt may have ended with a <think> tag

	chunk    chunk // reused, to spare an allocation for each token
	calls    []call
	native   native
	answered bool // a choice has come
	ended    bool // so has a finish reason, or the end of the stream
}

// A call is the sum of its fragments so far.
type call struct {
	index     int
	id        string
	name      string
	arguments exchange.Arguments
	signature string
}

func (r *reader) Whole(body []byte) error {
	if _, err := r.Event(body); err != nil {
		return err
	}
	if !r.answered {
		return exchange.Transient("the reply holds no choices: %s", body)
	}
	r.ended = true
	return nil
}

func (r *reader) Event(data []byte) (last bool, err error) {
	if string(bytes.TrimSpace(data)) == "[DONE]" {
		r.ended = r.answered
		return true, nil
	}
	r.chunk = chunk{Choices: r.chunk.Choices[:0]}
	if err := exchange.Decode(data, &r.chunk); err != nil {
		return false, err
	}
	if usage := cmp.Or(r.chunk.Usage, r.chunk.Groq.Usage); usage != nil {
		r.Usage = usage.neutral()
	}
	if r.chunk.Error != nil {
		return false, r.chunk.Error.Err()
	}
	if why := r.chunk.Groq.Error; why != "" {
		return false, exchange.Report([]byte(why))
	}
	if len(r.chunk.Choices) == 0 {
		return false, nil
	}
	return false, r.addChoice(&r.chunk.Choices[0])
}

func (r *reader) addChoice(c *choice) error {
	if c.Error != nil {
		return c.Error.Err()
	}
	// A message beside deltas would only repeat them.
	if c.Message != nil && !r.answered {
		for i := range c.Message.ToolCalls {
			c.Message.ToolCalls[i].Index = i
		}
		r.addDelta(c.Message)
	} else {
		r.addDelta(&c.Delta)
	}
	r.answered = true
	if c.Usage != nil && r.chunk.Usage == nil {
		r.Usage = c.Usage.neutral()
	}
	r.End(c.FinishReason, "")
	r.End(string(c.NativeReason), "")
	r.ended = r.ended || c.FinishReason != ""
	return nil
}

func (r *reader) addDelta(d *delta) {
	switch {
	case d.ReasoningContent != "":
		r.native.ReasoningIn = inReasoningContent
	case d.Reasoning != "":
		r.native.ReasoningIn = inReasoning
	case d.Content.thinking != "":
		r.native.ReasoningIn = inContent
	}
	r.native.ThinkingSignature = cmp.Or(d.Content.signature, r.native.ThinkingSignature)
	r.Think(cmp.Or(d.ReasoningContent, d.Reasoning, d.Content.thinking))
	r.Say(d.Content.text)
	r.Refuse(d.Refusal)
	r.native.Signature = cmp.Or(d.ExtraContent.Google.Signature, r.native.Signature)
	for _, detail := range d.ReasoningDetails {
		r.native.addDetail(detail)
	}
	for _, f := range d.ToolCalls {
		c := r.callOf(f)
		c.id = cmp.Or(c.id, string(f.ID))
		c.name = cmp.Or(c.name, f.Function.Name)
		c.signature = cmp.Or(c.signature, f.ExtraContent.Google.Signature)
		c.arguments.Add(string(f.Function.Arguments))
	}
}

// callOf returns the call that f belongs to, which may be a new one.
func (r *reader) callOf(f fragment) *call {
	recent := r.calls[max(0, len(r.calls)-exchange.Interleaved):]
	for i, c := range slices.Backward(recent) {
		if c.index != f.Index {
			continue
		}
		if c.continuedBy(f) {
			return &recent[i]
		}
		break
	}
	r.calls = append(r.calls, call{index: f.Index})
	return &r.calls[len(r.calls)-1]
}

// continuedBy tells calls apart that share an index, as all do on some servers.
// Others repeat the id and name in every fragment, or send no ids at all.
func (c call) continuedBy(f fragment) bool {
	switch {
	case f.ID != "" && c.id != "" && string(f.ID) != c.id:
		return false
	case f.Function.Name == "" || c.name == "":
		return true
	case f.Function.Name != c.name:
		return false
	}
	opens := strings.HasPrefix(strings.TrimSpace(string(f.Function.Arguments)), "{")
	return !opens || !c.arguments.Whole()
}

// withoutRepeats drops each call that only says again what the last one at its index, or
// with its id, did. Some servers follow the fragments of a call with the whole of it.
func withoutRepeats(calls []call) (kept []call) {
	lastAt, lastWithID := map[int]int{}, map[string]int{} // positions in kept
	for _, c := range calls {
		if i, ok := lastWithID[c.id]; ok && c.id != "" && kept[i].name == c.name && kept[i].hasArgumentsOf(c) {
			kept[i].signature = cmp.Or(kept[i].signature, c.signature)
			continue
		}
		if i, ok := lastAt[c.index]; ok && kept[i].repeatedBy(c) {
			kept[i].arguments, kept[i].signature = c.arguments, cmp.Or(kept[i].signature, c.signature)
			continue
		}
		lastAt[c.index], lastWithID[c.id], kept = len(kept), len(kept), append(kept, c)
	}
	return kept
}

func (c call) repeatedBy(next call) bool {
	if next.name != c.name || next.id != "" && next.id != c.id {
		return false
	}
	placeholder := c.id != "" && c.arguments.String() == "{}"
	return placeholder || c.hasArgumentsOf(next)
}

func (c call) hasArgumentsOf(other call) bool {
	return exchange.SameArguments(c.arguments.String(), other.arguments.String())
}

func (r *reader) Finish() (llm.Reply, error) {
	if !r.ended {
		return llm.Reply{}, exchange.Unfinished()
	}
	for i, c := range withoutRepeats(r.calls) {
		r.Call(c.id, c.name, c.arguments.String())
		if c.signature != "" {
			r.native.signCall(i, c.signature)
		}
	}
	if r.mayBeInThought {
		r.SplitUnopened()
	}
	r.native.Preamble = r.Preamble()
	reply, err := r.Reply(r.native.orNil())
	answered := err == nil && !reply.Truncated && reply.Refusal == ""
	if r.forced && answered && len(r.calls) == 0 {
		return llm.Reply{}, exchange.Permanent("the model answered without the call that tool_choice demands: " +
			"this model or its server lacks that mode; use tool_choice auto, or another model")
	}
	return reply, err
}
