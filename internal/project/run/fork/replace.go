package fork

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/window"
	"github.com/toolroom-dev/toolroom/internal/project/run/answer"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// replaceResults gives kept calls the results that the fork asks for, and refuses one that the
// model would not see. It returns a warning for each of which the old text stays in sight.
func replaceResults(parent *journal.State, kept []journal.Entry, results []answer.Result, limits loop.Limits) (warnings []string, err error) {
	if len(results) == 0 {
		return nil, nil
	}
	calls := map[string]*loop.Call{}
	for _, e := range kept {
		for i, call := range e.Calls {
			calls[call.ID] = &e.Calls[i]
		}
	}
	messages := parent.Conversation.Messages()
	for i, r := range results {
		call := calls[r.CallID]
		message := slices.IndexFunc(messages, func(m llm.Message) bool { return m.ToolCallID == r.CallID })
		if err := validateReplacement(r, call, hidingOf(kept, message)); err != nil {
			return nil, fault.At("results", i, err)
		}
		call.Replace(document.AsText(r.Content), r.IsError, limits)
		forgetCuts(kept, message)
		if round := firstReading(kept, call.Handle); round > 0 {
			warnings = append(warnings, fmt.Sprintf(
				"results[%d] does not change what read_result gave of the old result in round %d, which is kept", i, round))
		}
	}
	return warnings, nil
}

// validateReplacement takes nil for a call that is not kept, and what hidingOf says of its result.
func validateReplacement(r answer.Result, call *loop.Call, hiding string) error {
	switch {
	case call == nil:
		return fault.Invalid("call_id", "the kept rounds have no call %q", r.CallID)
	case len(r.Content) == 0:
		return fault.Invalid("content", "is required")
	case call.ParentID != "":
		return fault.Invalid("call_id", "a program made this call, and the model saw only what that printed; change the result of %s", call.ParentID)
	case hiding != "":
		return fault.Invalid("call_id", "the model would not see the new result, as the old one was %s; fork with round %d", hiding, call.Round)
	default:
		return nil
	}
}

// hidingOf says which kept turn has taken a message out of the model's sight, or nothing.
func hidingOf(kept []journal.Entry, message int) string {
	n := 0
	for turn := range turnsOf(kept) {
		n++
		switch edit := turn.Window.Edit; {
		case slices.Contains(edit.Summarized, message):
			return fmt.Sprintf("summarised in turn %d", n)
		case slices.Contains(edit.Cleared, message):
			return fmt.Sprintf("cleared to make room for turn %d", n)
		}
	}
	return ""
}

// forgetCuts lets the model see all of a new result, unless the fork's own turns must cut it.
func forgetCuts(kept []journal.Entry, message int) {
	for turn := range turnsOf(kept) {
		edit := &turn.Window.Edit
		edit.Cut = slices.DeleteFunc(slices.Clone(edit.Cut), func(cut window.Cut) bool { return cut.Message == message })
	}
}

// firstReading returns the first kept round in which the model has read more of a result, or 0.
func firstReading(kept []journal.Entry, handle window.Handle) int {
	for _, e := range kept {
		for _, call := range e.Calls {
			if call.BuiltIn != loop.ReadResult || call.Status != loop.OK || call.Replaced {
				continue
			}
			read := rawjson.ParseObject(jsontext.Value(call.Arguments)).Get("result")
			if document.AsText(read) == handle.String() {
				return call.Round
			}
		}
	}
	return 0
}
