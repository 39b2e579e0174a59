package graph

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/expression"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A Graph is a sound Document, ready for tasks. It does not change.
type Graph struct {
	Document
	nodes map[string]*Node
	slots map[string]*Slot
	later map[string]map[string]bool // the nodes that can follow each, other than by on_fail
	tests map[*Branch]expression.Condition
}

// A Slot is a field in its place.
type Slot struct {
	*Field
	Node *Node
	// Reads are the names of the inputs and fields that its prompt reads.
	Reads []string
	// Needs are the fields of the same node that its prompt reads.
	Needs []*Slot
	// AfterPerson marks an LLM field that reads what the node's person fills in.
	AfterPerson bool

	schema *tool.Schema
}

// Node returns the node with that id, or nil.
func (g *Graph) Node(id string) *Node { return g.nodes[id] }

// Slot returns the field of that name, or nil.
func (g *Graph) Slot(name string) *Slot { return g.slots[name] }

// Slots yields the fields of a node or, for nil, of all nodes, in the document's order.
func (g *Graph) Slots(node *Node) func(yield func(*Slot) bool) {
	return func(yield func(*Slot) bool) {
		for i := range g.Nodes {
			for j := 0; j < len(g.Nodes[i].Fields) && (node == nil || node == &g.Nodes[i]); j++ {
				if !yield(g.slots[g.Nodes[i].Fields[j].Name]) {
					return
				}
			}
		}
	}
}

// Precedes reports whether a task can get from one node to another without failing a review.
func (g *Graph) Precedes(from, to string) bool { return g.later[from][to] }

// NeedsPerson reports whether a task waits for someone at the node.
func (n *Node) NeedsPerson() bool {
	return n.Kind == Review || slices.ContainsFunc(n.Fields, func(f Field) bool { return f.Source == FromPerson })
}

func (n *Node) successors() []string {
	ids := []string{n.Following()}
	for _, branch := range n.Branches {
		ids = append(ids, branch.Next)
	}
	return ids
}

// reach returns the nodes that can follow one, without passing through another.
func (g *Graph) reach(from, avoided string) map[string]bool {
	seen := map[string]bool{}
	for open := g.nodes[from].successors(); len(open) > 0; open = open[1:] {
		if node := g.nodes[open[0]]; node != nil && !seen[node.ID] && node.ID != avoided {
			seen[node.ID] = true
			open = append(open, node.successors()...)
		}
	}
	return seen
}

// alwaysPasses reports whether every way to a node leads through an earlier one.
func (g *Graph) alwaysPasses(earlier, node string) bool {
	first := g.Nodes[0].ID
	return earlier == first || !g.reach(first, earlier)[node]
}

// Input returns the input of that name, or nil.
func (d *Document) Input(name string) *Input {
	if i := slices.IndexFunc(d.Inputs, func(in Input) bool { return in.Name == name }); i >= 0 {
		return &d.Inputs[i]
	}
	return nil
}

// Declares reports whether an input or a field has the name.
func (g *Graph) Declares(name string) bool { return g.slots[name] != nil || g.Input(name) != nil }

// Requires reports whether an input or a field has the name, and is not optional.
func (g *Graph) Requires(name string) bool {
	if in := g.Input(name); in != nil {
		return !in.Optional
	}
	return g.slots[name] != nil && !g.slots[name].Optional
}

var notInName = regexp.MustCompile(`[^\pL\pM\pN_-]+`)

// Root returns the name of the input or field that a variable reads: order for
// order.lines.0. Words that can be no name read the name that is made of them, as
// a column's heading does: customer_name for Customer Name.
func Root(variable string) string {
	name := prompt.Path(variable)[0]
	if namePattern.MatchString(name) {
		return name
	}
	if name = notInName.ReplaceAllString(strings.ToLower(name), "_"); namePattern.MatchString(name) {
		return name
	}
	return "_" + name
}
