package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// A call is one of a run's calls, as its model made it.
type call struct {
	run.Call
	tool      string // as the model knows it
	arguments string // canonical, and before any person's edit
}

// callsOf returns all of a run's calls in order. The model's own are as the message that asked
// for each has it.
func callsOf(r run.Run) []call {
	asked := map[string]prompt.ToolCall{}
	for _, message := range r.Messages {
		for _, c := range message.ToolCalls {
			asked[c.ID] = c
		}
	}
	calls := make([]call, len(r.ToolCalls))
	for i, made := range r.ToolCalls {
		c, isModels := asked[made.ID]
		if !isModels {
			c = prompt.ToolCall{Name: made.Name, Arguments: made.Arguments}
		}
		calls[i] = call{made, c.Name, rawjson.Canonical(string(c.Arguments.JSON()))}
	}
	return calls
}

// judgedCalls returns the calls that expectations are about: the model's own, as a replay runs no
// program. A built-in tool only shows the model what it has, so its calls count only if it is named.
func (e Expectations) judgedCalls(r run.Run) []call {
	return slices.DeleteFunc(callsOf(r), func(c call) bool {
		isUnnamedBuiltIn := c.BuiltIn != "" && !e.names(c.tool)
		return c.ParentID != "" || isUnnamedBuiltIn
	})
}

// names reports whether an expected call, or the expression, has a tool's name.
func (e Expectations) names(tool string) bool {
	isExpected := slices.ContainsFunc(e.Calls, func(c ExpectedCall) bool { return c.Tool == tool })
	return isExpected || strings.Contains(e.Answer.CEL, tool)
}

// roundsOf counts a run's rounds as its limits do, without those that call only built-in tools.
func roundsOf(r run.Run) int {
	rounds := map[int]bool{}
	for _, c := range r.ToolCalls {
		if c.BuiltIn == "" {
			rounds[c.Round] = true
		}
	}
	return len(rounds)
}

func (c call) String() string { return c.tool + " " + c.arguments }

// diverges returns a divergence at this call, from a field of its case.
func (c call) diverges(field, expected, format string, args ...any) Divergence {
	return Divergence{Field: field, Round: c.Round, CallID: c.ID, Message: fmt.Sprintf(format, args...), Expected: expected, Got: c.String()}
}

// String describes the expectation for a report.
func (e ExpectedCall) String() string {
	switch {
	case e.Arguments != nil:
		return e.Tool + " " + rawjson.Canonical(string(e.Arguments))
	case e.Including != nil:
		return e.Tool + " including " + rawjson.Canonical(string(e.Including))
	default:
		return e.Tool
	}
}

// metBy reports whether a call is what is expected. An invalid call meets nothing, as it
// would never have reached its tool.
func (e ExpectedCall) metBy(c call) bool {
	switch {
	case e.Tool != c.tool || c.Status == loop.Invalid:
		return false
	case e.Arguments != nil:
		return rawjson.Canonical(string(e.Arguments)) == c.arguments
	case e.Including != nil:
		return includes(jsontext.Value(c.arguments), e.Including)
	default:
		return true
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
func (j *judge) forbidden(calls []call) (found []Divergence) {
	for _, c := range calls {
		if i := slices.Index(j.NotCalled, c.tool); i >= 0 {
			found = append(found, c.diverges(fmt.Sprintf("expect.not_called[%d]", i), "", "%s was called", c.tool))
		}
	}
	return found
}

// unmet returns how the calls differ from those that are expected. An expectation that no
// call meets is reported with a spare call of the same tool, if there is one, as that is
// likely the call that has changed.
func (j *judge) unmet(calls []call) (found []Divergence) {
	meets := pair(j.Calls, calls)
	spare := slices.DeleteFunc(slices.Clone(calls), func(c call) bool {
		return slices.ContainsFunc(meets, func(i int) bool { return i >= 0 && calls[i].ID == c.ID })
	})
	for n, expected := range j.Calls {
		if meets[n] >= 0 {
			continue
		}
		field := fmt.Sprintf("expect.calls[%d]", n)
		nearest := slices.IndexFunc(spare, func(c call) bool { return c.tool == expected.Tool })
		if nearest < 0 {
			found = append(found, Divergence{Field: field, Message: "a call of " + expected.Tool + " is missing", Expected: expected.String()})
			continue
		}
		if c := spare[nearest]; c.Status == loop.Invalid {
			found = append(found, c.diverges(field, expected.String(), "the call of %s is invalid: %s", c.tool, c.Error))
		} else {
			found = append(found, c.diverges(field, expected.String(), "%s was called with other arguments", c.tool))
		}
		spare = slices.Delete(spare, nearest, nearest+1)
	}
	if found == nil && j.InOrder {
		found = j.outOfOrder(calls, meets)
	}
	if j.Only {
		for _, c := range spare {
			found = append(found, c.diverges("expect.only", "", "this call of %s was not expected", c.tool))
		}
	}
	return found
}

// outOfOrder finds the first expected call that is only met too early. All must be met.
func (j *judge) outOfOrder(calls []call, meets []int) []Divergence {
	later := calls
	for n, expected := range j.Calls {
		i := slices.IndexFunc(later, expected.metBy)
		if i < 0 {
			return []Divergence{calls[meets[n]].diverges("expect.in_order", "after "+j.Calls[n-1].String(), "%s was called too early", expected.Tool)}
		}
		later = later[i+1:]
	}
	return nil
}

// pair returns for each expected call the index of a call of its own that meets it,
// or -1. It finds a maximum bipartite matching by augmenting paths, so a loose
// expectation never takes the only call that meets a stricter one.
func pair(expected []ExpectedCall, calls []call) []int {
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
