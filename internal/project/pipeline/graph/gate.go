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

func (b Branch) check() error {
	switch {
	case b.When == "" && b.Sample == nil:
		return fault.Invalid("", "needs when or sample")
	case b.Sample != nil:
		return fault.Between("sample", *b.Sample, 0, 1)
	default:
		return nil
	}
}

// celType returns the type in CEL of an input's or a field's type.
func celType(name string) *cel.Type {
	switch Type(name) {
	case ShortText, LongText, Code, Select:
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

// compileGate gives each variable its type, unless it may be null.
func (c *compiler) compileGate(gate *Node) (faults []error) {
	variables := map[string]*cel.Type{ReviewReason: cel.StringType}
	declare := func(name, typeName string, certain bool) {
		if !certain {
			typeName = ""
		}
		variables[name] = celType(typeName)
	}
	for _, in := range c.Inputs {
		declare(in.Name, string(in.Type), !in.Optional)
	}
	for slot := range c.Slots(nil) {
		if c.Precedes(slot.Node.ID, gate.ID) {
			declare(slot.Name, string(slot.Type), !slot.Optional && c.alwaysPasses(slot.Node.ID, gate.ID))
		}
	}
	language, err := gateLanguage(variables)
	if err != nil {
		return []error{fault.Invalid("branches", "cannot read an input or a field by its name: %v", err)}
	}
	for i := range gate.Branches {
		if branch := &gate.Branches[i]; branch.When != "" {
			c.tests[branch], err = language.Compile(branch.When)
			faults = append(faults, fault.At("branches", i, fault.Under("when", explainNames(err, branch.When, variables))))
		}
	}
	return faults
}

// Route returns where a gate sends a task that has these values. Samples depend
// on its inputs and its position in its batch alone, so a rework or another
// upload of the same file draws the same.
func (g *Graph) Route(gate *Node, values rawjson.Object, position int) (string, error) {
	bound := bindings{Graph: g, values: values, decoded: map[string]any{}}
	for i := range gate.Branches {
		branch := &gate.Branches[i]
		holds, err := g.test(branch, bound)
		if err != nil {
			return "", fmt.Errorf("the gate %s cannot decide %s: %w", gate.ID, branch.When, err)
		}
		if holds && (branch.Sample == nil || g.draw(fmt.Sprintln(gate.ID, i, position), values) < *branch.Sample) {
			return branch.Next, nil
		}
	}
	return gate.Following(), nil
}

func (g *Graph) test(branch *Branch, bound bindings) (bool, error) {
	if branch.When == "" {
		return true, nil
	}
	return g.tests[branch].Holds(bound)
}

// draw returns a number from 0 up to 1.
func (g *Graph) draw(seed string, values rawjson.Object) float64 {
	hash := sha256.New()
	hash.Write([]byte(seed))
	for _, in := range g.Inputs {
		hash.Write(values.Get(in.Name))
	}
	return float64(binary.BigEndian.Uint32(hash.Sum(nil))) / (1 << 32)
}

// bindings give CEL the values that an expression asks for.
type bindings struct {
	*Graph
	values  rawjson.Object
	decoded map[string]any // as a loop asks again for each item
}

func (bindings) Parent() cel.Activation { return nil }

func (b bindings) ResolveName(name string) (any, bool) {
	name = strings.TrimPrefix(name, quotedPrefix)
	typeName, known := b.typeOf(name)
	if _, done := b.decoded[name]; !done {
		b.decoded[name] = celValue(b.values.Get(name), typeName)
	}
	return b.decoded[name], known
}

func celValue(stored jsontext.Value, typeName Type) ref.Val {
	var value any
	if json.Unmarshal(stored, &value) != nil || value == nil {
		return types.NullValue
	}
	if text, ok := value.(string); ok && typeName == DateTime {
		value, _ = parseTime(text)
	} else if number, ok := value.(float64); ok && typeName == Rating {
		value = int64(number)
	}
	return types.DefaultTypeAdapter.NativeToValue(value)
}

func (g *Graph) typeOf(name string) (_ Type, known bool) {
	if slot := g.slots[name]; slot != nil {
		return slot.Type, true
	}
	if in := g.Input(name); in != nil {
		return in.FieldType(), true
	}
	return LongText, name == ReviewReason
}

// FieldType returns the type of field that has the input's values.
func (in Input) FieldType() Type {
	if in.Type == rows.Text {
		return LongText
	}
	return Type(in.Type)
}
