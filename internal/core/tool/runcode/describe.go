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
		"Calls run in order, and variables and files carry over to later calls. Files written under out/ go to the user.",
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

// DescribeCalls returns what a run's description adds to that of Describe if its programs may call
// the tools of those names, which are from those endpoints. mustBeFound says that the model is not
// told of them all at first.
func DescribeCalls(names, endpoints []string, mustBeFound bool) string {
	which := fmt.Sprintf("It may call these tools of %s: %s.", briefList(endpoints), briefList(names))
	if mustBeFound {
		which += " Look up their parameters with search_tools first."
	}
	return fmt.Sprintf("Code can call tools, and you see only what it prints, so use it for many calls or large results: "+
		"tools.call(name, arguments) returns the whole result, parsed if it is JSON, or raises tools.Error. "+
		"tools.call_many([(name, arguments), ...]) makes calls at once and returns a list; it makes all, and then raises the first error, "+
		"unless return_exceptions=True. A program may make %d calls, whose time does not count. %s", tool.MaxProgramCalls, which)
}

func describeLibraries(all []string) string {
	if len(all) == 0 {
		return "Only the standard library is installed."
	}
	return "Installed: " + briefList(all) + "."
}

// briefList names as many of some things as fit in maxListBytes, and at least one.
func briefList(all []string) string {
	list := all[0]
	for i, name := range all[1:] {
		if len(list)+len(name) > maxListBytes {
			return fmt.Sprintf("%s and %d more", list, len(all)-1-i)
		}
		list += ", " + name
	}
	return list
}
