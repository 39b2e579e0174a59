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
	maxLength = 10_000 // characters
	// maxNesting bounds the lists, maps and types that an expression computes. Each can nest a type one level
	// deeper, and the time to check a type grows with the cube of its depth.
	maxNesting = 12
	// maxCost keeps an evaluation to some milliseconds, since a gate's condition is evaluated inside a write
	// to the database.
	maxCost = 1_000_000
	// maxTextBytes bounds a string before it is built. maxCost cannot do that, because CEL learns the cost of
	// a step only by taking it.
	maxTextBytes = 32 << 20
)

// functions returns the options that every Language has.
func functions() []cel.EnvOption {
	text, texts := cel.StringType, cel.ListType(cel.StringType)
	return []cel.EnvOption{
		ext.Strings(), cel.CrossTypeNumericComparisons(true), cel.ParserExpressionSizeLimit(maxLength),
		// These take the place of the extension's own, whose results can be the square of their arguments.
		cel.Function("replace",
			cel.MemberOverload("string_replace_string_string", []*cel.Type{text, text, text}, text, cel.FunctionBinding(replace)),
			cel.MemberOverload("string_replace_string_string_int", []*cel.Type{text, text, text, cel.IntType}, text, cel.FunctionBinding(replace))),
		cel.Function("join", cel.MemberOverload("list_join_string", []*cel.Type{texts, text}, text, cel.BinaryBinding(join))),
	}
}

func tooLong() ref.Val {
	return types.NewErr("it makes a text of more than the limit of %d bytes", maxTextBytes)
}

// replace implements text.replace(old, new) and text.replace(old, new, limit) within maxTextBytes.
func replace(args ...ref.Val) ref.Val {
	text := string(args[0].(types.String))
	old := string(args[1].(types.String))
	replacement := string(args[2].(types.String))
	n := strings.Count(text, old)
	if limit, ok := args[len(args)-1].(types.Int); ok && limit >= 0 {
		n = min(n, int(limit))
	}
	if len(text)+n*(len(replacement)-len(old)) > maxTextBytes {
		return tooLong()
	}
	return types.String(strings.Replace(text, old, replacement, n))
}

// join implements list.join(separator) within maxTextBytes.
func join(list, separator ref.Val) ref.Val {
	var joined strings.Builder
	between := "" // nothing goes before the first item
	for items := list.(traits.Lister).Iterator(); items.HasNext() == types.True; {
		item, ok := items.Next().(types.String)
		if !ok {
			return types.NewErr("join takes a list of texts")
		}
		if joined.Len()+len(between)+len(item) > maxTextBytes {
			return tooLong()
		}
		joined.WriteString(between)
		joined.WriteString(string(item))
		between = string(separator.(types.String))
	}
	return types.String(joined.String())
}

// validateNesting refuses an expression whose types would take too long to check: one that is past
// maxNesting, or has a map with a computed key, since each {x: x} doubles the size of a type.
func validateNesting(tree *cel.Ast) (err error) {
	computed := func(e ast.Expr) bool { return e.Kind() != ast.LiteralKind }
	nesting := 0
	ast.PreOrderVisit(tree.NativeRep().Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		contents := e.AsList().Elements()
		for _, entry := range e.AsMap().Entries() {
			contents = append(contents, entry.AsMapEntry().Value())
			if computed(entry.AsMapEntry().Key()) {
				err = fault.Invalid("", `the keys of a map are limited to constants, as in {"a": 1}`)
			}
		}
		if slices.ContainsFunc(contents, computed) || e.AsCall().FunctionName() == "type" {
			nesting++
		}
	}))
	if nesting > maxNesting {
		return fault.Invalid("", "computes more lists, maps and types than the limit of %d", maxNesting)
	}
	return err
}

// contentCost charges for joining or comparing lists and maps by all that they hold.
// CEL looks only at their length, and a short list can hold one large value many times.
type contentCost struct{}

// CallCost implements CEL's estimator of actual costs. It returns nil, which leaves CEL's own figure, unless
// the call is on two lists or maps.
func (contentCost) CallCost(_, _ string, args []ref.Val, _ ref.Val) *uint64 {
	if len(args) != 2 || slices.ContainsFunc(args, isScalar) {
		return nil
	}
	return new(addWeight(0, args[1]))
}

func isScalar(v ref.Val) bool {
	_, iterable := v.(traits.Iterable)
	return !iterable
}

// addWeight returns sum plus the cost of v and all that v holds. It stops counting once the sum is past
// maxCost.
func addWeight(sum uint64, v ref.Val) uint64 {
	if text, ok := v.(types.String); ok {
		return sum + 1 + uint64(len(text))/(maxTextBytes/maxCost)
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
