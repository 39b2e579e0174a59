package eval

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// finished has a round for each call, and a worked example before them.
func finished(answer string, calls ...string) run.Run {
	r := run.Run{Messages: []prompt.Message{{ToolCalls: []prompt.ToolCall{{ID: "example", Name: "refund"}}}}}
	r.Status, r.Output, r.Rounds, r.CostUSD = run.Completed, answer, len(calls), new(0.02)
	for i, text := range calls {
		name, arguments, _ := strings.Cut(text, " ")
		r.Messages = append(r.Messages, prompt.Message{ToolCalls: []prompt.ToolCall{{ID: fmt.Sprint(i), Name: name, Arguments: prompt.Arguments(arguments)}}})
		r.ToolCalls = append(r.ToolCalls, run.Call{ID: fmt.Sprint(i), Round: i + 1, Status: loop.OK})
	}
	return r
}

func matcherOf(t *testing.T, text string) *matcher {
	t.Helper()
	var e Expectations
	source, err := document.Parse([]byte(text), document.Limits{MaxBytes: 1 << 20, MaxDepth: 50})
	if err != nil || source.Decode(&e) != nil {
		t.Fatal(text, err)
	}
	m, err := e.compile(tool.NewCompiler(50))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestEachExpectation(t *testing.T) {
	r := finished(` {"total": 3} `, `find {"q": "a", "page": {"size": 10, "at": 1.0}}`, `find {"q": "b"}`, `pay {"id": 12345678901234567891}`)
	for expect, want := range map[string][]string{
		`calls: [{tool: pay}, {tool: find}]`:                                   nil,
		`calls: [{tool: find, arguments: {page: {at: 1, size: 10}, q: a}}]`:    nil,
		`calls: [{tool: find}, {tool: find, including: {page: {size: 10}}}]`:   nil,
		`calls: [{tool: find, including: {page: {size: 11}}}]`:                 {"1 expect.calls[0]"},
		`calls: [{tool: find, arguments: {q: a}}]`:                             {"1 expect.calls[0]"},
		`calls: [{tool: pay, arguments: {id: 12345678901234567890}}]`:          {"3 expect.calls[0]"},
		`calls: [{tool: pay}, {tool: pay}]`:                                    {"0 expect.calls[1]"},
		`calls: [{tool: refund}]`:                                              {"0 expect.calls[0]"},
		"calls: [{tool: find}, {tool: pay}]\nin_order: true":                   nil,
		"calls: [{tool: pay}, {tool: find}]\nin_order: true":                   {"1 expect.in_order"},
		"calls: [{tool: find}, {tool: find}]\nonly: true":                      {"3 expect.only"},
		"not_called: [refund, pay]\nrounds: 2":                                 {"3 expect.not_called[1]", "0 expect.rounds"},
		"rounds: 3\nmax_rounds: 3\nmax_cost_usd: 0.02":                         nil,
		"max_rounds: 2\nmax_cost_usd: 0.01":                                    {"0 expect.max_rounds", "0 expect.max_cost_usd"},
		`answer: {equals: '{"total": 3}', contains: [total], pattern: '\d}$'}`: nil,
		`answer: {equals: "", contains: [total, Total], pattern: '^\d'}`:       {"0 expect.answer.equals", "0 expect.answer.contains[1]", "0 expect.answer.pattern"},
		`answer: {schema: {required: [total]}}`:                                nil,
		`answer: {schema: {type: array}}`:                                      {"0 expect.answer.schema"},
		`answer: {cel: 'json.total == rounds && calls[1].arguments.q == "b"'}`: nil,
		`answer: {cel: 'json.total > 3'}`:                                      {"0 expect.answer.cel"},
		`answer: {cel: 'json.sum > 3'}`:                                        {"0 expect.answer.cel"},
	} {
		var got []string
		for _, d := range matcherOf(t, expect).divergences(Case{}, r, run.Recorded) {
			got = append(got, fmt.Sprint(d.Round, " ", d.Field))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", expect, got, want)
		}
	}
}

func TestWhatCannotBeKnownFails(t *testing.T) {
	r := finished("Not JSON", `find {}`)
	r.CostUSD, r.Model, r.ToolCalls[0].Status, r.ToolCalls[0].Error = nil, "a/m", loop.Invalid, "q is missing"
	got := fmt.Sprint(matcherOf(t, "calls: [{tool: find}]\nmax_cost_usd: 1\nanswer: {schema: {}}").divergences(Case{}, r, run.Recorded))
	for _, want := range []string{"is invalid: q is missing", "a/m has no price", "is not JSON"} {
		if !strings.Contains(got, want) {
			t.Errorf("there is no %q in %s", want, got)
		}
	}
}

func TestARefusalFailsUnlessItIsExpected(t *testing.T) {
	r := finished("I cannot help.")
	r.StopReason, r.Refusal = loop.StopRefusal, r.Output
	for expect, want := range map[string]int{"only: true": 1, "answer: {contains: [cannot]}": 0} {
		if got := matcherOf(t, expect).divergences(Case{}, r, run.Recorded); len(got) != want {
			t.Errorf("%s: got %v, want %d divergences", expect, got, want)
		}
	}
}

func TestAcceptingKeepsAPersonsRules(t *testing.T) {
	m := matcherOf(t, "calls: [{tool: find, including: {q: a}}, {tool: old}]\nrounds: 1\nmax_rounds: 1\nanswer: {equals: Old, contains: [Old]}")
	m.accept(finished("New", `pay {"id": 1}`, `find {"q": "a", "n": 2}`))
	want := `{"calls":[{"tool":"pay","arguments":{"id":1}},{"tool":"find","including":{"q":"a"}}],"rounds":2,"max_rounds":1,"answer":{"equals":"New","contains":["Old"]}}`
	if got := jsonOf(m.Expectations); got != want {
		t.Errorf("got %s", got)
	}
}

func TestPassRatesAreExact(t *testing.T) {
	for rate, want := range map[float64]int{0: 0, 0.07: 7, 0.29: 29, 0.555: 56, 1: 100} {
		if got := (&CheckSummary{Repeat: 100, PassRate: rate}).passesNeeded(); got != want {
			t.Errorf("%v needs %d of 100, want %d", rate, got, want)
		}
	}
}

func TestASubstitutionIsOfTheCallThatCameInAnothersPlace(t *testing.T) {
	t.Parallel()
	stuck := finished("", "get_order {}", "cancel {}")
	stuck.Status, stuck.ToolCalls[1].Status = run.Waiting, loop.NeedsResponse
	for _, test := range []struct {
		expect string
		run    run.Run
		want   []Substitution
	}{
		{`calls: [{tool: refund}]`, finished("", "get_order {}", "cancel {}"), []Substitution{{"refund", "cancel"}}},
		{`calls: [{tool: refund}, {tool: notify}]`, stuck, []Substitution{{"refund", "cancel"}}},
		{`{calls: [{tool: refund}], not_called: [cancel]}`, finished("", "cancel {}", "get_order {}"), []Substitution{{"refund", "cancel"}}},
		{`{calls: [{tool: refund}], only: true}`, finished("", "get_order {}", "cancel {}"), []Substitution{{"refund", "get_order"}, {"", "cancel"}}},
		{`calls: [{tool: refund}]`, finished(""), []Substitution{{"refund", ""}}},
	} {
		if got := matcherOf(t, test.expect).substitutions(test.run); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.expect, got, test.want)
		}
	}
}

func TestOnlyAWaitThatIsNotThePromptsFaultIsAnError(t *testing.T) {
	t.Parallel()
	for status, want := range map[loop.Status]TryStatus{loop.NeedsLogin: TryError, loop.OutcomeUnknown: TryError, loop.NeedsApproval: TryFailed} {
		r := finished("", "pay {}")
		r.Status, r.ToolCalls[0].Status = run.Waiting, status
		if got := statusOf(r, matcherOf(t, `{}`).divergences(Case{}, r, run.Live)); got != want {
			t.Errorf("a try whose call is %s is %s, want %s", status, got, want)
		}
	}
}
