package endpoint

import (
	"maps"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/toolchange"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Supposed tools stand in for the stored ones of their names, to find out what a
// change would do. They are by endpoint id and name, and nil is a tool that is gone.
// They cannot be called.
type Supposed map[string]map[string]*toolchange.Tool

// A catalog is the tools of one endpoint that a binding can choose from.
type catalog struct {
	endpoint record
	reader   db.Reader
	supposed map[string]*toolchange.Tool
}

func (c catalog) choose(choice Choice) (tools []tool.Discovered, err error) {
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

func (c catalog) all() (tools []tool.Discovered, err error) {
	stored, err := storedTools(c.reader, c.endpoint.id)
	for _, t := range stored {
		if _, replaced := c.supposed[t.Name]; !replaced {
			tools = append(tools, c.endpoint.overridden(t))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.supposed)) {
		if t := c.supposed[name]; t != nil {
			tools = append(tools, asDiscovered(name, t))
		}
	}
	return tools, err
}

func (c catalog) find(name string) (tool.Discovered, error) {
	switch t, replaced := c.supposed[name]; {
	case !replaced:
		return c.endpoint.findTool(c.reader, name)
	case t == nil:
		return tool.Discovered{}, c.endpoint.noTool(name)
	default:
		return asDiscovered(name, t), nil
	}
}

func asDiscovered(name string, t *toolchange.Tool) tool.Discovered {
	return tool.Discovered{Name: name, Description: t.Description, Parameters: t.Parameters, ReadOnly: t.ReadOnly, Idempotent: t.Idempotent}
}
