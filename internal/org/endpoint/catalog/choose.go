package catalog

import (
	"maps"
	"slices"
	"sync"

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

// choose returns the chosen tools, each once. Those of a list are in its order, and an entry
// that gives no tool is a fault. A list without patterns reads only the tools that it names.
func (c chooser) choose(choice Choice) (tools []tool.Discovered, err error) {
	if choice.Names == nil {
		tools, err = c.all()
		return slices.DeleteFunc(tools, func(t tool.Discovered) bool { return !choice.Includes(t.Name, t.ReadOnly, nil) }), err
	}
	if err := choice.Validate(); err != nil {
		return nil, err
	}
	all := sync.OnceValues(c.all)
	chosen := map[string]bool{}
	for i, entry := range choice.Names {
		found, err := c.resolve(entry, all)
		if fault.Is(err, fault.KindNotFound) {
			return nil, fault.At("tools", i, fault.Invalid("", "%v", err))
		}
		if err != nil {
			return nil, err
		}
		for _, t := range found {
			if !chosen[t.Name] {
				chosen[t.Name] = true
				tools = append(tools, t)
			}
		}
	}
	return tools, nil
}

// resolve returns the tool that an entry of a list names, or else those that it matches as a
// pattern. If there are none, it returns a not-found fault.
func (c chooser) resolve(entry string, all func() ([]tool.Discovered, error)) (matched []tool.Discovered, err error) {
	named, err := c.find(entry)
	if isPattern := hasStar(entry) && fault.Is(err, fault.KindNotFound); !isPattern {
		return []tool.Discovered{named}, err
	}
	tools, err := all()
	if err != nil {
		return nil, err
	}
	for _, t := range tools {
		if matches(entry, t.Name) {
			matched = append(matched, t)
		}
	}
	if matched == nil {
		return nil, fault.New(fault.KindNotFound, "the endpoint %q has no tool that matches %q", c.endpoint.Name, entry)
	}
	return matched, nil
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
