package loop

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/window"
)

// The model sees only what a program prints. This file adds what it must know of the program's
// calls all the same.

// maxQuotedBytes bounds the arguments of each call that a note quotes.
const maxQuotedBytes = 300

// noteEdits returns a line for each of a program's calls that a person has changed.
func noteEdits(calls []*Call) string {
	var notes strings.Builder
	for _, call := range calls {
		if call.Edited {
			fmt.Fprintf(&notes, "[A person changed the arguments of the program's call %s %s to %s]\n", call.Name, quoted(call.Asked), quoted(call.Arguments))
		}
	}
	return notes.String()
}

// withCallsMade adds to the error of a program which calls it has made, so that the model does not
// make its writes again. If the whole is too long to be seen at once, it starts with the writes.
func withCallsMade(message string, calls []*Call, program *tool.Program) string {
	diverged := program.Ending == tool.Diverged
	var writes, reads []string
	for _, call := range calls {
		switch {
		case call.Status == Invalid:
		case call.ReadOnly:
			reads = append(reads, call.summary())
		default:
			writes = append(writes, call.summary())
		}
	}
	if len(writes) == 0 && !diverged {
		return noteEdits(calls) + message
	}
	heading := "[calls]\nThe program has made these calls, which are not undone. Its writes come first."
	if len(writes)+len(reads) == 0 {
		heading = "[calls]\nThis program has made no calls."
	}
	if diverged {
		heading += " From now on, each write waits for approval."
	}
	list := strings.Join(slices.Concat([]string{heading}, writes, reads), "\n")
	room := program.ShownBytes / 4
	switch {
	case len(message)+len(list) < program.ShownBytes:
		return message + "\n" + list
	case len(list) <= room:
		return list + "\n" + message
	default:
		const more = "\n… The whole list is at the end of this result.\n"
		start := window.Prefix(list, max(room-len(more), len(heading)))
		return start + more + message + "\n" + list
	}
}

// summary returns a line that says what a final call asked for, and whether that has happened.
func (c *Call) summary() string {
	outcome := string(c.Status)
	if c.Status != OK && !c.ReadOnly && c.MayHaveActed() {
		outcome += ", but it may have taken effect"
	}
	if c.Edited {
		outcome += ", with these arguments from a person"
	}
	return fmt.Sprintf("%s %s: %s", c.Name, quoted(c.Arguments), outcome)
}

func quoted(arguments string) string {
	if len(arguments) <= maxQuotedBytes {
		return arguments
	}
	return window.Prefix(arguments, maxQuotedBytes) + "…"
}
