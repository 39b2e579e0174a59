// Package expression owns the conditions that people write in CEL, as in a pipeline's gates and a suite's
// expectations.
//
// A Language declares the variables, and compiles a text to a Condition. Both compiling and evaluating are
// bounded to some milliseconds, whatever the text and the values; limits.go has the bounds.
package expression

import (
	"fmt"
	"strings"

	"cel.dev/cel-go/cel"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// A Language is CEL with a set of variables. It is safe for concurrent use.
type Language struct{ env *cel.Env }

// NewLanguage returns the Language that has these variables, given by name and type. more adds to CEL, as
// with a macro.
func NewLanguage(variables map[string]*cel.Type, more ...cel.EnvOption) (Language, error) {
	options := append(functions(), more...)
	for name, kind := range variables {
		options = append(options, cel.Variable(name, kind))
	}
	env, err := cel.NewEnv(options...)
	return Language{env}, err
}

// A Condition is a compiled expression that is true or false. It is safe for concurrent use.
type Condition struct{ program cel.Program }

// Compile parses and type-checks a text. If the text is at fault, the error is a *fault.Error whose field
// is the caller's to add.
func (l Language) Compile(text string) (Condition, error) {
	tree, issues := l.env.Parse(text)
	if issues.Err() != nil {
		return Condition{}, firstIssue(issues)
	}
	if err := validateNesting(tree); err != nil {
		return Condition{}, err
	}
	tree, issues = l.env.Check(tree)
	if issues.Err() != nil {
		return Condition{}, firstIssue(issues)
	}
	if result := tree.OutputType(); result != cel.BoolType && result != cel.DynType {
		return Condition{}, fault.Invalid("", "must be true or false, but gives a %s", result)
	}
	program, err := l.env.Program(tree, cel.CostLimit(maxCost), cel.CostTracking(contentCost{}), cel.EvalOptions(cel.OptOptimize))
	if err != nil {
		return Condition{}, fault.Invalid("", "%v", err)
	}
	return Condition{program}, nil
}

// firstIssue turns the first of CEL's complaints into a fault. The later ones mostly follow from it.
func firstIssue(issues *cel.Issues) error {
	first := issues.Errors()[0]
	message := strings.TrimSuffix(first.Message, " (in container '')")
	if strings.Contains(message, "double") && strings.Contains(message, "int") {
		message += "; write a whole number as 3.0"
	}
	return fault.Invalid("", "at character %d: %s", max(first.Location.Column(), 0)+1, message)
}

// Holds evaluates the condition with the variables' values, given as a map or a cel.Activation. It fails
// if the expression does, as on a missing key, or if it costs too much or gives something other than a
// boolean.
func (c Condition) Holds(values any) (bool, error) {
	result, _, err := c.program.Eval(values)
	if err != nil {
		return false, err
	}
	holds, ok := result.Value().(bool)
	if !ok {
		return false, fmt.Errorf("it gives a %s, not true or false", result.Type().TypeName())
	}
	return holds, nil
}
