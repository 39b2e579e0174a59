package graph

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/expression"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// The limits on a document's size. The work of compiling one grows faster than it does.
const (
	maxNodes     = 100
	maxValues    = 500 // inputs and fields together
	maxBranches  = 50
	maxWhenBytes = 100_000 // of all branches together
)

// namePattern is that of an input, a field or a node. A name has to serve as a {{variable}}.
var namePattern = regexp.MustCompile(`^[\pL_][\pL\pM\pN_-]{0,63}$`)

const nameRule = "must start with a letter, and have up to 64 letters, digits, _ and -"

// Compile returns a document's Graph, or else all its faults, each of which names its
// location. prompts has the pinned prompt of each LLM field, by the field's name. A
// field whose prompt is missing is taken to read nothing.
func Compile(doc Document, prompts map[string]prompt.Pinned, schemas *tool.Compiler) (*Graph, []error) {
	if faults := doc.SizeFaults(); faults != nil {
		return nil, faults
	}
	c := compiler{
		Graph: &Graph{
			Document:   doc,
			nodes:      map[string]*Node{},
			fields:     map[string]*CompiledField{},
			later:      map[string]map[string]bool{},
			conditions: map[*Branch]expression.Condition{},
		},
		prompts: prompts,
		schemas: schemas,
		names:   map[string]bool{},
	}
	for _, pinned := range prompts {
		c.mayRunCode = c.mayRunCode || pinned.MayRunCode()
	}
	c.report(document.ValidateName("name", doc.Name))
	for i, input := range doc.Inputs {
		c.report(fault.At("inputs", i, c.declareInput(input)))
	}
	c.eachNode(c.declareNode)
	c.eachNode(c.validateEdges)
	for id := range c.nodes {
		c.later[id] = c.reachable(id, "")
	}
	c.eachNode(func(n *Node) []error { return []error{c.validateReachable(n), c.validateOnFail(n)} })
	if c.faults != nil {
		return nil, c.faults
	}

	// What a node can read depends on the order of the nodes, which is known only now.
	c.eachNode(c.compileReads)
	if c.faults != nil {
		return nil, c.faults
	}
	return c.Graph, nil
}

// SizeFaults returns the faults of a document that has no nodes or is past a limit.
// It is cheap, so it can come before any other work on the document.
func (d *Document) SizeFaults() (faults []error) {
	if len(d.Nodes) == 0 || len(d.Nodes) > maxNodes {
		return []error{fault.Invalid("nodes", "must hold from 1 to %d nodes", maxNodes)}
	}
	values := len(d.Inputs)
	whenBytes := 0
	for i, node := range d.Nodes {
		values += len(node.Fields)
		for _, branch := range node.Branches {
			whenBytes += len(branch.When)
		}
		if len(node.Branches) > maxBranches {
			faults = append(faults, fault.At("nodes", i, fault.Invalid("branches", "has more than the limit of %d", maxBranches)))
		}
	}
	if whenBytes > maxWhenBytes {
		faults = append(faults, fault.Invalid("nodes", "have expressions that add up to more than the limit of %d bytes", maxWhenBytes))
	}
	if values > maxValues {
		faults = append(faults, fault.Invalid("nodes", "have more inputs and fields than the limit of %d", maxValues))
	}
	return faults
}

// A compiler fills in a Graph, and collects the faults that it meets on the way.
type compiler struct {
	*Graph
	prompts map[string]prompt.Pinned
	schemas *tool.Compiler
	names   map[string]bool // of inputs and fields
	faults  []error
}

// report records a fault. It ignores nil.
func (c *compiler) report(err error) {
	if err != nil {
		c.faults = append(c.faults, err)
	}
}

// eachNode applies a pass to every node, and reports its faults under that node.
// A pass may return nils among them.
func (c *compiler) eachNode(pass func(*Node) []error) {
	for i := range c.Nodes {
		for _, err := range pass(&c.Nodes[i]) {
			c.report(fault.At("nodes", i, err))
		}
	}
}

// declareName takes a name for an input or a field, which share one namespace.
func (c *compiler) declareName(name, former string) error {
	taken := c.names[name]
	c.names[name] = true
	switch {
	case !namePattern.MatchString(name):
		return fault.Invalid("name", nameRule)
	case name == ReviewReason || name == "secrets":
		return fault.Invalid("name", "%s is reserved", name)
	case taken:
		return fault.Invalid("name", "another input or field is named %s", name)
	case former != "" && !namePattern.MatchString(former):
		return fault.Invalid("renamed_from", nameRule)
	default:
		return nil
	}
}

func (c *compiler) declareInput(in Input) error {
	if !slices.Contains([]rows.Type{rows.Text, rows.Number, rows.Boolean, rows.DateTime, rows.JSONValue, rows.File}, in.Type) {
		return fault.Invalid("type", "must be text, number, boolean, datetime, json or file")
	}
	return c.declareName(in.Name, in.RenamedFrom)
}

// declareNode adds a node and its fields to the graph, and validates each by itself.
func (c *compiler) declareNode(n *Node) (faults []error) {
	switch {
	case !namePattern.MatchString(n.ID):
		faults = append(faults, fault.Invalid("id", nameRule))
	case n.ID == End || c.nodes[n.ID] != nil:
		faults = append(faults, fault.Invalid("id", "%s is taken", n.ID))
	default:
		c.nodes[n.ID] = n
	}
	for i := range n.Fields {
		field := &CompiledField{Field: &n.Fields[i], Node: n}
		c.fields[field.Name] = field
		faults = append(faults,
			fault.At("fields", i, c.declareName(field.Name, field.RenamedFrom)),
			fault.At("fields", i, field.compile(c.schemas)))
	}
	return append(faults,
		n.validateKind(),
		fault.Between("max_reworks", n.ReworkLimit(), 0, 100),
		fault.Between("claim_minutes", n.claimMinutes(), 1, 30*24*60))
}

// validateKind refuses an unknown kind, and a node that lacks what its kind needs or
// has the settings of another.
func (n *Node) validateKind() error {
	hasReviewSettings := n.OnFail != "" || n.MaxReworks != nil || n.SelfReview || n.NewReviewer
	switch {
	case !slices.Contains([]Kind{Subtask, Review, Gate}, n.Kind):
		return fault.Invalid("kind", "must be subtask, review or gate")
	case n.Kind == Subtask && len(n.Fields) == 0:
		return fault.Invalid("fields", "a subtask needs at least one")
	case n.Kind == Gate && len(n.Fields) > 0:
		return fault.Invalid("fields", "a gate has none")
	case n.Kind == Gate && len(n.Branches) == 0:
		return fault.Invalid("branches", "a gate needs at least one")
	case n.Kind != Gate && len(n.Branches) > 0:
		return fault.Invalid("branches", "belongs to a gate")
	case n.Kind != Review && hasReviewSettings:
		return fault.Invalid("kind", "must be review to have on_fail, max_reworks, self_review or new_reviewer")
	default:
		return nil
	}
}

// validateEdges requires that each way out of a node leads to a node or to the end.
func (c *compiler) validateEdges(n *Node) []error {
	leadsTo := func(field, id string) error {
		if id != End && c.nodes[id] == nil {
			return fault.Invalid(field, "there is no node %q", id)
		}
		return nil
	}
	faults := []error{leadsTo("next", n.NextID())}
	for i, branch := range n.Branches {
		faults = append(faults, fault.At("branches", i, branch.validate()), leadsTo(fmt.Sprintf("branches[%d].next", i), branch.Next))
	}
	return faults
}

// validateReachable refuses a node that is part of a cycle, or that no task can get to.
func (c *compiler) validateReachable(n *Node) error {
	first := c.Nodes[0].ID
	switch {
	case c.nodes[n.ID] != n || c.nodes[first] == nil:
		return nil // one of the two ids is at fault, which has been reported
	case c.Precedes(n.ID, n.ID):
		return fault.Invalid("next", "leads back to %s; only a review's on_fail may", n.ID)
	case n.ID != first && !c.Precedes(first, n.ID):
		return fault.Invalid("id", "no task can reach %s from the first node", n.ID)
	default:
		return nil
	}
}

// validateOnFail requires that a review sends tasks back to an earlier subtask, if to anywhere.
func (c *compiler) validateOnFail(n *Node) error {
	if n.OnFail == "" {
		return nil
	}
	target := c.nodes[n.OnFail]
	if target == nil || target.Kind != Subtask {
		return fault.Invalid("on_fail", "there is no subtask %q", n.OnFail)
	}
	if !c.Precedes(target.ID, n.ID) {
		return fault.Invalid("on_fail", "%s does not come before this review", n.OnFail)
	}
	return nil
}

// compileReads works out what a gate's conditions or a node's prompts read.
func (c *compiler) compileReads(n *Node) (faults []error) {
	if n.Kind == Gate {
		return c.compileGate(n)
	}
	for i := range n.Fields {
		faults = append(faults, fault.At("fields", i, c.resolveVariables(c.fields[n.Fields[i].Name], n.Fields[:i])))
	}
	return faults
}

// resolveVariables fills in a field's Reads, Needs and AfterPerson, and refuses a variable
// of its prompt that could have no value. earlier has the fields before it in its node.
func (c *compiler) resolveVariables(field *CompiledField, earlier []Field) error {
	for _, variable := range c.prompts[field.Name].Document.Variables() {
		name := Root(variable)
		path := prompt.Path(variable)
		isPart := len(path) > 1
		if c.names[name] && !slices.Contains(field.Reads, name) {
			field.Reads = append(field.Reads, name)
		}

		read := c.fields[name]
		isInput := read == nil && c.names[name]
		isReason := name == ReviewReason && !isPart
		switch {
		case isInput && isPart && c.Input(name).Type == rows.File:
			return fault.Invalid("prompt", "{{%s}} reads a part of a file; {{%s}} gives its name, and run_code can read it", variable, name)
		case isInput || isReason:
			continue // every node can read these
		case read == nil && name != path[0]:
			return fault.Invalid("prompt", `{{%s}} needs an input or an earlier field named %s; to send the braces as text, write \{{%[1]s}}`, variable, name)
		case read == nil:
			return fault.Invalid("prompt", "{{%s}} is neither an input, an earlier field nor %s", variable, ReviewReason)
		case isPart && read.Type != JSON:
			return fault.Invalid("prompt", "{{%s}} reads a part of %s, which is not json", variable, name)
		case slices.ContainsFunc(earlier, func(f Field) bool { return f.Name == name }):
			field.Needs = append(field.Needs, read)
			if read.AfterPerson || read.Source == FromPerson {
				field.AfterPerson = true
			}
		case !c.Precedes(read.Node.ID, field.Node.ID):
			return fault.Invalid("prompt", "{{%s}} has no value yet, as that field does not come before this one", variable)
		}
	}
	return nil
}
