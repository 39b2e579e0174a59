package prompt

import (
	"fmt"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// maxUnreadNamed is how many unread variables get a warning of their own.
const maxUnreadNamed = 10

// Warnings says what a run of the document with these variables would pass over.
func (d Document) Warnings(variables Variables) (warnings []string) {
	unread := d.unread(variables)
	for _, name := range unread[:min(len(unread), maxUnreadNamed)] {
		warnings = append(warnings, fmt.Sprintf("nothing in the prompt reads the variable %.100q", name))
	}
	if more := len(unread) - maxUnreadNamed; more > 0 {
		warnings = append(warnings, fmt.Sprintf("nothing in the prompt reads %d more of the variables", more))
	}
	for _, m := range d.Messages {
		if reference := secretIn(llm.Message{Parts: m.Content}.Text()); reference != "" {
			return append(warnings, fmt.Sprintf("the model gets %.200s as text: only a tool's request can hold a secret", reference))
		}
	}
	return warnings
}
