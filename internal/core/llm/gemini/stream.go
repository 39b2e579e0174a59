package gemini

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/exchange"
)

// A chunk is one event of a stream, or a whole reply. Anything may be absent.
type chunk struct {
	Candidates []struct {
		Content struct {
			Parts []piece `json:"parts"`
		} `json:"content"`
		Reason  string `json:"finishReason"`
		Message string `json:"finishMessage"`
	} `json:"candidates"`
	Feedback struct {
		BlockReason string `json:"blockReason"`
	} `json:"promptFeedback"`
	Usage usage             `json:"usageMetadata"`
	Error *exchange.Problem `json:"error"`
}

// A piece is some text or a whole call.
type piece struct {
	Text      string `json:"text"`
	Thought   bool   `json:"thought"`
	Signature string `json:"thoughtSignature"`
	Call      *struct {
		ID        string         `json:"id"`
		Name      string         `json:"name"`
		Arguments exchange.Loose `json:"args"`
	} `json:"functionCall"`
}

type usage struct {
	Prompt   int64 `json:"promptTokenCount"`
	Cached   int64 `json:"cachedContentTokenCount"`
	Answer   int64 `json:"candidatesTokenCount"`
	Thoughts int64 `json:"thoughtsTokenCount"`
}

// A reader is the exchange.Reader of one reply.
type reader struct {
	*exchange.Draft

	native   []part          // the turn as it goes back, with an empty call in the place of each
	text     strings.Builder // what is not yet in native
	answered bool            // text or a call has come
	reason   string
	message  string
}

func (r *reader) Whole(body []byte) error {
	if _, err := r.Event(body); err != nil {
		return err
	}
	if !r.answered && r.reason == "" && r.Refusal() == "" {
		return exchange.Transient("the reply holds no candidates: %s", body)
	}
	r.reason = cmp.Or(r.reason, "STOP")
	return nil
}

// Event never knows that it has the last: no mark ends a stream, and usage may
// follow the finish reason.
func (r *reader) Event(data []byte) (last bool, err error) {
	var c chunk
	if err := exchange.Decode(data, &c); err != nil {
		return false, err
	}
	switch {
	case c.Error != nil:
		return false, c.Error.Err()
	case specified(c.Feedback.BlockReason) != "":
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
		r.reason, r.message = cmp.Or(specified(candidate.Reason), r.reason), cmp.Or(candidate.Message, r.message)
	}
	return false, nil
}

// specified returns a value of an enum, or "" for its zero, which some servers spell out.
func specified(reason string) string {
	if strings.HasSuffix(reason, "_UNSPECIFIED") {
		return ""
	}
	return reason
}

func (r *reader) add(p piece) {
	if p.Thought {
		r.Think(p.Text)
	} else {
		r.Say(p.Text)
		r.answered = r.answered || p.Text != "" || p.Call != nil
	}
	switch {
	case p.Call != nil:
		r.Call(p.Call.ID, p.Call.Name, string(p.Call.Arguments))
		r.endText()
		r.native = append(r.native, part{Call: &functionCall{}, Signature: p.Signature})
	case p.Signature != "": // a signed part may not be merged with another
		r.endText()
		r.native = append(r.native, part{Text: new(p.Text), Thought: p.Thought, Signature: p.Signature})
	case !p.Thought:
		r.text.WriteString(p.Text)
	}
}

func (r *reader) endText() {
	if r.text.Len() > 0 {
		r.native = append(r.native, part{Text: new(r.text.String())})
		r.text.Reset()
	}
}

func (r *reader) Finish() (llm.Reply, error) {
	if err := r.judge(); err != nil {
		return llm.Reply{}, err
	}
	r.endText()
	if slices.ContainsFunc(r.native, func(p part) bool { return p.Signature != "" }) {
		return r.Reply(r.native)
	}
	return r.Reply(nil)
}

// judge reads the finish reason. One that is not known spoils only an empty turn.
func (r *reader) judge() error {
	r.End(r.reason, r.message)
	switch {
	case r.Refusal() != "": // a blocked prompt has no finish reason
	case r.reason == "":
		return exchange.Unfinished()
	case r.reason == "MISSING_THOUGHT_SIGNATURE":
		return exchange.Permanent("the model refused the conversation (%s)", r.reason)
	case r.reason != "STOP" && !r.Truncated && !r.answered:
		r.Break(r.reason, r.message)
	}
	return nil
}
