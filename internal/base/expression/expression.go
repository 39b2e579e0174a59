// Package expression owns the conditions that people write in CEL, and keeps each
// to some milliseconds.
package expression

import (
	"fmt"
	"strings"

	"cel.dev/cel-go/cel"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// A Language is the variables that some expressions may use.
type Language struct{ env *cel.Env }

// NewLanguage takes each variable's name and type, and any additions to CEL.
func NewLanguage(variables map[string]*cel.Type, more ...cel.EnvOption) (Language, error) {
	options := append(functions(), more...)
	for name, kind := range variables {
		options = append(options, cel.Variable(name, kind))
	}
	env, err := cel.NewEnv(options...)
	return Language{env}, err
}

// A Test is an expression that is true or false.
type Test struct{ program cel.Program }

// Compile returns a *fault.Error with no field if the text is faulty.
func (l Language) Compile(text string) (Test, error) {
	tree, issues := l.env.Parse(text)
	if issues.Err() != nil {
		return Test{}, firstIssue(issues)
	}
	if err := checkWrappers(tree); err != nil {
		return Test{}, err
	}
	if tree, issues = l.env.Check(tree); issues.Err() != nil {
		return Test{}, firstIssue(issues)
	}
	if result := tree.OutputType(); result != cel.BoolType && result != cel.DynType {
		return Test{}, fault.Invalid("", "must be true or false, but gives a %s", result)
	}
	program, err := l.env.Program(tree, cel.CostLimit(maxCost), cel.CostTracking(byContent{}), cel.EvalOptions(cel.OptOptimize))
	if err != nil {
		return Test{}, fault.Invalid("", "%v", err)
	}
	return Test{program}, nil
}

func firstIssue(issues *cel.Issues) error {
	first := issues.Errors()[0]
	message := strings.TrimSuffix(first.Message, " (in container '')")
	if strings.Contains(message, "double") && strings.Contains(message, "int") {
		message += "; write a whole number as 3.0"
	}
	return fault.Invalid("", "at character %d: %s", max(first.Location.Column(), 0)+1, message)
}

// Holds takes the variables' values, as a map or a cel.Activation.
func (t Test) Holds(values any) (bool, error) {
	result, _, err := t.program.Eval(values)
	if err != nil {
		return false, err
	}
	holds, ok := result.Value().(bool)
	if !ok {
		return false, fmt.Errorf("it gives a %s, not true or false", result.Type().TypeName())
	}
	return holds, nil
}
