package expression

import (
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/ext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// The bounds of an expression.
const (
	maxExpression = 10_000 // characters
	// maxWrappers bounds how deeply a type can nest, as the time to check it grows
	// with the cube of that.
	maxWrappers = 12
	// maxCost keeps an expression to some milliseconds, as a gate's runs inside a write.
	maxCost = 1_000_000
	// maxMade bounds a text beforehand, as CEL learns the cost of a step by taking it.
	maxMade = 32 << 20
)

// functions returns what every expression may use.
func functions() []cel.EnvOption {
	text, texts := cel.StringType, cel.ListType(cel.StringType)
	return []cel.EnvOption{
		ext.Strings(), cel.CrossTypeNumericComparisons(true), cel.ParserExpressionSizeLimit(maxExpression),
		// These take the place of the extension's own, whose results can be the square of their arguments.
		cel.Function("replace",
			cel.MemberOverload("string_replace_string_string", []*cel.Type{text, text, text}, text, cel.FunctionBinding(replace)),
			cel.MemberOverload("string_replace_string_string_int", []*cel.Type{text, text, text, cel.IntType}, text, cel.FunctionBinding(replace))),
		cel.Function("join", cel.MemberOverload("list_join_string", []*cel.Type{texts, text}, text, cel.BinaryBinding(join))),
	}
}

func tooLong() ref.Val {
	return types.NewErr("it makes a text of more than the limit of %d bytes", maxMade)
}

func replace(args ...ref.Val) ref.Val {
	text, old, replacement := string(args[0].(types.String)), string(args[1].(types.String)), string(args[2].(types.String))
	n := strings.Count(text, old)
	if most, ok := args[len(args)-1].(types.Int); ok && most >= 0 {
		n = min(n, int(most))
	}
	if len(text)+n*(len(replacement)-len(old)) > maxMade {
		return tooLong()
	}
	return types.String(strings.Replace(text, old, replacement, n))
}

func join(list, separator ref.Val) ref.Val {
	var joined strings.Builder
	for items, between := list.(traits.Lister).Iterator(), ""; items.HasNext() == types.True; between = string(separator.(types.String)) {
		item, ok := items.Next().(types.String)
		if !ok {
			return types.NewErr("join takes a list of texts")
		}
		if joined.Len()+len(between)+len(item) > maxMade {
			return tooLong()
		}
		joined.WriteString(between)
		joined.WriteString(string(item))
	}
	return types.String(joined.String())
}

// checkWrappers also refuses a key that is computed: each {x: x} doubles a type.
func checkWrappers(tree *cel.Ast) (err error) {
	computed := func(e ast.Expr) bool { return e.Kind() != ast.LiteralKind }
	wrappers := 0
	ast.PreOrderVisit(tree.NativeRep().Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		contents := e.AsList().Elements()
		for _, entry := range e.AsMap().Entries() {
			if contents = append(contents, entry.AsMapEntry().Value()); computed(entry.AsMapEntry().Key()) {
				err = fault.Invalid("", `the keys of a map are limited to constants, as in {"a": 1}`)
			}
		}
		if slices.ContainsFunc(contents, computed) || e.AsCall().FunctionName() == "type" {
			wrappers++
		}
	}))
	if wrappers > maxWrappers {
		return fault.Invalid("", "computes more lists, maps and types than the limit of %d", maxWrappers)
	}
	return err
}

// byContent charges for joining or comparing lists and maps by all that they hold.
// CEL looks only at their length, and a short list can hold one large value many times.
type byContent struct{}

// CallCost returns nil where CEL's own figure stands.
func (byContent) CallCost(_, _ string, args []ref.Val, _ ref.Val) *uint64 {
	isPlain := func(v ref.Val) bool { _, ok := v.(traits.Iterable); return !ok }
	if len(args) != 2 || slices.ContainsFunc(args, isPlain) {
		return nil
	}
	return new(addWeight(0, args[1]))
}

// addWeight stops counting past maxCost.
func addWeight(sum uint64, v ref.Val) uint64 {
	if text, ok := v.(types.String); ok {
		return sum + 1 + uint64(len(text))/(maxMade/maxCost)
	}
	if holder, ok := v.(traits.Iterable); ok {
		for items := holder.Iterator(); sum <= maxCost && items.HasNext() == types.True; {
			item := items.Next()
			if object, ok := v.(traits.Mapper); ok {
				item = object.Get(item)
			}
			sum = addWeight(sum, item)
		}
	}
	return sum + 1
}
