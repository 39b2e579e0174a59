// Package expression owns what people write in CEL, as in a pipeline's gates and a suite's
// expectations and scores.
//
// A Language declares the variables, and compiles a text to a Condition or a Number. Both compiling and evaluating are
// bounded to some milliseconds, whatever the text and the values; limits.go has the bounds.
package expression

import (
	"fmt"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// maxCached bounds the compiled expressions that a Language keeps.
const maxCached = 1024

// A Language is CEL with a set of variables. It keeps what it has compiled lately, so compiling
// a text again costs little. It is safe for concurrent use.
type Language struct {
	env   *cel.Env
	cache *cache
}

type cache struct {
	mu     sync.Mutex
	byText map[string]compiled
}

// compiled is an expression with the type that it gives.
type compiled struct {
	program cel.Program
	result  *cel.Type
}

// NewLanguage returns the Language that has these variables, given by name and type. more adds to CEL, as
// with a macro.
func NewLanguage(variables map[string]*cel.Type, more ...cel.EnvOption) (Language, error) {
	options := append(functions(), more...)
	for name, kind := range variables {
		options = append(options, cel.Variable(name, kind))
	}
	env, err := cel.NewEnv(options...)
	return Language{env, &cache{byText: map[string]compiled{}}}, err
}

// A Condition is a compiled expression that is true or false. It is safe for concurrent use.
type Condition struct{ program cel.Program }

// Compile parses and type-checks a text. If the text is at fault, the error is a *fault.Error whose field
// is the caller's to add.
func (l Language) Compile(text string) (Condition, error) {
	c, err := l.compileOnce(text)
	if err == nil && c.result != cel.BoolType && c.result != cel.DynType {
		return Condition{}, fault.Invalid("", "must be true or false, but gives a %s", c.result)
	}
	return Condition{c.program}, err
}

func (l Language) compileOnce(text string) (compiled, error) {
	l.cache.mu.Lock()
	c, isCached := l.cache.byText[text]
	l.cache.mu.Unlock()
	if isCached {
		return c, nil
	}
	c, err := l.compile(text)
	if err != nil {
		return c, err
	}

	l.cache.mu.Lock()
	defer l.cache.mu.Unlock()
	if len(l.cache.byText) >= maxCached {
		clear(l.cache.byText)
	}
	l.cache.byText[text] = c
	return c, nil
}

func (l Language) compile(text string) (compiled, error) {
	tree, issues := l.env.Parse(text)
	if issues.Err() != nil {
		return compiled{}, firstIssue(issues)
	}
	if err := validateNesting(tree); err != nil {
		return compiled{}, err
	}
	tree, issues = l.env.Check(tree)
	if issues.Err() != nil {
		return compiled{}, firstIssue(issues)
	}
	program, err := l.env.Program(tree, cel.CostLimit(maxCost), cel.CostTracking(contentCost{}), cel.EvalOptions(cel.OptOptimize))
	if err != nil {
		return compiled{}, fault.Invalid("", "%v", err)
	}
	return compiled{program, tree.OutputType()}, nil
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
