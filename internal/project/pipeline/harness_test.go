package pipeline_test

import (
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
)

func TestMain(m *testing.M) {
	local.Main() // the sandbox starts its interpreters through this program
	m.Run()
}

const tasks = "/pipelines/p/tasks"

// answers is a subtask whose one field is generated from q.
func answers(next string) string {
	return Subtask("draft", next, LLMField("answer", "long_text", Asks("{{q}}")))
}

// shout is a model that answers with the user's last message in capitals.
func shout(req llmtest.Request) llmtest.Turn { return Says(strings.ToUpper(req.Last().Text)) }

// start publishes a pipeline on a new install whose model follows the script.
func start(t *testing.T, script llmtest.Script, pipeline string, adjust ...func(*app.Options)) (*Install, *llmtest.Server) {
	t.Helper()
	t.Parallel()
	in := Start(t, adjust...)
	fake := in.Provider("fake", llmtest.OpenAIChat, script)
	in.Do("POST /pipelines", pipeline)
	return in, fake
}

// numbered returns the values of n different rows.
func numbered(n int) (values []string) {
	for i := range n {
		values = append(values, "row "+strconv.Itoa(i+1))
	}
	return values
}

// wantRequests checks how many requests the model has had.
func wantRequests(t *testing.T, fake *llmtest.Server, want int) {
	t.Helper()
	if got := len(fake.Requests()); got != want {
		t.Errorf("the model had %d requests, want %d", got, want)
	}
}

// priced makes each turn of the fake model cost 12 cents.
func priced(in *Install) {
	in.Do("PATCH /providers/fake", `{"prices": {"m": {"input": 1000, "cached": 1000, "output": 1000}}}`)
}

// asking is a pipeline's only subtask, whose first field is generated from text.
func asking(text string, more ...string) string {
	return Subtask("draft", "end", append([]string{LLMField("answer", "long_text", Asks(text))}, more...)...)
}

// outage is shout, except that it fails while down is set.
func outage(down *atomic.Bool) llmtest.Script {
	return func(req llmtest.Request) llmtest.Turn {
		if down.Load() {
			return llmtest.Turn{Status: 400, Error: "out of credit"}
		}
		return shout(req)
	}
}
