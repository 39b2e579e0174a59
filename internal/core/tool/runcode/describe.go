package runcode

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// Name is the tool's name.
const Name = "run_code"

const parameters = `{
	"type": "object",
	"properties": {"code": {"type": "string", "description": "The Python code to run."}},
	"required": ["code"],
	"additionalProperties": false
}`

// maxListBytes keeps the description short, as it goes with every model turn.
const maxListBytes = 300

// Describe returns the tool as a sandbox with these facts offers it.
func Describe(facts Facts) tool.Discovered {
	installed := describeLibraries(facts.Libraries)
	sentences := []string{
		fmt.Sprintf("Runs Python %s in a sandbox, and returns stdout, stderr, the value of the last expression and any traceback.", facts.Python),
		"Calls run in order, and variables and files carry over to later calls.",
		installed,
	}
	if strings.Contains(installed, "matplotlib ") {
		sentences = append(sentences, "Matplotlib figures that are shown or left open come back as images.")
	}
	sentences = append(sentences,
		fmt.Sprintf("A call may take %g s, use %s of memory and print %s.",
			facts.Limits.Timeout.Seconds(), Size(facts.Limits.MemoryBytes), Size(facts.Limits.OutputBytes)),
		facts.Rules)
	return tool.Discovered{
		Name:        Name,
		Description: strings.Join(sentences, " "),
		Parameters:  jsontext.Value(parameters),
		ReadOnly:    true,
	}
}

// describeLibraries returns a sentence that names as many libraries as fit in maxListBytes.
func describeLibraries(all []string) string {
	if len(all) == 0 {
		return "Only the standard library is installed."
	}
	list := all[0]
	for i, library := range all[1:] {
		if len(list)+len(library) > maxListBytes {
			return fmt.Sprintf("Installed: %s and %d more.", list, len(all)-1-i)
		}
		list += ", " + library
	}
	return "Installed: " + list + "."
}
