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

// The bounds of a document. The work of checking one grows faster than it does.
const (
	maxNodes     = 100
	maxValues    = 500 // inputs and fields together
	maxBranches  = 50
	maxWhenBytes = 100_000 // of all branches together
)

// A name has to serve as a {{variable}}.
var namePattern = regexp.MustCompile(`^[\pL_][\pL\pM\pN_-]{0,63}$`)

const nameRule = "must start with a letter, and have up to 64 letters, digits, _ and -"

// Compile returns a document's Graph, or else its faults. prompts has the pinned
// prompt of each LLM field, by name; one that is missing is not checked.
func Compile(doc Document, prompts map[string]prompt.Pinned, schemas *tool.Compiler) (*Graph, []error) {
	c := compiler{
		Graph:   &Graph{Document: doc, nodes: map[string]*Node{}, slots: map[string]*Slot{}, later: map[string]map[string]bool{}, tests: map[*Branch]expression.Condition{}},
		prompts: prompts,
		schemas: schemas,
		names:   map[string]bool{},
	}
	if faults := doc.SizeFaults(); faults != nil {
		return nil, faults
	}
	c.note(document.ValidateName("name", doc.Name))
	for i, input := range doc.Inputs {
		c.note(fault.At("inputs", i, c.declareInput(input)))
	}
	c.eachNode(c.declareNode)
	c.eachNode(c.checkEdges)
	for id := range c.nodes {
		c.later[id] = c.reach(id, "")
	}
	// What a node can read makes sense only in a sound graph.
	if c.eachNode(c.checkPlace); c.faults == nil {
		c.eachNode(c.checkReads)
	}
	if c.faults != nil {
		return nil, c.faults
	}
	return c.Graph, nil
}

// SizeFaults are those of a document that is empty, or too large to look into.
func (d *Document) SizeFaults() (faults []error) {
	if len(d.Nodes) == 0 || len(d.Nodes) > maxNodes {
		return []error{fault.Invalid("nodes", "must hold from 1 to %d nodes", maxNodes)}
	}
	values, whenBytes := len(d.Inputs), 0
	for i, node := range d.Nodes {
		for _, branch := range node.Branches {
			whenBytes += len(branch.When)
		}
		if values += len(node.Fields); len(node.Branches) > maxBranches {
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

type compiler struct {
	*Graph
	prompts map[string]prompt.Pinned
	schemas *tool.Compiler
	names   map[string]bool // of inputs and fields
	faults  []error
}

func (c *compiler) note(errs ...error) {
	for _, err := range errs {
		if err != nil {
			c.faults = append(c.faults, err)
		}
	}
}

func (c *compiler) eachNode(check func(*Node) []error) {
	for i := range c.Nodes {
		for _, err := range check(&c.Nodes[i]) {
			c.note(fault.At("nodes", i, err))
		}
	}
}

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
	if !slices.Contains([]rows.Type{rows.Text, rows.Number, rows.Boolean, rows.DateTime, rows.JSONValue}, in.Type) {
		return fault.Invalid("type", "must be text, number, boolean, datetime or json")
	}
	return c.declareName(in.Name, in.RenamedFrom)
}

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
		slot := &Slot{Field: &n.Fields[i], Node: n}
		c.slots[slot.Name] = slot
		faults = append(faults, fault.At("fields", i, c.declareName(slot.Name, slot.RenamedFrom)), fault.At("fields", i, slot.compile(c.schemas)))
	}
	return append(faults, n.checkKind(), fault.Between("max_reworks", n.Reworks(), 0, 100), fault.Between("claim_minutes", n.claimMinutes(), 1, 30*24*60))
}

func (n *Node) checkKind() error {
	switch {
	case n.Kind != Subtask && n.Kind != Review && n.Kind != Gate:
		return fault.Invalid("kind", "must be subtask, review or gate")
	case n.Kind == Subtask && len(n.Fields) == 0:
		return fault.Invalid("fields", "a subtask needs at least one")
	case n.Kind == Gate && len(n.Fields) > 0:
		return fault.Invalid("fields", "a gate has none")
	case n.Kind == Gate && len(n.Branches) == 0:
		return fault.Invalid("branches", "a gate needs at least one")
	case n.Kind != Gate && len(n.Branches) > 0:
		return fault.Invalid("branches", "belongs to a gate")
	case n.Kind != Review && (n.OnFail != "" || n.MaxReworks != nil || n.SelfReview || n.NewReviewer):
		return fault.Invalid("kind", "must be review to have on_fail, max_reworks, self_review or new_reviewer")
	default:
		return nil
	}
}

func (c *compiler) checkEdges(n *Node) []error {
	leadsTo := func(field, id string) error {
		if id != End && c.nodes[id] == nil {
			return fault.Invalid(field, "there is no node %q", id)
		}
		return nil
	}
	faults := []error{leadsTo("next", n.Following())}
	for i, branch := range n.Branches {
		faults = append(faults, fault.At("branches", i, branch.check()), leadsTo(fmt.Sprintf("branches[%d].next", i), branch.Next))
	}
	return faults
}

func (c *compiler) checkPlace(n *Node) (faults []error) {
	switch first := c.Nodes[0].ID; {
	case c.nodes[n.ID] != n || c.nodes[first] == nil: // its id is at fault already
	case c.Precedes(n.ID, n.ID):
		faults = append(faults, fault.Invalid("next", "leads back to %s; only a review's on_fail may", n.ID))
	case n.ID != first && !c.Precedes(first, n.ID):
		faults = append(faults, fault.Invalid("id", "no task can reach %s from the first node", n.ID))
	}
	if target := c.nodes[n.OnFail]; n.OnFail != "" && (target == nil || target.Kind != Subtask) {
		faults = append(faults, fault.Invalid("on_fail", "there is no subtask %q", n.OnFail))
	} else if target != nil && !c.Precedes(target.ID, n.ID) {
		faults = append(faults, fault.Invalid("on_fail", "%s does not come before this review", n.OnFail))
	}
	return faults
}

func (c *compiler) checkReads(n *Node) (faults []error) {
	for i := range n.Fields {
		faults = append(faults, fault.At("fields", i, c.resolve(c.slots[n.Fields[i].Name], i)))
	}
	if n.Kind == Gate {
		faults = c.compileGate(n)
	}
	return faults
}

// resolve finds what the prompt of a node's i-th field reads.
func (c *compiler) resolve(slot *Slot, i int) error {
	for _, variable := range c.prompts[slot.Name].Document.Variables() {
		name, path := Root(variable), prompt.Path(variable)
		isPart := len(path) > 1
		read := c.slots[name]
		if c.names[name] && !slices.Contains(slot.Reads, name) {
			slot.Reads = append(slot.Reads, name)
		}
		switch {
		case read == nil && (c.names[name] || name == ReviewReason && !isPart):
		case read == nil && name != path[0]:
			return fault.Invalid("prompt", `{{%s}} needs an input or an earlier field named %s; to send the braces as text, write \{{%[1]s}}`, variable, name)
		case read == nil:
			return fault.Invalid("prompt", "{{%s}} is neither an input, an earlier field nor %s", variable, ReviewReason)
		case isPart && read.Type != JSON:
			return fault.Invalid("prompt", "{{%s}} reads a part of %s, which is not json", variable, name)
		case slices.ContainsFunc(slot.Node.Fields[:i], func(f Field) bool { return f.Name == name }):
			slot.Needs = append(slot.Needs, read)
			slot.AfterPerson = slot.AfterPerson || read.AfterPerson || read.Source == FromPerson
		case !c.Precedes(read.Node.ID, slot.Node.ID):
			return fault.Invalid("prompt", "{{%s}} has no value yet, as that field does not come before this one", variable)
		}
	}
	return nil
}
