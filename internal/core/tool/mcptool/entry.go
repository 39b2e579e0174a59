package mcptool

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// Limits on one tool. Repairing a schema takes its size again for each of its levels.
const (
	maxSchemaBytes    = 256 << 10
	maxSchemaWarnings = 20
)

// catalogOf turns a server's entries into tools. It reads each alone, so a faulty one
// becomes a warning and costs no other. needsHeaders says that calls must repeat marked
// arguments in headers.
func catalogOf(ctx context.Context, entries []jsontext.Value, maxDepth int, needsHeaders bool) (tool.Catalog, error) {
	var catalog tool.Catalog
	taken := map[string]bool{}
	for i, text := range entries {
		if ctx.Err() != nil {
			return catalog, listError("have the server offer fewer tools, or simpler ones",
				"only %d of %d schemas were checked within the limit of time for a list", i, len(entries))
		}
		e := readEntry(text)
		var found tool.Discovered
		var usable bool
		switch {
		case strings.TrimSpace(e.name) == "":
			e.name = fmt.Sprintf("/tools/%d", i)
			e.warn("it has no name, and was left out")
		case taken[e.name]:
			e.warn("an earlier tool has the same name, so this one was left out")
		default:
			found, usable = e.discovered(maxDepth, needsHeaders)
		}
		if usable {
			taken[e.name] = true
			catalog.Tools = append(catalog.Tools, found)
		}
		for _, message := range e.warnings {
			catalog.Warnings = append(catalog.Warnings, tool.Warning{Location: e.name, Message: message})
		}
	}
	return catalog, nil
}

// An entry is a tool as the server lists it, with the warnings that reading it has given.
type entry struct {
	name     string
	members  map[string]jsontext.Value
	warnings []string
}

func readEntry(text jsontext.Value) *entry {
	e := &entry{}
	if decode(text, &e.members) == nil {
		e.name = member[string](e, "name")
	}
	return e
}

// member returns one member of an entry. It returns the zero value if the member is absent,
// and also warns if it is of another type.
func member[T any](e *entry, name string) T {
	var value, zero T
	text, ok := e.members[name]
	if ok && decode(text, &value) != nil {
		e.warn("its %q is malformed, and was ignored", name)
		return zero
	}
	return value
}

func (e *entry) warn(format string, args ...any) {
	e.warnings = append(e.warnings, fmt.Sprintf(format, args...))
}

type annotations struct {
	Title      string `json:"title"`
	ReadOnly   bool   `json:"readOnlyHint"`
	Idempotent bool   `json:"idempotentHint"`
}

type execution struct {
	TaskSupport string `json:"taskSupport"`
}

// discovered returns the entry as a tool. usable is false if it could not be called.
func (e *entry) discovered(maxDepth int, needsHeaders bool) (_ tool.Discovered, usable bool) {
	hints := member[annotations](e, "annotations")
	found := tool.Discovered{
		Name:        e.name,
		Description: cmp.Or(member[string](e, "description"), member[string](e, "title"), hints.Title),
		ReadOnly:    hints.ReadOnly,
		Idempotent:  hints.Idempotent,
	}
	text := e.members["annotations"]
	if text.Kind() == '{' && text.IsValid() {
		found.Annotations = text
	}
	if member[execution](e, "execution").TaskSupport == "required" {
		e.warn("it runs only as an MCP task, which Toolroom does not start, so its calls will fail")
	}

	found.Parameters = e.schema(maxDepth)
	found.OutputSchema = e.outputSchema(maxDepth)
	headerArguments, err := headerArgumentsOf(found.Parameters)
	if err != nil && needsHeaders {
		e.warn("it was left out, as %v", err)
		return found, false
	}
	found.Route, err = json.Marshal(route{Name: e.name, HeaderArguments: headerArguments})
	return found, err == nil
}

// schema returns the entry's schema in a form that compiles.
func (e *entry) schema(maxDepth int) jsontext.Value {
	written := e.members["inputSchema"]
	if len(written) > maxSchemaBytes {
		e.warn("its schema is larger than the limit of %d bytes, so any arguments are allowed", maxSchemaBytes)
		written = nil
	}
	schema, warnings := tool.RepairSchema(written, maxDepth)
	for _, warning := range warnings[:min(len(warnings), maxSchemaWarnings)] {
		e.warn("in its schema, at %s: %s", cmp.Or(warning.Location, "the top"), warning.Message)
	}
	if len(warnings) > maxSchemaWarnings {
		e.warn("its schema has %d more flaws", len(warnings)-maxSchemaWarnings)
	}
	return schema
}

// outputSchema returns the entry's schema of results if every client can take it, and else
// nothing. No model is told of it, so its flaws are worth no warning.
func (e *entry) outputSchema(maxDepth int) jsontext.Value {
	written := e.members["outputSchema"]
	if len(written) > maxSchemaBytes || string(rawjson.ParseObject(written).Get("type")) != `"object"` {
		return nil
	}
	schema, _ := tool.RepairSchema(written, maxDepth)
	return schema
}
