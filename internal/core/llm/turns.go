package llm

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// buildTurns converts messages into turns, moving each tool message into the call that
// it answers. What no provider takes is repaired: a call without a result gets an error,
// a result without a call becomes the user's message, and an empty message is filled or dropped.
func (w *Wire) buildTurns(messages []Message, target Target) []Turn {
	turns := make([]Turn, 0, len(messages))
	ids := callIDs{legal: target.LegalID, taken: map[string]bool{}, uses: map[string]int{}}
	paired := make([]bool, len(messages)) // the tool messages that a call has taken
	for i, m := range messages {
		if paired[i] {
			continue
		}
		turn := Turn{Role: m.Role, Parts: withoutBlanks(m.Parts), generated: m.Native.Origin != ""}
		madeByTarget := m.Native.Origin == target.Origin
		if madeByTarget {
			turn.Reasoning = m.Reasoning
			turn.Native = m.Native.Data
		}
		var results resultPositions
		if len(m.ToolCalls) > 0 {
			turn.Calls = make([]Call, len(m.ToolCalls))
			results = resultsAfter(messages, i)
		}
		for j, asked := range m.ToolCalls {
			call := w.newCall(asked, madeByTarget, ids)
			if k, ok := results.take(asked.ID); ok {
				call.Result = resultOf(messages[k])
				call.Failed = messages[k].IsError
				paired[k] = true
			}
			turn.Calls[j] = call
		}
		switch empty := len(turn.Parts)+len(turn.Calls) == 0; {
		case empty && m.Role == RoleUser:
			turn.Parts = Text(noContent)
		case empty:
			continue
		case m.Role == RoleTool:
			turn.Role = RoleUser
			turn.Parts = append(Text(noCall), turn.Parts...)
		}
		turns = append(turns, turn)
	}
	return turns
}

// newCall returns a past call as it goes on the wire, with the result of one that was interrupted.
func (w *Wire) newCall(asked ToolCall, madeByTarget bool, ids callIDs) Call {
	call := Call{
		Name:      w.names.onWire(asked.Name),
		Arguments: asObject(w.renamings[asked.Name].onWire(asked.Arguments)),
		Result:    Text(noResult),
		Failed:    true,
		ownID:     asked.ID,
	}
	if madeByTarget {
		call.ProviderID = asked.ProviderID
	}
	call.ID = ids.assign(asked.ID, call.ProviderID)
	return call
}

// resultPositions holds the positions of tool messages, by the id of the call that they answer.
type resultPositions map[string][]int

// resultsAfter finds the tool messages that follow the message at position. It stops at the
// next assistant message, whose calls may reuse an id.
func resultsAfter(messages []Message, position int) resultPositions {
	found := resultPositions{}
	for i := position + 1; i < len(messages) && messages[i].Role != RoleAssistant; i++ {
		if m := &messages[i]; m.Role == RoleTool {
			found[m.ToolCallID] = append(found[m.ToolCallID], i)
		}
	}
	return found
}

// take removes and returns the position of the first result for a call.
func (r resultPositions) take(id string) (position int, ok bool) {
	positions := r[id]
	if len(positions) == 0 {
		return 0, false
	}
	r[id] = positions[1:]
	return positions[0], true
}

// resultOf returns the content of a tool message, which is never empty.
func resultOf(m Message) []Part {
	if parts := withoutBlanks(m.Parts); len(parts) > 0 {
		return parts
	}
	return Text(noOutput)
}

// withoutBlanks drops the parts that are only whitespace, which Anthropic refuses. It does not change parts.
func withoutBlanks(parts []Part) []Part {
	blank := func(p Part) bool { return p.Type == PartText && strings.TrimSpace(p.Text) == "" }
	if !slices.ContainsFunc(parts, blank) {
		return parts
	}
	return slices.DeleteFunc(slices.Clone(parts), blank)
}

// asObject returns arguments if they are a JSON object, and otherwise {}, as a server would
// refuse the whole conversation. The call's result tells the model what was wrong with them.
func asObject(arguments string) string {
	if value := jsontext.Value(arguments); value.Kind() == '{' && value.IsValid() {
		return arguments
	}
	return "{}"
}
