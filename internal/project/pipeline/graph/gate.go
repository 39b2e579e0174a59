package graph

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
)

// validate requires a condition or a sample. The condition itself is left to compileGate.
func (b Branch) validate() error {
	switch {
	case b.When == "" && b.Sample == nil:
		return fault.Invalid("", "needs when or sample")
	case b.Sample != nil:
		return fault.Between("sample", *b.Sample, 0, 1)
	default:
		return nil
	}
}

// celType returns the type in CEL of the values of a field's or an input's type.
func celType(t Type) *cel.Type {
	switch t {
	case ShortText, LongText, Code, Select, Type(rows.File): // of a file, a gate reads the name
		return cel.StringType
	case Boolean:
		return cel.BoolType
	case Number:
		return cel.DoubleType
	case Rating:
		return cel.IntType
	case DateTime:
		return cel.TimestampType
	default:
		return cel.DynType
	}
}

// compileGate compiles the conditions of a gate's branches.
func (c *compiler) compileGate(gate *Node) (faults []error) {
	variables := c.gateVariables(gate)
	language, err := gateLanguage(variables)
	if err != nil {
		return []error{fault.Invalid("branches", "cannot read an input or a field by its name: %v", err)}
	}
	for i := range gate.Branches {
		branch := &gate.Branches[i]
		if branch.When == "" {
			continue
		}
		c.conditions[branch], err = language.Compile(branch.When)
		faults = append(faults, fault.At("branches", i, fault.Under("when", explainNames(err, branch.When, variables))))
	}
	return faults
}

// gateVariables returns what a gate can read: the inputs, the earlier fields and the
// review's reason. One that may be null at the gate has the dynamic type, so that a
// condition can compare it with null.
func (c *compiler) gateVariables(gate *Node) map[string]*cel.Type {
	variables := map[string]*cel.Type{ReviewReason: cel.StringType}
	declare := func(name string, t Type, mayBeNull bool) {
		variables[name] = celType(t)
		if mayBeNull {
			variables[name] = cel.DynType
		}
	}
	for _, in := range c.Inputs {
		declare(in.Name, Type(in.Type), in.Optional)
	}
	for field := range c.AllFields() {
		if c.Precedes(field.Node.ID, gate.ID) {
			declare(field.Name, field.Type, field.Optional || !c.alwaysPasses(field.Node.ID, gate.ID))
		}
	}
	return variables
}

// Route returns where a gate sends a task that has these values: the id of a node, or
// End. It fails if a condition cannot be evaluated.
//
// Whether a task is in a sample depends only on its inputs and its position in its batch,
// so a rework, or another upload of the same file, takes the same branch.
func (g *Graph) Route(gate *Node, values rawjson.Object, position int) (string, error) {
	variables := activation{graph: g, values: values, decoded: map[string]any{}}
	for i := range gate.Branches {
		branch := &gate.Branches[i]
		holds, err := g.holds(branch, variables)
		if err != nil {
			return "", fmt.Errorf("the gate %s cannot decide %s: %w", gate.ID, branch.When, err)
		}
		if !holds {
			continue
		}
		if branch.Sample == nil || g.draw(fmt.Sprintln(gate.ID, i, position), values) < *branch.Sample {
			return branch.Next, nil
		}
	}
	return gate.NextID(), nil
}

// holds reports whether a branch's condition is true. A branch that has none always holds.
func (g *Graph) holds(branch *Branch, variables activation) (bool, error) {
	if branch.When == "" {
		return true, nil
	}
	return g.conditions[branch].Holds(variables)
}

// draw returns a number from 0 up to 1 that looks random, but is decided by the seed
// and a task's inputs. Changing how would send tasks in flight down other branches.
func (g *Graph) draw(seed string, values rawjson.Object) float64 {
	hash := sha256.New()
	hash.Write([]byte(seed))
	for _, in := range g.Inputs {
		hash.Write(values.Get(in.Name))
	}
	return float64(binary.BigEndian.Uint32(hash.Sum(nil))) / (1 << 32)
}

// An activation gives CEL the values of a task, as a condition asks for them.
type activation struct {
	graph   *Graph
	values  rawjson.Object
	decoded map[string]any // by name, since a comprehension asks again for each item
}

// Parent implements cel.Activation.
func (activation) Parent() cel.Activation { return nil }

// ResolveName implements cel.Activation.
func (a activation) ResolveName(name string) (any, bool) {
	name = strings.TrimPrefix(name, quotedPrefix)
	t, known := a.graph.typeOf(name)
	if _, done := a.decoded[name]; !done {
		a.decoded[name] = celValue(a.values.Get(name), t)
	}
	return a.decoded[name], known
}

// celValue converts a stored value to the type that celType has declared. One that
// the task lacks is null.
func celValue(stored jsontext.Value, t Type) ref.Val {
	var value any
	if json.Unmarshal(stored, &value) != nil || value == nil {
		return types.NullValue
	}
	switch decoded := value.(type) {
	case string:
		if t == DateTime {
			value, _ = parseTime(decoded) // it was validated before it was stored
		}
	case float64:
		if t == Rating {
			value = int64(decoded)
		}
	}
	return types.DefaultTypeAdapter.NativeToValue(value)
}

// typeOf returns the type of a variable, and whether the pipeline has one of that name.
func (g *Graph) typeOf(name string) (_ Type, known bool) {
	if field := g.fields[name]; field != nil {
		return field.Type, true
	}
	if in := g.Input(name); in != nil {
		return in.FieldType(), true
	}
	return LongText, name == ReviewReason
}
