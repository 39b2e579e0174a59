package score

import (
	"sync"

	"cel.dev/cel-go/cel"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/expression"
)

// A Subject is a run as an expression reads it.
type Subject struct {
	Answer    string // the last turn's text, without the space around it
	Variables map[string]jsontext.Value
	Calls     []Call // the model's own
	Rounds    int
	CostUSD   *float64
	Tokens    int64
	LatencyMS int64
}

// A Call is one of a Subject's calls.
type Call struct {
	Tool      string         // as the model knows it
	Arguments jsontext.Value // as the model wrote them, which may not be JSON
	Round     int
	Result    string
}

// language declares what an expression about a run can read.
var language = sync.OnceValues(func() (expression.Language, error) {
	return expression.NewLanguage(map[string]*cel.Type{
		"answer":     cel.StringType,
		"json":       cel.DynType, // the answer's value, or null if it is not JSON
		"variables":  cel.MapType(cel.StringType, cel.DynType),
		"calls":      cel.ListType(cel.MapType(cel.StringType, cel.DynType)),
		"rounds":     cel.IntType,
		"cost_usd":   cel.DynType, // null if it is unknown
		"tokens":     cel.IntType,
		"latency_ms": cel.IntType,
	})
})

// Values returns the values of the variables that an expression about the run can read.
func (s Subject) Values() map[string]any {
	variables := map[string]any{}
	for name, value := range s.Variables {
		variables[name] = decoded(value)
	}
	calls := []any{}
	for _, c := range s.Calls {
		calls = append(calls, map[string]any{"tool": c.Tool, "arguments": decoded(c.Arguments), "round": c.Round, "result": c.Result})
	}
	var cost any
	if s.CostUSD != nil {
		cost = *s.CostUSD
	}
	return map[string]any{
		"answer": s.Answer, "json": decoded([]byte(s.Answer)), "variables": variables, "calls": calls, "rounds": s.Rounds,
		"cost_usd": cost, "tokens": s.Tokens, "latency_ms": s.LatencyMS,
	}
}

// decoded returns nil for a text that is not JSON.
func decoded(text []byte) (value any) {
	if json.Unmarshal(text, &value) != nil {
		return nil
	}
	return value
}

// CompileCondition compiles an expression that is true or false of a Subject's Values.
func CompileCondition(text string) (expression.Condition, error) {
	l, err := language()
	if err != nil {
		return expression.Condition{}, err
	}
	return l.Compile(text)
}

func compileNumber(text string) (expression.Number, error) {
	l, err := language()
	if err != nil {
		return expression.Number{}, err
	}
	return l.CompileNumber(text)
}

// Evaluate returns the value of a score that has CEL. An error says why the expression has none.
func (s Score) Evaluate(subject Subject) (Value, error) {
	compiled, err := compileNumber(s.CEL)
	if err != nil {
		return Value{}, err
	}
	number, err := compiled.Of(subject.Values())
	return Value{Number: number}, err
}
