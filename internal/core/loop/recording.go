package loop

import (
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A Recording answers a run's calls in place of their backends. The n-th call of
// a tool with some arguments gets the n-th such result. Its JSON form is stored.
type Recording struct {
	Calls []RecordedCall `json:"calls,omitzero"`
}

// A RecordedCall is what a model once asked for, and what came of it.
type RecordedCall struct {
	Name      string `json:"name"`          // as the model knew it
	Arguments string `json:"arguments"`     // as the model wrote them
	Edit      string `json:"edit,omitzero"` // the arguments that a person sent instead

	BuiltIn BuiltIn `json:"built_in,omitzero"`

	Status Status `json:"status"` // OK, Failed or Denied
	Result string `json:"result,omitzero"`
	tool.Media
	Error     string `json:"error,omitzero"`
	Truncated bool   `json:"truncated,omitzero"`

	// These are as in Call. A run with this recording must have their blobs, or their Data.
	Whole tool.Blob   `json:"whole,omitzero"`
	Files []tool.File `json:"files,omitzero"`
}

// Recording returns a recording of the calls that have a result from a backend, a person or a
// search. A replay reads its own results again, as their handles and parts may differ.
func (c *Conversation) Recording() *Recording {
	recording := &Recording{}
	for asked, call := range c.validCalls {
		if !call.hasResult() || call.BuiltIn == ReadResult {
			continue
		}
		recorded := RecordedCall{
			Name:      asked.Name,
			Arguments: asked.Arguments,
			BuiltIn:   call.BuiltIn,
			Status:    call.Status,
			Result:    call.Result,
			Media:     call.Media,
			Error:     call.Error,
			Truncated: call.Truncated,
			Whole:     call.Whole,
			Files:     call.Files,
		}
		if call.Edited {
			recorded.Edit = call.Arguments
		}
		recording.Calls = append(recording.Calls, recorded)
	}
	return recording
}

// WithoutSearches returns the recording for a replay whose tools may not be the same. That
// searches among its own, so that the model is told only of tools that it has.
func (r *Recording) WithoutSearches() *Recording {
	isSearch := func(call RecordedCall) bool { return call.BuiltIn == SearchTools }
	return &Recording{Calls: slices.DeleteFunc(slices.Clone(r.Calls), isSearch)}
}

// validCalls yields the calls that passed validation, each as the model asked for it and as
// it stands now. The others need no recording, as a replay refuses them again by itself. Nor
// do the calls of programs: a replay answers a program whole, and it makes none.
func (c *Conversation) validCalls(yield func(llm.ToolCall, Call) bool) {
	for turn := range c.Turns {
		if turn.Stop != "" {
			continue // no tool was allowed in it
		}
		for i, call := range turn.ModelCalls() {
			if call.Status == Invalid {
				continue
			}
			if !yield(turn.Message.ToolCalls[i], call) {
				return
			}
		}
	}
}

// A playback holds the results of a recording that have not been used, in order.
type playback map[callKey][]*RecordedCall

// A callKey is a tool's name, and arguments in the form of rawjson.Canonical.
type callKey struct{ name, arguments string }

// playbackAfter returns what is left of the recording once c's calls have taken their results.
func (r *Recording) playbackAfter(c *Conversation) playback {
	left := playback{}
	for i, recorded := range r.Calls {
		key := callKey{recorded.Name, rawjson.Canonical(recorded.Arguments)}
		left[key] = append(left[key], &r.Calls[i])
	}
	for asked := range c.validCalls {
		left.take(asked.Name, asked.Arguments)
	}
	return left
}

// take removes and returns the next result for such a call, or nil if none is left.
func (p playback) take(name, arguments string) *RecordedCall {
	key := callKey{name, rawjson.Canonical(arguments)}
	results := p[key]
	if len(results) == 0 {
		return nil
	}
	p[key] = results[1:]
	return results[0]
}

// has reports whether a result is left for a call. A nil playback has none.
func (p playback) has(call *Call) bool {
	return len(p[callKey{call.Name, rawjson.Canonical(call.Arguments)}]) > 0
}

// answer gives a call its recorded result or, if there is none, makes it wait for a response.
// It never waits for approval, so no call of a recorded run can be sent.
func (p playback) answer(call *Call, limits Limits) {
	recorded := p.take(call.Name, call.Arguments)
	switch {
	case recorded == nil:
		call.Status = NeedsResponse
		return
	case recorded.Status == OK && call.BuiltIn == SearchTools: // never cut, as it must stay JSON
		call.Status, call.Result = OK, recorded.Result
	case recorded.Status == OK:
		call.succeed(tool.Result{Text: recorded.Result, Media: recorded.Media}, limits)
	case recorded.Status == Denied:
		call.fail(Denied, recorded.Error, limits)
	default:
		call.fail(Failed, recorded.Error, limits)
	}
	call.Recorded = true
	call.Truncated = call.Truncated || recorded.Truncated
	call.Files = recorded.Files
	if !recorded.Whole.IsZero() {
		call.Whole = recorded.Whole
	}
	if recorded.Edit != "" {
		call.Arguments = recorded.Edit
		call.Edited = true
	}
}
