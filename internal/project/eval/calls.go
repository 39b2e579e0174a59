package eval

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// A call is one of a run's calls, as its model made it.
type call struct {
	run.Call
	tool      string // as the model knows it
	arguments string // canonical, and before any person's edit
}

func callsOf(r run.Run) (calls []call) {
	next := r.ToolCalls
	for _, message := range r.Messages {
		for _, asked := range message.ToolCalls {
			if len(next) > 0 && next[0].ID == asked.ID { // or else it is a worked example
				calls = append(calls, call{next[0], asked.Name, rawjson.Canonical(string(asked.Arguments.JSON()))})
				next = next[1:]
			}
		}
	}
	return calls
}

func (c call) String() string { return c.tool + " " + c.arguments }

func (c call) diverges(field, expected, format string, args ...any) Divergence {
	return Divergence{Field: field, Round: c.Round, CallID: c.ID, Message: fmt.Sprintf(format, args...), Expected: expected, Got: c.String()}
}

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

// metBy is false for an invalid call, which would never have reached its tool.
func (e ExpectedCall) metBy(c call) bool {
	return e.Tool == c.tool && c.Status != loop.Invalid &&
		(e.Arguments == nil || rawjson.Canonical(string(e.Arguments)) == c.arguments) &&
		(e.Including == nil || includes(jsontext.Value(c.arguments), e.Including))
}

func includes(whole, part jsontext.Value) bool {
	if whole.Kind() != '{' || part.Kind() != '{' {
		return rawjson.Same(whole, part)
	}
	members := rawjson.ParseObject(whole)
	return !slices.ContainsFunc(rawjson.ParseObject(part), func(m rawjson.Member) bool { return !includes(members.Get(m.Name), m.Value) })
}

func (j *judge) forbidden(calls []call) (found []Divergence) {
	for _, c := range calls {
		if i := slices.Index(j.NotCalled, c.tool); i >= 0 {
			found = append(found, c.diverges(fmt.Sprintf("expect.not_called[%d]", i), "", "%s was called", c.tool))
		}
	}
	return found
}

// unmet sets each expected call that no call meets beside a spare one of its tool.
func (j *judge) unmet(calls []call) (found []Divergence) {
	meets := pair(j.Calls, calls)
	spare := slices.DeleteFunc(slices.Clone(calls), func(c call) bool {
		return slices.ContainsFunc(meets, func(i int) bool { return i >= 0 && calls[i].ID == c.ID })
	})
	for n, expected := range j.Calls {
		if meets[n] >= 0 {
			continue
		}
		field, nearest := fmt.Sprintf("expect.calls[%d]", n), slices.IndexFunc(spare, func(c call) bool { return c.tool == expected.Tool })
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
		found = j.misplaced(calls, meets)
	}
	for i := 0; j.Only && i < len(spare); i++ {
		found = append(found, spare[i].diverges("expect.only", "", "this call of %s was not expected", spare[i].tool))
	}
	return found
}

// misplaced finds the first expected call that is only met too early.
func (j *judge) misplaced(calls []call, meets []int) []Divergence {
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
// or -1. It pairs as many as can be, so a loose one never robs a stricter one.
func pair(expected []ExpectedCall, calls []call) []int {
	fits := make([][]int, len(expected))
	for n, e := range expected {
		for i, c := range calls {
			if e.metBy(c) {
				fits[n] = append(fits[n], i)
			}
		}
	}
	meets, takenBy := slices.Repeat([]int{-1}, len(expected)), map[int]int{}
	var seat func(n int, tried map[int]bool) bool
	seat = func(n int, tried map[int]bool) bool {
		for _, i := range fits[n] {
			if tried[i] {
				continue
			}
			tried[i] = true
			if holder, taken := takenBy[i]; !taken || seat(holder, tried) {
				meets[n], takenBy[i] = i, n
				return true
			}
		}
		return false
	}
	for n := range expected {
		seat(n, map[int]bool{})
	}
	return meets
}
