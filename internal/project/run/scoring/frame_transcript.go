package scoring

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// The roles that a Step may have beside system, user and assistant.
const (
	RoleToolCall llm.Role = "tool_call" // a call, together with what came of it
	RoleNote     llm.Role = "note"      // Toolroom's own words, as on what is left out
)

// A Step is one message or one call of a transcript.
type Step struct {
	Role    llm.Role `json:"role"`
	Content string   `json:"content,omitzero"`

	// These are for a call. One that has not been answered has neither a result nor an error.
	Tool      string           `json:"tool,omitzero"`
	FromCode  bool             `json:"from_code,omitzero"` // the program of the call before it has made it
	Arguments prompt.Arguments `json:"arguments,omitzero"`
	EditedTo  prompt.Arguments `json:"edited_by_a_person_to,omitzero"`
	Result    string           `json:"result,omitzero"`
	Error     string           `json:"error,omitzero"`
}

// Transcript returns a run's conversation in few tokens, for Frame. It has the system messages,
// and each call with its result as the model got that. It has no reasoning, and only a mention
// of each image and PDF.
func Transcript(r run.Run) []Step {
	edits := map[string]prompt.Arguments{}
	programs := map[string][]Step{} // by the id of the call of run_code
	for _, c := range r.ToolCalls {
		if c.ParentID != "" {
			step := Step{Role: RoleToolCall, Tool: c.Name, FromCode: true, Arguments: c.Arguments, Result: c.Result, Error: c.Error}
			programs[c.ParentID] = append(programs[c.ParentID], step)
		} else if c.Edited {
			edits[c.ID] = c.Arguments
		}
	}

	steps := []Step{}
	asked := map[string]int{} // the index of each call's step, by its id
	for _, message := range r.Messages {
		text := describeContent(message.Content)
		if i, isAnswer := asked[message.ToolCallID]; isAnswer {
			steps[i].setOutcome(text, message.IsError)
			continue
		}
		if text != "" || len(message.ToolCalls) == 0 {
			steps = append(steps, Step{Role: message.Role, Content: text})
		}
		for _, c := range message.ToolCalls {
			asked[c.ID] = len(steps)
			steps = append(steps, Step{Role: RoleToolCall, Tool: c.Name, Arguments: cmp.Or(c.Arguments, "{}"), EditedTo: edits[c.ID]})
			steps = append(steps, programs[c.ID]...)
		}
	}
	if r.Refusal != "" {
		steps = append(steps, Step{Role: RoleNote, Content: "The assistant's last turn was refused: " + r.Refusal})
	}
	return steps
}

func (s *Step) setOutcome(text string, isError bool) {
	text = cmp.Or(text, "[empty]")
	if isError {
		s.Error = text
	} else {
		s.Result = text
	}
}

// describeContent returns a message's text, with a mention in the place of each file.
func describeContent(content prompt.Content) string {
	parts := make([]string, len(content))
	for i, part := range content {
		switch {
		case part.Type == llm.PartImage:
			parts[i] = "[an image, not shown here]"
		case part.IsFile() && part.Name != "":
			parts[i] = fmt.Sprintf("[the PDF %s, not shown here]", part.Name)
		case part.IsFile():
			parts[i] = "[a PDF, not shown here]"
		default:
			parts[i] = part.Text
		}
	}
	return strings.Join(parts, "\n")
}
