package cli_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
)

func TestOneRoundUsesEveryKindOfTool(t *testing.T) {
	t.Parallel()
	backend := StartBackend(t)
	notes := mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{{Name: "find"}}, Middleware: mcptest.Require("X-Key", "made-up")})
	fake := llmtest.Start(t, llmtest.OpenAIChat, llmtest.Turns(Calls(`find {"q":1}`, `getOrder {"id": 7}`, `own {"n": 2}`), Says("Done.")))
	config := file(t, "config.json", fmt.Sprintf(`{
		"providers": [{"name": "fake", "kind": "openai-chat", "base_url": %q}],
		"endpoints": [{"name": "orders", "kind": "http", "spec": %s}],
		"mcpServers": {"notes": {"url": %q, "headers": {"X-Key": "${KEY}"}}}}`, fake.URL, Spec(backend.URL), notes.URL))
	prompt := file(t, "prompt.json", Prompt(
		Tools(HTTPTool("own", "get", backend.URL+"/own")), `"bindings": [{"endpoints": [{"endpoint": "notes"}, {"endpoint": "orders"}]}]`))

	run := env{"KEY": "made-up"}.run(t, "run", prompt, "--config", config, "--json").exits(0).stdout
	if got := gjson.Get(run, "[rounds,tool_calls.#.result]|@ugly").Raw; got != `[1,["{\"q\":1}","GET /orders/7","GET /own?n=2"]]` {
		t.Error(got)
	}
	env{"KEY": "wrong"}.run(t, "run", prompt, "--config", config).exits(2, `"notes"`, "sign-in")
}

func TestRunCodeNeedsNoServer(t *testing.T) {
	t.Parallel()
	runcodetest.Local(t, local.Options{}) // to skip on a machine that has no sandbox
	e, fake := fakeModel(t, Calls(`run_code {"code": "6 * 7"}`), Says("Done."))
	prompt := file(t, "prompt.json", Prompt(Bind("Platform Tools")))
	e.run(t, "run", prompt, "--python", "no-such-python").exits(2, "no-such-python")
	e.run(t, "run", prompt, "--python", runcodetest.Python(t)).exits(0).prints("Done.\n")
	if result := fake.Requests()[1].Last().Text; !strings.Contains(result, "42") {
		t.Error(result)
	}
}

func TestAServerIsReadyBeforeItsEndpointsAnswer(t *testing.T) {
	t.Parallel()
	asked, answer := make(chan struct{}), make(chan struct{})
	notes := mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{{Name: "find"}}, Middleware: func(next http.Handler) http.Handler {
		hear := sync.OnceFunc(func() { close(asked) })
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			hear()
			select {
			case <-answer:
				next.ServeHTTP(w, r)
			case <-t.Context().Done():
			}
		})
	}})
	config := file(t, "config.yaml", fmt.Sprintf("mcpServers: {notes: {url: %q}}", notes.URL))
	server := serveProcess(t, t.TempDir(), Token, "TOOLROOM_ADMIN_TOKEN="+Token, "TOOLROOM_CONFIG="+config)
	<-asked
	server.Get("//readyz")

	listed := make(chan Reply)
	go func() { listed <- server.Send("GET /endpoints/notes", "") }()
	server.Get("/prompts/weather")
	close(answer)
	(<-listed).Has("tool_count", "1", "error", Empty)
}
