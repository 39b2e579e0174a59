package rig

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// A comparison is a check of two variants whose tries need all that a try can: a write that is
// really sent, a simulated call, a simulated user and a judge. The judge fails the second variant.
type comparison struct {
	*ambush
	paid sync.Map // the arguments of each write
}

const (
	comparedCases = 10
	runsOfATry    = 5 // its own, a simulator, a user twice, and a judge
)

type comparisonState struct {
	ID, Status string
	Busy       bool
	PausedBy   string `json:"paused_by"`
	Variants   []struct {
		Passed  int `json:"passed_cases"`
		Failed  int `json:"failed_cases"`
		Errors  int `json:"error_cases"`
		Against struct {
			Verdict string
			Lost    int
		} `json:"against_baseline"`
	}
}

func TestAComparisonOutlastsKillsAndASpentBudget(t *testing.T) {
	databases := []string{"SQLite"}
	if longForm(t) {
		databases = append(databases, "PostgreSQL")
	}
	for _, name := range databases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, install{postgres: name == "PostgreSQL", processes: 1})
			c := &comparison{ambush: newAmbush(r, "tool order-1", "user order-2", "judge order-3", "write order-5", "bad order-7", "judge order-9")}
			r.replace()
			path := c.begin()
			if paused := c.awaitIdle(path); paused.PausedBy != "budget" {
				t.Fatalf("the check has not paused at its budget: %+v", paused)
			}
			r.kill(r.liveServers()[0])
			r.replace()
			r.must(r.call(post(path+"/resume", `{"budget_tokens": 0}`), nil))
			c.audit(c.awaitIdle(path))
		})
	}
}

// begin returns the path of the check. It has one run at a time, so that just one kill catches a write.
func (c *comparison) begin() string {
	model, backend := llmtest.Start(c.t, llmtest.OpenAIChat, c.play), httptest.NewServer(http.HandlerFunc(c.pay))
	c.t.Cleanup(backend.Close)
	c.must(c.call(post("/providers", fmt.Sprintf(`{"name": "fake", "kind": "openai-chat", "base_url": %q}`, model.URL)), nil))
	cases := make([]string, comparedCases)
	for i := range cases {
		cases[i] = fmt.Sprintf(`{"name": "order-%d", "variables": {"order": "order-%[1]d"}, "user": {"model": "fake/user", "goal": "Doubt"}}`, i)
	}
	var started comparisonState
	c.must(c.call(post("/suite-checks", fmt.Sprintf(`{"concurrency": 1, "budget_tokens": 7000, "suite": {"name": "s",
		"prompt": {"messages": [{"role": "user", "content": "{{order}}"}], "tools": [{"function": {"name": "find", "description": "Finds."}},
			{"function": {"name": "pay", "description": "Pays.", "parameters": {"type": "object"}}, "request": {"method": "post", "url": %q}}]},
		"variants": [{"name": "good", "model": "fake/good"}, {"name": "bad", "model": "fake/bad"}],
		"mocks": [{"tool": "pay", "live": true}, {"tool": "find", "simulate": {"model": "fake/tool"}}],
		"scores": [{"name": "solved", "judge": {"model": "fake/judge", "question": "Solved?"}, "min": 1}],
		"cases": [%s]}}`, backend.URL, strings.Join(cases, ", "))), &started))
	return "/suite-checks/" + started.ID
}

var orderName = regexp.MustCompile(`order-\d+`)

// play is every model, by its name. It keeps no state, so it repeats itself after a kill.
func (c *comparison) play(req llmtest.Request) llmtest.Turn {
	order := orderName.FindString(req.Body)
	c.maybeKill(req.Model + " " + order)
	calls := func(name string) llmtest.Turn {
		return llmtest.Turn{Calls: []llmtest.Call{{Name: name, Arguments: fmt.Sprintf(`{"order": %q, "by": %q}`, order, req.Model)}}}
	}
	switch {
	case req.Model == "judge" && strings.Contains(req.Body, "I am bad"):
		return llmtest.Turn{Text: "Verdict: no"}
	case req.Model == "judge":
		return llmtest.Turn{Text: "Verdict: yes"}
	case req.Model == "user" && strings.Contains(req.Body, "Really?"):
		return llmtest.Turn{Text: "[END]"}
	case req.Model == "user", req.Model == "tool":
		return llmtest.Turn{Text: "Really?"}
	case len(req.Messages) == 1:
		return calls("pay")
	case len(req.Messages) == 3:
		return calls("find")
	default:
		return llmtest.Turn{Text: "I am " + req.Model}
	}
}

func (c *comparison) pay(_ http.ResponseWriter, r *http.Request) {
	arguments, _ := io.ReadAll(r.Body)
	if _, isRepeat := c.paid.LoadOrStore(string(arguments), true); isRepeat {
		c.fail("the write %s was sent twice", arguments)
	}
	c.maybeKill("write " + orderName.FindString(string(arguments)))
}

func (c *comparison) awaitIdle(path string) (state comparisonState) {
	c.await("the check to end or pause", func() bool {
		c.strikeIfAsked()
		state = comparisonState{}
		return c.call(get(path), &state) && !state.Busy
	})
	return state
}

// audit wants every try to have its verdict, but for the one whose write a kill has caught. Nobody
// knows whether that took effect, so it is an error, and a retry does not send it again.
func (c *comparison) audit(ended comparisonState) {
	c.checkAllCame()
	path := "/suite-checks/" + ended.ID
	c.must(c.call(post(path+"/retry", ""), nil))
	for _, state := range []comparisonState{ended, c.awaitIdle(path)} {
		good, bad := state.Variants[0], state.Variants[1]
		if good.Passed != comparedCases-1 || good.Errors != 1 || bad.Failed != comparedCases || bad.Against.Lost != comparedCases-1 || bad.Against.Verdict != "worse" {
			c.t.Errorf("the check has ended as %+v", state)
		}
	}
	if runs, want := len(list[struct{}](c.rig, "/runs?")), (2*comparedCases-1)*runsOfATry+1; runs != want {
		c.t.Errorf("there are %d runs, want %d", runs, want)
	}
}
