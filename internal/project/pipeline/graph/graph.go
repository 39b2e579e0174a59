package graph

import (
	"iter"
	"regexp"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/expression"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A Graph is a valid Document, indexed for the tasks that go through it. It never
// changes, so goroutines may share it.
type Graph struct {
	Document
	nodes      map[string]*Node           // by id
	fields     map[string]*CompiledField  // by name
	later      map[string]map[string]bool // for each node, those that can follow it other than by on_fail
	conditions map[*Branch]expression.Condition
	mayRunCode bool
}

// A CompiledField is a Field with what Compile has found out about it.
type CompiledField struct {
	*Field
	// Node is the node that has the field.
	Node *Node
	// Reads has the names of the inputs and fields that its prompt reads.
	Reads []string
	// Needs has those of them that are fields of the same node, and so must get their values first.
	Needs []*CompiledField
	// AfterPerson marks an LLM field that reads, directly or not, what the node's person
	// fills in. It is generated once they have submitted, so they never see it.
	AfterPerson bool

	schema *tool.Schema
}

// MayRunCode reports whether the prompt of some field may have run_code.
func (g *Graph) MayRunCode() bool { return g.mayRunCode }

// Node returns the node with that id, or nil.
func (g *Graph) Node(id string) *Node { return g.nodes[id] }

// Field returns the field of that name, or nil.
func (g *Graph) Field(name string) *CompiledField { return g.fields[name] }

// FieldsOf yields the fields of one of the graph's nodes, in the document's order.
func (g *Graph) FieldsOf(node *Node) iter.Seq[*CompiledField] {
	return func(yield func(*CompiledField) bool) {
		for i := range node.Fields {
			if !yield(g.fields[node.Fields[i].Name]) {
				return
			}
		}
	}
}

// AllFields yields the fields of all nodes, in the document's order.
func (g *Graph) AllFields() iter.Seq[*CompiledField] {
	return func(yield func(*CompiledField) bool) {
		for i := range g.Nodes {
			for field := range g.FieldsOf(&g.Nodes[i]) {
				if !yield(field) {
					return
				}
			}
		}
	}
}

// Declares reports whether an input or a field has the name.
func (g *Graph) Declares(name string) bool { return g.fields[name] != nil || g.Input(name) != nil }

// Requires reports whether an input or a field has the name, and is not optional.
func (g *Graph) Requires(name string) bool {
	if in := g.Input(name); in != nil {
		return !in.Optional
	}
	return g.fields[name] != nil && !g.fields[name].Optional
}

// notInName matches a stretch of characters that no name may have.
var notInName = regexp.MustCompile(`[^\pL\pM\pN_-]+`)

// Root returns the name of the input or field that a prompt's variable reads: order
// for order.lines.0. A variable that is not a legal name is turned into one, in the
// same way as a column's heading: Customer Name reads customer_name.
func Root(variable string) string {
	name := prompt.Path(variable)[0]
	if namePattern.MatchString(name) {
		return name
	}
	name = notInName.ReplaceAllString(strings.ToLower(name), "_")
	if namePattern.MatchString(name) {
		return name
	}
	return "_" + name
}
