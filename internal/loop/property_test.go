package loop_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/llm"
	"github.com/toolroom-dev/toolroom/internal/loop"
	"github.com/toolroom-dev/toolroom/internal/tool"
)

// randomRig makes the same tools, budgets and script whenever it is given the
// same seed. The script checks the pairing and order of results in every request.
func randomRig(t *testing.T, seed uint64) *rig {
	random := rand.New(rand.NewPCG(seed, 0))
	all := tools(askTool(), newTool("guarded", guarded, byNumber), newTool("read", read, byNumber),
		newTool("write", write, byNumber), newTool("idempotent", idempotent, byNumber), newTool("retried", retried, byNumber))
	names := append(each(all, func(t *tool.Tool) string { return t.Name }), "unknown")

	replies := make([]llm.Reply, pick(random, 1, 2, 4, 8, 25))
	for i := range replies {
		calls := make([]string, 1+random.IntN(4))
		for j := range calls {
			calls[j] = pick(random, names...) + " " + pick(random, `{"n":%d}`, `{"n":%d}`, `{"n":%d}`, `{"n":"%d"}`, `{"n":%d`)
			calls[j] = fmt.Sprintf(calls[j], random.IntN(100))
		}
		replies[i] = asks(calls...)
	}

	r := newRig(t, nil, replies...)
	r.Bindings = make([]loop.Binding, 1+random.IntN(3))
	for _, t := range all {
		binding := &r.Bindings[random.IntN(len(r.Bindings))]
		binding.Tools, binding.MaxRounds = append(binding.Tools, t), pick(random, 1, 2, 5, 20)
	}
	r.Limits.MaxCallsPerRound = 3
	r.HoldCalls = random.IntN(8) == 0
	r.ToolChoice.Mode = pick(random, llm.ToolsAuto, llm.ToolsRequired)
	return r
}

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

// byNumber takes its duration and its outcome from the argument n.
func byNumber(_ context.Context, call tool.Call, _ int) (tool.Result, error) {
	var arguments struct {
		N int `json:"n"`
	}
	if err := json.Unmarshal(call.Arguments, &arguments); err != nil {
		return tool.Result{}, err
	}
	time.Sleep(time.Duration(arguments.N) * time.Millisecond)
	if kind := tool.FailureKind(arguments.N % 10); kind <= tool.Unanswered {
		return tool.Result{}, &tool.Failure{Kind: kind, Message: fmt.Sprint("failure ", arguments.N)}
	}
	return tool.Result{Text: fmt.Sprint("result ", arguments.N)}, nil
}

// finish plays the person until the run completes. They approve what is held,
// and a second try of a write that a crash cut short.
func (r *rig) finish() (triedAgain []string) {
	for {
		stop, err := r.resume(r.t.Context())
		if err != nil {
			r.t.Fatal(err)
		}
		if stop != waiting {
			return triedAgain
		}
		i := slices.IndexFunc(r.calls(), func(c loop.Call) bool { return c.Status.Open() })
		if i < 0 {
			r.t.Fatal("the run waits, but no call is open")
		}
		r.decide(i, func(c *loop.Call) error {
			if c.Error == "Toolroom stopped while the call was in flight" {
				triedAgain = append(triedAgain, c.ID)
			} else if c.Status != loop.NeedsApproval {
				return c.Respond("typed", false, r.Limits)
			}
			return approve(c)
		})
	}
}

// story is the journal without its ids, times and counts of attempts.
func (r *rig) story() []string {
	var lines []string
	for turn := range r.journal.replay().Turns {
		lines = append(lines, fmt.Sprint("turn ", turn.Message.Text(), turn.Stop))
		for _, c := range turn.Calls {
			lines = append(lines, fmt.Sprintln(c.Round, c.Name, c.Arguments, c.Status, c.Result, c.Error))
		}
	}
	return lines
}

// sent counts the attempts that reached a backend, by call id.
func (r *rig) sent() map[string]int {
	counts := map[string]int{}
	for _, binding := range r.Bindings {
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

func TestAnyRunGivesEachCallOneResultWithinItsBounds(t *testing.T) {
	for seed := range uint64(200) {
		bubble(t, fmt.Sprint(seed), func(t *testing.T) {
			r := randomRig(t, seed)
			r.finish()
			c, sent := r.journal.replay(), r.sent()
			if turns := countPairedTurns(t, c.Messages()); turns > loop.MaxRounds+1 {
				t.Errorf("%d turns", turns)
			}
			for _, call := range r.calls() {
				refused := call.Status == loop.Invalid || call.Status == loop.Denied
				if sent[call.ID] != call.Attempts || call.Attempts > 3 || refused && call.Attempts > 0 {
					t.Errorf("%+v was sent %d times", call, sent[call.ID])
				}
			}
			for _, binding := range r.Bindings {
				rounds := map[int]bool{}
				for _, call := range r.calls() {
					if call.Attempts > 0 && slices.Contains(binding.Tools, r.Tool(call.Name)) {
						rounds[call.Round] = true
					}
				}
				if len(rounds) > binding.MaxRounds {
					t.Errorf("a binding of %d rounds ran in %d", binding.MaxRounds, len(rounds))
				}
			}
		})
	}
}

func TestResumingAtAnyStepTellsTheSameStory(t *testing.T) {
	for seed := range uint64(25) {
		bubble(t, fmt.Sprint(seed), func(t *testing.T) {
			whole := randomRig(t, seed)
			whole.finish()
			for step := 1; step <= len(whole.journal.entries) && !t.Failed(); step++ {
				r := randomRig(t, seed)
				r.journal.entries = slices.Clone(whole.journal.entries[:step])
				atCrash := r.calls()
				triedAgain := r.finish()
				wantEqual(t, fmt.Sprint("resumed at step ", step), r.story(), whole.story()...)

				sent := r.sent()
				for _, call := range atCrash {
					unsafe := call.Status == loop.Running && !r.Tool(call.Name).Repeatable()
					if call.Status.Final() && sent[call.ID] > 0 || unsafe != slices.Contains(triedAgain, call.ID) {
						t.Errorf("step %d: %+v was sent %d more times; a person was asked about %q", step, call, sent[call.ID], triedAgain)
					}
				}
			}
		})
	}
}
