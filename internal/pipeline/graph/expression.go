package graph

import (
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/ext"

	"github.com/toolroom-dev/toolroom/internal/fault"
)

// The bounds of a branch's expression.
const (
	maxExpression = 10_000 // characters
	// The time to check types grows steeply with the lists and maps in an expression.
	maxLiterals = 32
	// maxCost keeps an expression to some milliseconds, as it runs inside a write.
	maxCost = 1_000_000
	// maxMade bounds the characters and items of a value. CEL learns the cost of a
	// step only once it has taken it.
	maxMade = 32 << 20
)

// language returns what every gate's expressions may use.
func language() []cel.EnvOption {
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

func compileTest(env *cel.Env, text string) (cel.Program, error) {
	tree, issues := env.Parse(text)
	if issues.Err() != nil {
		return nil, firstIssue(issues)
	}
	if err := checkLiterals(tree); err != nil {
		return nil, err
	}
	if tree, issues = env.Check(tree); issues.Err() != nil {
		return nil, firstIssue(issues)
	}
	if result := tree.OutputType(); result != cel.BoolType && result != cel.DynType {
		return nil, fault.Invalid("when", "must be true or false, but gives a %s", result)
	}
	program, err := env.Program(tree, cel.CostLimit(maxCost), cel.MemoryLimit(maxMade), cel.EvalOptions(cel.OptOptimize))
	if err != nil {
		return nil, fault.Invalid("when", "%v", err)
	}
	return program, nil
}

func firstIssue(issues *cel.Issues) error {
	first := issues.Errors()[0]
	message := strings.TrimSuffix(first.Message, " (in container '')")
	if strings.Contains(message, "double") && strings.Contains(message, "int") {
		message += "; write a whole number as 3.0"
	}
	return fault.Invalid("when", "at character %d: %s", max(first.Location.Column(), 0)+1, message)
}

// checkLiterals also refuses a key that is computed: each {x: x} doubles a type.
func checkLiterals(tree *cel.Ast) (err error) {
	literals := 0
	ast.PreOrderVisit(tree.NativeRep().Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() == ast.ListKind || e.Kind() == ast.MapKind {
			literals++
		}
		for _, entry := range e.AsMap().Entries() {
			if entry.AsMapEntry().Key().Kind() != ast.LiteralKind {
				err = fault.Invalid("when", `the keys of a map are limited to constants, as in {"a": 1}`)
			}
		}
	}))
	if literals > maxLiterals {
		return fault.Invalid("when", "makes more lists and maps than the limit of %d", maxLiterals)
	}
	return err
}
