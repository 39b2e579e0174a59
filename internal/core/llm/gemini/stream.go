package gemini

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/adapter"
)

// A reader is the adapter.Reader of one reply.
type reader struct {
	*adapter.ReplyBuilder

	native   []part          // the turn as it must go back, with a placeholder for each call
	text     strings.Builder // what is not yet in native
	answered bool            // text or a call has come
	reason   string          // the finish reason, once it has come
	message  string          // the provider's explanation of it
}

// ReadBody implements adapter.Reader.
func (r *reader) ReadBody(body []byte) error {
	if _, err := r.ReadEvent(body); err != nil {
		return err
	}
	if !r.answered && r.reason == "" && r.Refusal() == "" {
		return llm.Errorf(llm.Outage, "the reply holds no candidates: %s", body)
	}
	r.reason = cmp.Or(r.reason, "STOP")
	return nil
}

// ReadEvent implements adapter.Reader. It never reports the last event, because nothing marks
// the end of a stream, and usage may follow the finish reason.
func (r *reader) ReadEvent(data []byte) (last bool, err error) {
	var c chunk
	if err := adapter.Decode(data, &c); err != nil {
		return false, err
	}
	if c.Error != nil {
		return false, c.Error.Err()
	}
	if omitUnspecified(c.Feedback.BlockReason) != "" {
		r.Withhold(c.Feedback.BlockReason)
	}
	if u := c.Usage; u != (usage{}) {
		r.Usage = llm.Usage{Input: u.Prompt, Cached: u.Cached, Output: u.Answer + u.Thoughts, Reasoning: u.Thoughts}
	}
	if len(c.Candidates) > 0 {
		candidate := &c.Candidates[0]
		for _, p := range candidate.Content.Parts {
			r.add(p)
		}
		r.reason = cmp.Or(omitUnspecified(candidate.Reason), r.reason)
		r.message = cmp.Or(candidate.Message, r.message)
	}
	return false, nil
}

// omitUnspecified returns "" for the zero value of an enum, which some servers spell out.
func omitUnspecified(reason string) string {
	if strings.HasSuffix(reason, "_UNSPECIFIED") {
		return ""
	}
	return reason
}

// add passes a piece on, and keeps what must go back of it.
func (r *reader) add(p piece) {
	if p.Thought {
		r.AddReasoning(p.Text)
	} else {
		r.AddText(p.Text)
		r.answered = r.answered || p.Text != "" || p.Call != nil
	}
	switch {
	case p.Call != nil:
		r.AddCall(p.Call.ID, p.Call.Name, string(p.Call.Arguments))
		r.flushText()
		r.native = append(r.native, part{Call: &functionCall{}, Signature: p.Signature})
	case p.Signature != "": // a signed part may not be merged with another
		r.flushText()
		r.native = append(r.native, part{Text: new(p.Text), Thought: p.Thought, Signature: p.Signature})
	case !p.Thought:
		r.text.WriteString(p.Text)
	}
}

// flushText makes one part of the unsigned text that has come since the last part.
func (r *reader) flushText() {
	if r.text.Len() > 0 {
		r.native = append(r.native, part{Text: new(r.text.String())})
		r.text.Reset()
	}
}

// Finish implements adapter.Reader.
func (r *reader) Finish() (llm.Reply, error) {
	r.SetFinishReason(r.reason, r.message)
	if err := r.finishError(); err != nil {
		return llm.Reply{}, err
	}
	r.flushText()
	if slices.ContainsFunc(r.native, func(p part) bool { return p.Signature != "" }) {
		return r.Build(r.native)
	}
	return r.Build(nil) // without a signature, the text and the calls say it all
}
