package eval

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/expression"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/score"
)

// Expectations are what a run must do, beyond completing on its recording.
type Expectations struct {
	Calls      []ExpectedCall  `json:"calls,omitzero"        doc:"Each is met by a call of its own."`
	InOrder    bool            `json:"in_order,omitzero"     doc:"The calls come in this order."`
	Only       bool            `json:"only,omitzero"         doc:"There is no other call."`
	NotCalled  []string        `json:"not_called,omitzero"`
	Rounds     *int            `json:"rounds,omitzero" doc:"Without those that call only search_tools or read_result."`
	MaxRounds  *int            `json:"max_rounds,omitzero"`
	StopReason loop.StopReason `json:"stop_reason,omitzero" enum:"answer,round_limit,budget" doc:"If it is left out, any of these passes."`
	Answer     ExpectedAnswer  `json:"answer,omitzero"`
	MaxCostUSD *float64        `json:"max_cost_usd,omitzero"`
}

// expectableStops are those after which a run has an answer.
var expectableStops = []loop.StopReason{loop.StopAnswer, loop.StopRoundLimit, loop.StopBudget}

// An ExpectedCall names a tool, and perhaps its arguments.
type ExpectedCall struct {
	Tool      string         `json:"tool"`
	Arguments jsontext.Value `json:"arguments,omitzero" doc:"All of them."`
	Including jsontext.Value `json:"including,omitzero" doc:"Some of them. An object may have further members, at any depth."`
	Schema    jsontext.Value `json:"schema,omitzero"    doc:"A JSON Schema that they fit."`

	compiled *tool.Schema // of Schema, in a matcher
}

// An ExpectedAnswer describes the last turn's text, without the space around it.
type ExpectedAnswer struct {
	Equals   *string        `json:"equals,omitzero"`
	Contains []string       `json:"contains,omitzero"`
	Pattern  string         `json:"pattern,omitzero" doc:"A regular expression in RE2's syntax."`
	Schema   jsontext.Value `json:"schema,omitzero"  doc:"A JSON Schema."`
	CEL      string         `json:"cel,omitzero"     doc:"Over answer, json, variables, calls, rounds, cost_usd, tokens and latency_ms."`
}

// A matcher holds runs to one case's Expectations, whose pattern, schemas and expression it
// has compiled.
type matcher struct {
	Expectations
	pattern *regexp.Regexp
	schema  *tool.Schema
	test    expression.Condition
}

// compile returns the matcher of the expectations, or a fault that names the faulty field.
func (e Expectations) compile(schemas *tool.Compiler) (*matcher, error) {
	if len(e.Calls) > maxExpected {
		return nil, fault.Invalid("calls", "holds more than the limit of %d", maxExpected)
	}
	e.Calls = slices.Clone(e.Calls)
	for i := range e.Calls {
		if err := e.Calls[i].compile(schemas); err != nil {
			return nil, fault.At("calls", i, err)
		}
	}
	if e.StopReason != "" && !slices.Contains(expectableStops, e.StopReason) {
		return nil, fault.Invalid("stop_reason", "must be answer, round_limit or budget")
	}
	m := &matcher{Expectations: e}
	return m, cmp.Or(
		notNegative("rounds", e.Rounds),
		notNegative("max_rounds", e.MaxRounds),
		notNegative("max_cost_usd", e.MaxCostUSD),
		fault.Under("answer", m.compileAnswer(schemas)),
	)
}

func notNegative[N int | float64](field string, n *N) error {
	if n != nil && *n < 0 {
		return fault.Invalid(field, "must not be negative")
	}
	return nil
}

func (c *ExpectedCall) compile(schemas *tool.Compiler) (err error) {
	switch {
	case c.Tool == "":
		return fault.Invalid("tool", "is required")
	case c.Arguments != nil && c.Including != nil:
		return fault.Invalid("including", "stands in place of arguments; give one of the two")
	case c.Arguments != nil && c.Arguments.Kind() != '{':
		return fault.Invalid("arguments", "must be an object")
	case c.Including != nil && c.Including.Kind() != '{':
		return fault.Invalid("including", "must be an object")
	case c.Schema == nil:
		return nil
	case c.Arguments != nil || c.Including != nil:
		return fault.Invalid("schema", "stands in place of arguments and including; give one of the three")
	}
	if c.compiled, err = schemas.Compile(c.Schema); err != nil {
		return fault.Invalid("schema", "%v", err)
	}
	return nil
}

func (m *matcher) compileAnswer(schemas *tool.Compiler) (err error) {
	a := m.Answer
	if a.Pattern != "" {
		if m.pattern, err = regexp.Compile(a.Pattern); err != nil {
			return fault.Invalid("pattern", "%v", err)
		}
	}
	if a.Schema != nil {
		if m.schema, err = schemas.Compile(a.Schema); err != nil {
			return fault.Invalid("schema", "%v", err)
		}
	}
	if a.CEL == "" {
		return nil
	}
	m.test, err = score.CompileCondition(a.CEL)
	return fault.Under("cel", err)
}
