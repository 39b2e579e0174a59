package eval

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/window"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/scoring"
)

// These keep a report readable, and small beside its runs.
const (
	maxDivergences = 10
	maxShown       = 500 // bytes of a value
)

// A Divergence is one way in which a run differs from its case. Its JSON form is stored.
type Divergence struct {
	Field    string `json:"field"              doc:"Of the case, such as recording or expect.calls[0]. It is empty if the run itself failed. One of the suite, such as scores[0], is named likewise."`
	Round    int    `json:"round,omitzero"`
	CallID   string `json:"call_id,omitzero"`
	Message  string `json:"message"`
	Expected string `json:"expected,omitzero"`
	Got      string `json:"got,omitzero"`
}

func shortened(text string) string { return window.Shortened(text, maxShown) }

// divergences returns how a run that has stopped differs from its case, the earliest first.
// tools are those of its check.
func (m *matcher) divergences(c Case, r run.Run, tools run.ToolMode) []Divergence {
	all := scoring.CallsOf(r)
	found := m.forbidden(all)
	if hasWholeAnswer(r) {
		calls := m.matchedCalls(r)
		found = slices.Concat(found, m.unmet(calls), m.totals(r), m.refusal(r), m.answer(c, r, calls))
	} else { // what it would have gone on to do is unknown
		found = append(found, whyStopped(c, r, tools == run.Live, all)...)
	}
	round := func(d Divergence) int { return cmp.Or(d.Round, math.MaxInt) } // one of the whole run comes last
	slices.SortStableFunc(found, func(a, b Divergence) int { return cmp.Compare(round(a), round(b)) })
	return found
}

// forReport returns the first few of some divergences, with their texts shortened.
func forReport(found []Divergence) []Divergence {
	found = found[:min(len(found), maxDivergences)]
	for i := range found {
		d := &found[i]
		d.Message = shortened(d.Message)
		d.Expected = shortened(d.Expected)
		d.Got = shortened(d.Got)
	}
	return found
}

// hasWholeAnswer reports whether a run's model has said all that it meant to.
func hasWholeAnswer(r run.Run) bool {
	return r.Status == run.Completed && r.StopReason != loop.StopMaxTokens
}

// whyStopped explains a run that has no whole answer. It returns at least one divergence.
func whyStopped(c Case, r run.Run, isLive bool, calls []scoring.Call) (found []Divergence) {
	if r.StopReason == loop.StopMaxTokens {
		return []Divergence{{Message: "the answer was cut off at the limit on tokens; raise the prompt's max_tokens", Got: r.Output}}
	}
	for _, call := range calls {
		if r.Status != run.Waiting || !call.Status.Open() {
			continue
		}
		if call.Simulated {
			continue // it is the call beside it that nothing answers
		}
		if wasToBeSent := isLive || call.Mock != ""; wasToBeSent {
			found = append(found, divergesAt(call, "", "", "%s waits for a person (%s)", call.Tool, call.Status))
		} else {
			found = append(found, divergesAt(call, "recording", c.firstUnusedCall(call.Tool, calls), "the recording has no result for this call of %s", call.Tool))
		}
	}
	if found == nil {
		found = []Divergence{{Message: stateOf(r)}}
	}
	return found
}

// stateOf describes a run that has not completed.
func stateOf(r run.Run) string {
	if r.Status == run.Failed {
		return "the run has failed: " + r.Error
	}
	return "the run is " + string(r.Status)
}

// firstUnusedCall describes the recorded call that the model was most likely meant to make:
// the first of that tool which the run has not made, or else the first such of any tool.
func (c Case) firstUnusedCall(tool string, made []scoring.Call) (first string) {
	times := map[string]int{}
	for _, call := range made {
		times[call.String()]++
	}
	for _, r := range c.Recording {
		if r.Arguments == "" {
			continue // it is for any call of another tool
		}
		recorded := scoring.Call{Tool: r.Tool, Asked: rawjson.Canonical(string(r.Arguments))}.String()
		if times[recorded] > 0 {
			times[recorded]--
			continue
		}
		if r.Tool == tool {
			return recorded
		}
		first = cmp.Or(first, recorded)
	}
	return first
}

// totals holds a run to the expectations of its rounds, its stop reason and its cost.
func (m *matcher) totals(r run.Run) (found []Divergence) {
	rounds := scoring.RoundsOf(r)
	if m.Rounds != nil && rounds != *m.Rounds {
		found = append(found, Divergence{Field: "expect.rounds", Message: "the number of rounds differs", Expected: strconv.Itoa(*m.Rounds), Got: strconv.Itoa(rounds)})
	}
	if m.MaxRounds != nil && rounds > *m.MaxRounds {
		found = append(found, Divergence{Field: "expect.max_rounds", Message: "there are too many rounds", Expected: fmt.Sprint("at most ", *m.MaxRounds), Got: strconv.Itoa(rounds)})
	}
	if m.StopReason != "" && r.StopReason != m.StopReason {
		found = append(found, Divergence{Field: "expect.stop_reason", Message: "the run stopped for another reason", Expected: string(m.StopReason), Got: string(r.StopReason)})
	}
	switch limit := m.MaxCostUSD; {
	case limit == nil:
	case r.CostUSD == nil:
		found = append(found, Divergence{Field: "expect.max_cost_usd", Message: "the cost is unknown, as " + r.Model + " has no price or reported no tokens"})
	case *r.CostUSD > *limit:
		found = append(found, Divergence{Field: "expect.max_cost_usd", Message: "the run cost too much", Expected: fmt.Sprintf("at most $%g", *limit), Got: fmt.Sprintf("$%.6g", *r.CostUSD)})
	}
	return found
}

// refusal fails a run that was refused, unless the case says what its answer must be:
// a refusal can then be just what it expects.
func (m *matcher) refusal(r run.Run) []Divergence {
	want := m.Answer
	describesAnswer := want.Equals != nil || len(want.Contains) > 0 || want.Pattern != ""
	refusalIsAnswer := strings.HasSuffix(r.Output, r.Refusal) // or else its provider has refused for it
	if r.StopReason != loop.StopRefusal {
		return nil
	}
	if describesAnswer && refusalIsAnswer {
		return nil
	}
	return []Divergence{{Message: "the model refused", Got: r.Refusal}}
}

// answer holds a run's last text to each test of the answer that its case has.
func (m *matcher) answer(c Case, r run.Run, calls []scoring.Call) (found []Divergence) {
	want := m.Answer
	answer := strings.TrimSpace(r.Output)
	diverge := func(field, expected, format string, args ...any) {
		found = append(found, Divergence{Field: "expect.answer." + field, Message: fmt.Sprintf(format, args...), Expected: expected, Got: answer})
	}
	if want.Equals != nil && answer != strings.TrimSpace(*want.Equals) {
		diverge("equals", *want.Equals, "the answer differs")
	}
	for i, text := range want.Contains {
		if !strings.Contains(answer, text) {
			diverge(fmt.Sprintf("contains[%d]", i), text, "the answer lacks a text")
		}
	}
	if m.pattern != nil && !m.pattern.MatchString(answer) {
		diverge("pattern", want.Pattern, "the answer does not match the pattern")
	}
	if m.schema != nil {
		if value := jsontext.Value(answer); !value.IsValid() {
			diverge("schema", "", "the answer is not JSON")
		} else if err := m.schema.ValidateValue(value); err != nil {
			diverge("schema", "", "the answer does not fit the schema: %v", err)
		}
	}
	if want.CEL != "" {
		if holds, err := m.test.Holds(scoring.Subject{Run: r, Variables: c.Variables}.WithCalls(calls).Values()); err != nil {
			diverge("cel", want.CEL, "the expression cannot be decided: %v", err)
		} else if !holds {
			diverge("cel", want.CEL, "the expression is false")
		}
	}
	return found
}
