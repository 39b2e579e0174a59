package graph

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"

	"github.com/toolroom-dev/toolroom/internal/base/expression"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// CEL cannot spell every name of an input or a field: order-total is a subtraction to
// it, and in is an operator. A gate reads any of them as value("order-total").

// quotedPrefix starts the variable that value(…) stands for. Nobody can type one.
const quotedPrefix = "$"

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// isSpellable reports whether a gate can read a name as it stands.
func isSpellable(name string) bool {
	const reserved = `as break const continue else false for function if import in let loop namespace null package return true var void while`
	return identifier.MatchString(name) && !slices.Contains(strings.Fields(reserved), name)
}

// gateLanguage returns CEL with these variables, and with the macro value(…), which is
// replaced by the variable that its argument names.
func gateLanguage(variables map[string]*cel.Type) (expression.Language, error) {
	declared := map[string]*cel.Type{}
	for name, kind := range variables {
		declared[quotedPrefix+name] = kind
		if isSpellable(name) {
			declared[name] = kind
		}
	}
	expand := func(factory cel.MacroExprFactory, _ ast.Expr, args []ast.Expr) (ast.Expr, *common.Error) {
		name, _ := args[0].AsLiteral().(types.String)
		if variables[string(name)] == nil {
			return nil, factory.NewError(args[0].ID(), "value takes the name of an input or an earlier field, in quotes")
		}
		return factory.NewIdent(quotedPrefix + string(name)), nil
	}
	return expression.NewLanguage(declared, cel.Macros(cel.GlobalMacro("value", 1, expand)))
}

// explainNames adds a hint to a condition's fault, if the condition has a name in it
// that CEL cannot spell. It returns any other error, and nil, as it is.
func explainNames(err error, when string, variables map[string]*cel.Type) error {
	problem, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return err
	}
	words := strings.FieldsFunc(when, func(r rune) bool { return strings.ContainsRune(" \t\n.,()[]!<>=&|?:+*/%", r) })
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if !isSpellable(name) && slices.Contains(words, name) {
			problem.Message += fmt.Sprintf("; to read %s, write value(%[1]q)", name)
			break
		}
	}
	return problem
}
