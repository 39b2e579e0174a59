package llm

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// pair folds each tool message into the call that it answers.
func (w *Wire) pair(messages []Message, target Target) []Turn {
	turns := make([]Turn, 0, len(messages))
	ids := callIDs{legal: target.LegalID, taken: map[string]bool{}, uses: map[string]int{}}
	paired := make([]bool, len(messages))
	for i, m := range messages {
		if paired[i] {
			continue
		}
		turn := Turn{Role: m.Role, Parts: withoutBlanks(m.Parts)}
		own := m.Native.Origin == target.Origin
		if own {
			turn.Reasoning, turn.Native = m.Reasoning, m.Native.Data
		}
		var open answers
		if len(m.ToolCalls) > 0 {
			turn.Calls, open = make([]Call, len(m.ToolCalls)), answersAfter(messages, i)
		}
		for j, made := range m.ToolCalls {
			arguments := asObject(w.renamings[made.Name].onWire(made.Arguments))
			call := Call{Name: w.names.onWire(made.Name), Arguments: arguments, Result: Text(noResult), Failed: true}
			if own {
				call.ProviderID = made.ProviderID
			}
			call.ID = ids.assign(made.ID, call.ProviderID)
			if k, ok := open.take(made.ID); ok {
				call.Result, call.Failed, paired[k] = resultOf(messages[k]), messages[k].IsError, true
			}
			turn.Calls[j] = call
		}
		switch empty := len(turn.Parts)+len(turn.Calls) == 0; {
		case empty && m.Role == RoleUser:
			turn.Parts = Text(noContent)
		case empty:
			continue
		case m.Role == RoleTool: // it answers no call, which every provider refuses
			turn.Role, turn.Parts = RoleUser, append(Text(noCall), turn.Parts...)
		}
		turns = append(turns, turn)
	}
	return turns
}

// answers holds the positions of tool messages, by the id that they answer.
type answers map[string][]int

// answersAfter stops at the next assistant message, which may reuse an id.
func answersAfter(messages []Message, position int) answers {
	found := answers{}
	for i := position + 1; i < len(messages) && messages[i].Role != RoleAssistant; i++ {
		if m := &messages[i]; m.Role == RoleTool {
			found[m.ToolCallID] = append(found[m.ToolCallID], i)
		}
	}
	return found
}

// take removes the first answer to a call.
func (a answers) take(id string) (position int, ok bool) {
	if len(a[id]) == 0 {
		return 0, false
	}
	position, a[id] = a[id][0], a[id][1:]
	return position, true
}

func resultOf(m Message) []Part {
	if parts := withoutBlanks(m.Parts); len(parts) > 0 {
		return parts
	}
	return Text(noOutput)
}

func withoutBlanks(parts []Part) []Part {
	blank := func(p Part) bool { return p.Type == PartText && strings.TrimSpace(p.Text) == "" }
	if !slices.ContainsFunc(parts, blank) {
		return parts
	}
	return slices.DeleteFunc(slices.Clone(parts), blank)
}

// asObject replaces arguments that would make a server refuse the whole
// conversation. The call's result tells the model what was wrong with them.
func asObject(arguments string) string {
	if value := jsontext.Value(arguments); value.Kind() == '{' && value.IsValid() {
		return arguments
	}
	return "{}"
}
