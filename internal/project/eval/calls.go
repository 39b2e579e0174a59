package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/scoring"
)

// matchedCalls returns the calls that expectations are about: the model's own, and no
// program's. A built-in tool only shows the model what it has, so its calls count only if it is named.
func (e Expectations) matchedCalls(r run.Run) []scoring.Call {
	return slices.DeleteFunc(scoring.CallsOf(r), func(c scoring.Call) bool {
		isUnnamedBuiltIn := c.BuiltIn != "" && !e.names(c.Tool)
		return c.ParentID != "" || isUnnamedBuiltIn
	})
}

// names reports whether an expected call, or the expression, has a tool's name.
func (e Expectations) names(tool string) bool {
	isExpected := slices.ContainsFunc(e.Calls, func(c ExpectedCall) bool { return c.Tool == tool })
	return isExpected || strings.Contains(e.Answer.CEL, tool)
}

// divergesAt returns a divergence at a call, from a field of its case.
func divergesAt(c scoring.Call, field, expected, format string, args ...any) Divergence {
	return Divergence{Field: field, Round: c.Round, CallID: c.ID, Message: fmt.Sprintf(format, args...), Expected: expected, Got: c.String()}
}

// String describes the expectation for a report.
func (e ExpectedCall) String() string {
	switch {
	case e.Arguments != nil:
		return e.Tool + " " + rawjson.Canonical(string(e.Arguments))
	case e.Including != nil:
		return e.Tool + " including " + rawjson.Canonical(string(e.Including))
	case e.Schema != nil:
		return e.Tool + " fitting " + rawjson.Canonical(string(e.Schema))
	default:
		return e.Tool
	}
}

// metBy reports whether a call is what is expected. An invalid call meets nothing, as it
// would never have reached its tool.
func (e ExpectedCall) metBy(c scoring.Call) bool {
	switch {
	case e.Tool != c.Tool || c.Status == loop.Invalid:
		return false
	case e.Arguments != nil:
		return rawjson.Canonical(string(e.Arguments)) == c.Asked
	case e.Including != nil:
		return includes(jsontext.Value(c.Asked), e.Including)
	case e.compiled != nil:
		return e.compiled.ValidateValue(jsontext.Value(c.Asked)) == nil
	default:
		return true
	}
}

// missedBy says why a call of the expected tool is not what is expected.
func (e ExpectedCall) missedBy(c scoring.Call) string {
	switch {
	case c.Status == loop.Invalid:
		return fmt.Sprintf("the call of %s is invalid: %s", c.Tool, c.Error)
	case e.compiled != nil:
		return fmt.Sprintf("the arguments of %s do not fit the schema: %v", c.Tool, e.compiled.ValidateValue(jsontext.Value(c.Asked)))
	default:
		return c.Tool + " was called with other arguments"
	}
}

// includes reports whether a JSON value has all that part has. Objects may have further
// members at any depth, and all else must be equal.
func includes(whole, part jsontext.Value) bool {
	if whole.Kind() != '{' || part.Kind() != '{' {
		return rawjson.Same(whole, part)
	}
	members := rawjson.ParseObject(whole)
	return !slices.ContainsFunc(rawjson.ParseObject(part), func(m rawjson.Member) bool { return !includes(members.Get(m.Name), m.Value) })
}

// forbidden returns a divergence for each call of a tool that must not be called.
func (m *matcher) forbidden(calls []scoring.Call) (found []Divergence) {
	for _, c := range calls {
		if i := slices.Index(m.NotCalled, c.Tool); i >= 0 {
			found = append(found, divergesAt(c, fmt.Sprintf("expect.not_called[%d]", i), "", "%s was called", c.Tool))
		}
	}
	return found
}

// unmet returns how the calls differ from those that are expected. An expectation that no
// call meets is reported with a spare call of the same tool, if there is one, as that is
// likely the call that has changed.
func (m *matcher) unmet(calls []scoring.Call) (found []Divergence) {
	meets := pair(m.Calls, calls)
	spare := slices.DeleteFunc(slices.Clone(calls), func(c scoring.Call) bool {
		return slices.ContainsFunc(meets, func(i int) bool { return i >= 0 && calls[i].ID == c.ID })
	})
	for n, expected := range m.Calls {
		if meets[n] >= 0 {
			continue
		}
		field := fmt.Sprintf("expect.calls[%d]", n)
		nearest := slices.IndexFunc(spare, func(c scoring.Call) bool { return c.Tool == expected.Tool })
		if nearest < 0 {
			found = append(found, Divergence{Field: field, Message: "a call of " + expected.Tool + " is missing", Expected: expected.String()})
			continue
		}
		found = append(found, divergesAt(spare[nearest], field, expected.String(), "%s", expected.missedBy(spare[nearest])))
		spare = slices.Delete(spare, nearest, nearest+1)
	}
	if found == nil && m.InOrder {
		found = m.outOfOrder(calls, meets)
	}
	if m.Only {
		for _, c := range spare {
			found = append(found, divergesAt(c, "expect.only", "", "this call of %s was not expected", c.Tool))
		}
	}
	return found
}

// outOfOrder finds the first expected call that is only met too early. All must be met.
func (m *matcher) outOfOrder(calls []scoring.Call, meets []int) []Divergence {
	later := calls
	for n, expected := range m.Calls {
		i := slices.IndexFunc(later, expected.metBy)
		if i < 0 {
			return []Divergence{divergesAt(calls[meets[n]], "expect.in_order", "after "+m.Calls[n-1].String(), "%s was called too early", expected.Tool)}
		}
		later = later[i+1:]
	}
	return nil
}

// pair returns for each expected call the index of a call of its own that meets it,
// or -1. It finds a maximum bipartite matching by augmenting paths, so a loose
// expectation never takes the only call that meets a stricter one.
func pair(expected []ExpectedCall, calls []scoring.Call) []int {
	fits := make([][]int, len(expected))
	for n, e := range expected {
		for i, c := range calls {
			if e.metBy(c) {
				fits[n] = append(fits[n], i)
			}
		}
	}
	meets := slices.Repeat([]int{-1}, len(expected))
	takenBy := map[int]int{} // the inverse of meets
	var assign func(n int, tried map[int]bool) bool
	assign = func(n int, tried map[int]bool) bool {
		for _, i := range fits[n] {
			if tried[i] {
				continue
			}
			tried[i] = true
			holder, taken := takenBy[i]
			if !taken || assign(holder, tried) {
				meets[n] = i
				takenBy[i] = n
				return true
			}
		}
		return false
	}
	for n := range expected {
		assign(n, map[int]bool{})
	}
	return meets
}
