package expression

import (
	"fmt"
	"math"
	"slices"

	"cel.dev/cel-go/cel"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// A Number is a compiled expression that gives a number, where true counts 1 and false 0. It is
// safe for concurrent use.
type Number struct{ program cel.Program }

// CompileNumber is Compile for a Number.
func (l Language) CompileNumber(text string) (Number, error) {
	c, err := l.compileOnce(text)
	allowed := []*cel.Type{cel.BoolType, cel.IntType, cel.UintType, cel.DoubleType, cel.DynType}
	if err == nil && !slices.Contains(allowed, c.result) {
		return Number{}, fault.Invalid("", "must be a number, or true or false, but gives a %s", c.result)
	}
	return Number{c.program}, err
}

// Of evaluates the expression as Condition.Holds does. It fails unless that gives a finite number.
func (n Number) Of(values any) (float64, error) {
	result, _, err := n.program.Eval(values)
	if err != nil {
		return 0, err
	}
	switch value := result.Value().(type) {
	case bool:
		if value {
			return 1, nil
		}
		return 0, nil
	case int64:
		return float64(value), nil
	case uint64:
		return float64(value), nil
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return 0, fmt.Errorf("it gives %v, which is not a number to count with", value)
		}
		return value, nil
	default:
		return 0, fmt.Errorf("it gives a %s, not a number", result.Type().TypeName())
	}
}
