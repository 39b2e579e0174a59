package catalog

import (
	"maps"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/org/toolchange"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// An Overlay has tools that take the place of the stored ones of their names, to find out
// what a change would do before it is made. They are by endpoint id and then by name, and
// nil is a tool that would be gone. They cannot be called.
type Overlay map[string]map[string]*toolchange.Tool

// A chooser reads the tools of one endpoint for a binding.
type chooser struct {
	endpoint record.Record
	reader   db.Reader
	overlay  map[string]*toolchange.Tool
}

// choose returns the chosen tools. If the choice names them, only those are read, and a
// name that is no tool's is a fault.
func (c chooser) choose(choice Choice) (tools []tool.Discovered, err error) {
	if choice.Names == nil {
		tools, err = c.all()
		return slices.DeleteFunc(tools, func(t tool.Discovered) bool { return !choice.Includes(t.Name, t.ReadOnly) }), err
	}
	for i, name := range choice.Names {
		t, err := c.find(name)
		if fault.Is(err, fault.KindNotFound) {
			return nil, fault.At("tools", i, fault.Invalid("", "%v", err))
		}
		if err != nil {
			return nil, err
		}
		tools = append(tools, t)
	}
	return tools, nil
}

func (c chooser) all() (tools []tool.Discovered, err error) {
	stored, err := storedTools(c.reader, c.endpoint.ID)
	if err != nil {
		return nil, err
	}
	for _, t := range stored {
		if _, replaced := c.overlay[t.Name]; !replaced {
			tools = append(tools, withOverride(c.endpoint, t))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.overlay)) {
		if t := c.overlay[name]; t != nil {
			tools = append(tools, asDiscovered(name, t))
		}
	}
	return tools, nil
}

func (c chooser) find(name string) (tool.Discovered, error) {
	t, replaced := c.overlay[name]
	switch {
	case !replaced:
		return findTool(c.reader, c.endpoint, name)
	case t == nil:
		return tool.Discovered{}, errNoTool(c.endpoint, name)
	default:
		return asDiscovered(name, t), nil
	}
}

func asDiscovered(name string, t *toolchange.Tool) tool.Discovered {
	return tool.Discovered{Name: name, Description: t.Description, Parameters: t.Parameters, ReadOnly: t.ReadOnly, Idempotent: t.Idempotent}
}
