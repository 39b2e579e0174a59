package loop

import (
	"cmp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A Recording answers a run's calls in place of their backends. The n-th call of a tool with
// some arguments gets the n-th such result. Any other gets a result that is for all of its
// tool's calls, or else goes to the mocks. Its JSON form is stored.
type Recording struct {
	Calls []RecordedCall `json:"calls,omitzero"`
	Mocks []Mock         `json:"mocks,omitzero"`
}

// A RecordedCall is what a model once asked for, and what came of it.
type RecordedCall struct {
	Name      string `json:"name"`          // as the model knew it
	Arguments string `json:"arguments"`     // as the model wrote them
	Edit      string `json:"edit,omitzero"` // the arguments that a person sent instead

	// AnyArguments is set in place of Arguments. Several such results of a tool are given in
	// order, and the last stays.
	AnyArguments bool `json:"any_arguments,omitzero"`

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
		if !call.HasResult() || call.BuiltIn == ReadResult {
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
	return &Recording{Calls: slices.DeleteFunc(slices.Clone(r.Calls), isSearch), Mocks: r.Mocks}
}

// ForFork returns the recording for a fork of c, which is a run with this one. It answers calls as this
// does, but simulates and sends none: such a call gets the result that it had in c, or waits for a person.
func (r *Recording) ForFork(c *Conversation) *Recording {
	fromElsewhere := map[callKey]bool{}
	for asked, call := range c.validCalls {
		if call.HasResult() && !call.Recorded {
			fromElsewhere[callKey{asked.Name, rawjson.Canonical(asked.Arguments)}] = true
		}
	}
	fork := c.Recording()
	fork.Calls = slices.DeleteFunc(fork.Calls, func(call RecordedCall) bool { return !fromElsewhere[call.key()] })
	for _, call := range r.Calls {
		if !fromElsewhere[call.key()] {
			fork.Calls = append(fork.Calls, call)
		}
	}
	for _, m := range r.Mocks {
		m.Simulated, m.Live = false, false
		fork.Mocks = append(fork.Mocks, m)
	}
	return fork
}

// Results yields every result of the recording, and of its mocks.
func (r *Recording) Results(yield func(*RecordedCall) bool) {
	for i := range r.Calls {
		if !yield(&r.Calls[i]) {
			return
		}
	}
	for _, m := range r.Mocks {
		if m.Result != nil && !yield(m.Result) {
			return
		}
	}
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

// A playback is what is left of a recording, as a run's calls take their results from it.
type playback struct {
	results map[callKey][]*RecordedCall // in order
	mocks   []Mock
	mocked  map[string]int // how many calls each mock has taken, by its ID
}

// A callKey is a tool's name, and arguments in the form of rawjson.Canonical. A result that
// is for all of a tool's calls has none.
type callKey struct{ name, arguments string }

func (r *RecordedCall) key() callKey {
	if r.AnyArguments {
		return callKey{name: r.Name}
	}
	return callKey{r.Name, rawjson.Canonical(r.Arguments)}
}

// playbackAfter returns what is left of the recording once c's calls have taken their results.
// It is nil for a nil recording.
func (r *Recording) playbackAfter(c *Conversation) *playback {
	if r == nil {
		return nil
	}
	left := &playback{results: map[callKey][]*RecordedCall{}, mocks: r.Mocks, mocked: map[string]int{}}
	for i, recorded := range r.Calls {
		key := recorded.key()
		left.results[key] = append(left.results[key], &r.Calls[i])
	}
	for asked := range c.validCalls {
		left.take(asked.Name, asked.Arguments)
	}
	for turn := range c.Turns {
		for _, call := range turn.Calls {
			left.mocked[call.Mock]++
			if call.ParentID != "" && call.Recorded {
				left.take(call.Name, cmp.Or(call.Asked, call.Arguments))
			}
		}
	}
	return left
}

// take returns the next result for such a call, or nil if none is left.
func (p *playback) take(name, arguments string) *RecordedCall {
	own := callKey{name, rawjson.Canonical(arguments)}
	if results := p.results[own]; len(results) > 0 {
		p.results[own] = results[1:]
		return results[0]
	}
	shared := callKey{name: name}
	results := p.results[shared]
	if len(results) == 0 {
		return nil
	}
	if len(results) > 1 {
		p.results[shared] = results[1:]
	}
	return results[0]
}

// has reports whether a result is left for just that call. A nil playback has none.
func (p *playback) has(call *Call) bool {
	return p != nil && len(p.results[callKey{call.Name, rawjson.Canonical(call.Arguments)}]) > 0
}

// answer gives a call its recorded result, or leaves it to the mocks. It reports whether one of
// those has said to send the call, which is the only way for a call of a recorded run to be sent.
func (p *playback) answer(call *Call, limits Limits) (isLive bool) {
	recorded := p.take(call.Name, call.Arguments)
	if recorded == nil {
		return p.mock(call, limits)
	}
	recorded.give(call, limits)
	return false
}

// give makes this a call's result.
func (r *RecordedCall) give(call *Call, limits Limits) {
	switch {
	case r.Status == OK && call.BuiltIn == SearchTools: // never cut, as it must stay JSON
		call.Status, call.Result = OK, r.Result
	case r.Status == OK:
		call.succeed(tool.Result{Text: r.Result, Media: r.Media}, limits)
	case r.Status == Denied:
		call.fail(Denied, r.Error, limits)
	default:
		call.fail(Failed, r.Error, limits)
	}
	call.Recorded = true
	call.Truncated = call.Truncated || r.Truncated
	call.Files = r.Files
	if !r.Whole.IsZero() {
		call.Whole = r.Whole
	}
	if r.Edit != "" {
		call.Arguments = r.Edit
		call.Edited = true
	}
}
