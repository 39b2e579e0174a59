package openaichat

import (
	"bytes"
	"cmp"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/adapter"
)

// A reader is the adapter.Reader of one reply.
type reader struct {
	*adapter.ReplyBuilder
	forced          bool // the request demands a call
	mayStartInThink bool // the prompt may have ended with a <think> tag

	chunk    chunk // reused, to spare an allocation for each token
	calls    []partialCall
	native   native
	answered bool // a choice has come
	ended    bool // a finish reason has come, or the end of the stream after a choice
}

// ReadBody implements adapter.Reader.
func (r *reader) ReadBody(body []byte) error {
	if _, err := r.ReadEvent(body); err != nil {
		return err
	}
	if !r.answered {
		return llm.Errorf(llm.Outage, "the reply holds no choices: %s", body)
	}
	r.ended = true
	return nil
}

// ReadEvent implements adapter.Reader.
func (r *reader) ReadEvent(data []byte) (last bool, err error) {
	if string(bytes.TrimSpace(data)) == "[DONE]" {
		r.ended = r.answered
		return true, nil
	}
	r.chunk = chunk{Choices: r.chunk.Choices[:0]}
	if err := adapter.Decode(data, &r.chunk); err != nil {
		return false, err
	}
	if usage := cmp.Or(r.chunk.Usage, r.chunk.Groq.Usage); usage != nil {
		r.Usage = usage.neutral()
	}
	if r.chunk.Error != nil {
		return false, r.chunk.Error.Err()
	}
	if why := r.chunk.Groq.Error; why != "" {
		return false, adapter.EventError([]byte(why))
	}
	if len(r.chunk.Choices) == 0 {
		return false, nil
	}
	return false, r.addChoice(&r.chunk.Choices[0])
}

// addChoice takes the first choice of a chunk. No request asks for more than one.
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
	r.SetFinishReason(c.FinishReason, "")
	r.SetFinishReason(string(c.NativeReason), "")
	r.ended = r.ended || c.FinishReason != ""
	return nil
}

// addDelta passes on a delta's text and reasoning, and keeps its calls and what must go back.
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
	r.AddReasoning(cmp.Or(d.ReasoningContent, d.Reasoning, d.Content.thinking))
	r.AddText(d.Content.text)
	r.AddRefusal(d.Refusal)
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

// Finish implements adapter.Reader.
func (r *reader) Finish() (llm.Reply, error) {
	if !r.ended {
		return llm.Reply{}, adapter.UnfinishedError()
	}
	for i, c := range withoutRepeats(r.calls) {
		r.AddCall(c.id, c.name, c.arguments.String())
		if c.signature != "" {
			r.native.signCall(i, c.signature)
		}
	}
	if r.mayStartInThink {
		r.SplitUnopenedReasoning()
	}
	r.native.Preamble = r.TaggedReasoning()
	reply, err := r.Build(r.native.orNil())
	if err != nil {
		return llm.Reply{}, err
	}
	choseToAnswer := len(r.calls) == 0 && !reply.Truncated && reply.Refusal == ""
	if r.forced && choseToAnswer {
		return llm.Reply{}, ignoredChoiceError()
	}
	return reply, nil
}
