package loop

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// AddFiles gives the run the files that came with the current exchange's input. It keeps
// only their references, so that a run does not hold their content in memory.
func (c *Conversation) AddFiles(files []tool.File) {
	files = slices.Clone(files)
	for i := range files {
		files[i].Blob.Data = nil
	}
	c.current().Files = files
}

// GivenFiles returns the files that came with inputs. Of those with one name it has the newest.
func (c *Conversation) GivenFiles() []tool.File {
	var files []tool.File
	for _, exchange := range c.Exchanges {
		files = append(files, exchange.Files...)
	}
	return newestByName(files)
}

// WrittenFiles returns the files that programs have written. Of those with one name it has the newest.
func (c *Conversation) WrittenFiles() []tool.File {
	var files []tool.File
	for _, exchange := range c.Exchanges {
		for call := range exchange.calls {
			files = append(files, call.Files...)
		}
	}
	return newestByName(files)
}

// newestByName returns the last file of each name, in the order of the names.
func newestByName(files []tool.File) []tool.File {
	slices.Reverse(files)
	slices.SortStableFunc(files, func(a, b tool.File) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(files, func(a, b tool.File) bool { return a.Name == b.Name })
}

// announcedInput returns the exchange's input, in which the last message of the user or the
// system tells the model of the files.
func (e Exchange) announcedInput() []llm.Message {
	if len(e.Files) == 0 {
		return e.Input
	}
	names := make([]string, len(e.Files))
	for i, file := range e.Files {
		names[i] = fmt.Sprintf("%q (%d bytes)", file.Name, file.Blob.Size)
	}
	note := llm.Text("\n\n[These files are in the sandbox's working folder: " + strings.Join(names, ", ") + "]")
	input := slices.Clone(e.Input)
	for i, m := range slices.Backward(input) {
		if m.Role == llm.RoleUser || m.Role == llm.RoleSystem {
			input[i].Parts = slices.Concat(m.Parts, note)
			break
		}
	}
	return input
}
