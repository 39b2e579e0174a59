package loop_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A scenario is a rig whose tools, budgets, model and person all follow from a
// seed. Its model checks the pairing and order of results in every request, and
// its backends check the journal at every attempt.
type scenario struct {
	*rig
	exchanges  int
	triedAgain []string // the calls that a crash cut short, and a person sent again
}

func newScenario(t *testing.T, seed uint64) *scenario {
	random := rand.New(rand.NewPCG(seed, 0))
	s := &scenario{exchanges: pick(random, 1, 1, 2, 3)}
	all := tools(askTool())
	for i, policy := range []tool.Policy{guarded, read, write, idempotent, retried, pick(random, read, write, guarded)} {
		all = append(all, newTool(fmt.Sprint("tool", i), policy, s.answer))
	}
	ordered := all[len(all)-1]
	ordered.InOrder = true

	names := append(each(all, func(t *tool.Tool) string { return t.Name }), ordered.Name, ordered.Name, "unknown")
	s.rig = newRig(t, nil, randomReplies(random, names)...)
	s.model.faults = slices.Repeat([]error{&llm.Error{Kind: llm.Outage}}, pick(random, 0, 0, 1, 4))
	s.Bindings = make([]loop.Binding, 1+random.IntN(3))
	for _, t := range all {
		binding := &s.Bindings[random.IntN(len(s.Bindings))]
		binding.Tools, binding.MaxRounds = append(binding.Tools, t), pick(random, 1, 2, 5, 20)
	}
	s.Limits.MaxCallsPerRound = 3
	s.HoldCalls = random.IntN(8) == 0
	s.ToolChoice.Mode = pick(random, llm.ToolsAuto, llm.ToolsRequired)
	return s
}

func randomReplies(random *rand.Rand, names []string) []llm.Reply {
	replies := make([]llm.Reply, pick(random, 1, 2, 4, 8, 25))
	for i := range replies {
		calls := make([]string, 1+random.IntN(4))
		for j := range calls {
			calls[j] = pick(random, names...) + " " + pick(random, `{"n":%d}`, `{"n":%d}`, `{"n":%d}`, `{"n":"%d"}`, `{"n":%d`)
			calls[j] = fmt.Sprintf(calls[j], random.IntN(100))
		}
		if replies[i] = asks(calls...); random.IntN(16) == 0 {
			replies[i] = says("so far")
		}
	}
	return replies
}

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

func numberIn(arguments string) (n int) {
	_, _ = fmt.Sscanf(arguments, `{"n":%d}`, &n) // the schema has checked it
	return n
}

// answer takes its duration and its outcome from the argument n. An even number
// of tens fails only until the journal has the failure, so a crash changes nothing.
func (s *scenario) answer(_ context.Context, call tool.Call, _ int) (tool.Result, error) {
	s.checkMaySend(call)
	n := numberIn(string(call.Arguments))
	time.Sleep(time.Duration(n) * time.Millisecond)
	failure := &tool.Failure{Kind: tool.FailureKind(n % 10), Message: fmt.Sprint("failure ", n)}
	isTemporary := n/10%2 == 0 || failure.Kind == tool.SignedOut
	failed := slices.ContainsFunc(s.history(call.ID), func(c loop.Call) bool { return c.Error == failure.Message })
	hasRecovered := isTemporary && failed
	if failure.Kind > tool.SignedOut || hasRecovered {
		return tool.Result{Text: fmt.Sprint("result ", n)}, nil
	}
	return tool.Result{}, failure
}

// history returns each state of a call that the journal has.
func (s *scenario) history(id string) (states []loop.Call) {
	s.journal.mu.Lock()
	defer s.journal.mu.Unlock()
	for _, e := range s.journal.entries {
		for _, call := range e.Calls {
			if call.ID == id {
				states = append(states, call)
			}
		}
	}
	return states
}

// checkMaySend wants a call's start committed, and those of its tool before it
// finished if that tool keeps order.
func (s *scenario) checkMaySend(sent tool.Call) {
	calls := s.calls()
	i := slices.IndexFunc(calls, func(c loop.Call) bool { return c.ID == sent.ID })
	if i < 0 || calls[i].Status != loop.Running || calls[i].Arguments != string(sent.Arguments) {
		s.t.Errorf("%s was sent with %s, while the journal had %+v", sent.ID, sent.Arguments, s.history(sent.ID))
		return
	}
	var follows string
	for _, earlier := range calls[:i] {
		switch {
		case earlier.Name != calls[i].Name || !s.Tool(earlier.Name).InOrder:
		case !earlier.Status.Final():
			s.t.Errorf("%+v was sent before %+v", calls[i], earlier)
		case earlier.Attempts > 0:
			follows = earlier.ID
		}
	}
	if sent.Follows != follows {
		s.t.Errorf("%+v follows %q, want %q", calls[i], sent.Follows, follows)
	}
}

// finish plays the person until the last exchange completes. With a random
// source, the process is also killed every few entries.
func (s *scenario) finish(kills *rand.Rand) {
	for !s.t.Failed() {
		if kills != nil {
			s.journal.killAt = len(s.journal.entries) + kills.IntN(4)
		}
		stop, err := s.resume(s.t.Context())
		switch s.journal.killAt = 0; {
		case errors.Is(err, errKilled):
		case err != nil:
			s.t.Fatal(err)
		case stop == waiting:
			s.answerOneCall()
		case len(s.journal.replay().Exchanges) < s.exchanges:
			s.say("and then?")
		default:
			return
		}
	}
}

// answerOneCall takes the open calls in no particular order.
func (s *scenario) answerOneCall() {
	var open []int
	for i, call := range s.calls() {
		if call.Status.Open() {
			open = append(open, i)
		}
	}
	if len(open) == 0 || loop.CanContinue(s.journal.replay().LastTurn().Calls) {
		s.t.Fatalf("the run waits with %+v", s.calls())
	}
	s.decide(open[len(s.journal.entries)%len(open)], s.decision)
}

// decision depends on the call alone, so that it is the same after a crash.
func (s *scenario) decision(c *loop.Call) error {
	switch n := numberIn(c.Arguments); {
	case c.Error == "Toolroom stopped while the call was in flight":
		s.triedAgain = append(s.triedAgain, c.ID)
		return approve(c)
	case n%7 == 0:
		return c.Deny("no", s.Limits)
	case n%7 == 1, c.Status == loop.NeedsResponse, c.Status == loop.OutcomeUnknown && n/10%2 == 1:
		return c.Respond("typed", (n+c.Round)%2 == 0, s.Limits)
	case n%7 == 2 && c.Status == loop.NeedsApproval:
		return c.Approve(jsontext.Value(fmt.Sprintf(`{"n":%d}`, n+1)), schema())
	default:
		return approve(c)
	}
}

// story is the journal without its ids, times and counts of attempts.
func (s *scenario) story() []string {
	var lines []string
	for _, exchange := range s.journal.replay().Exchanges {
		lines = append(lines, exchange.Input[0].Text())
		for _, turn := range exchange.Turns {
			lines = append(lines, fmt.Sprint("turn ", turn.Message.Text(), turn.Stop))
			for _, c := range turn.Calls {
				_, failure, _ := strings.Cut(c.Error, "the last one ended with: ") // a crash may have left the call's outcome unknown
				lines = append(lines, fmt.Sprintln(c.Round, c.Name, c.Arguments, c.Edited, c.Status, c.Result, cmp.Or(failure, c.Error)))
			}
		}
	}
	return lines
}

// sent counts the attempts that reached a backend, by call id.
func (s *scenario) sent() map[string]int {
	counts := map[string]int{}
	for _, binding := range s.Bindings {
		for _, t := range binding.Tools {
			if t.Backend != nil {
				for _, a := range attempts(t) {
					counts[a.ID]++
				}
			}
		}
	}
	return counts
}
