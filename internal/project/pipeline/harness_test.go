package pipeline_test

import (
	"strconv"
	"strings"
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

func numbered(n int) (values []string) {
	for i := range n {
		values = append(values, "row "+strconv.Itoa(i+1))
	}
	return values
}

func requests(t *testing.T, fake *llmtest.Server, want int) {
	t.Helper()
	if got := len(fake.Requests()); got != want {
		t.Errorf("the model had %d requests, want %d", got, want)
	}
}
