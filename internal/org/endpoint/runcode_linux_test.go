package endpoint_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/e2b/e2btest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
)

var bindsCode = Bind("Platform Tools")

func withSandbox(t *testing.T, adjust ...func(*app.Options)) *Install {
	t.Helper()
	runcodetest.Local(t, local.Options{}) // to skip on a machine that has none
	return Start(t, append(adjust, func(o *app.Options) { o.Python = runcodetest.Python(t) })...)
}

func code(text string) string { return fmt.Sprintf(`run_code {"code": %q}`, text) }

const whereAmI = `import os; print(f"\n/proc/{os.getpid()}\n{os.getcwd()}")`

// traces returns which of the paths that a run's first call printed still exist.
func traces(run Reply) (paths []string) {
	for path := range strings.Lines(run.Field("tool_calls.0.result")) {
		if _, err := os.Stat(strings.TrimSpace(path)); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

func TestARunHasOneInterpreter(t *testing.T) {
	t.Parallel()
	in := withSandbox(t)
	in.Get(platformPath+"/tools").Has("items.#.name", `["run_code"]`, "items.0.description", "~Runs Python 3.", "items.0.read_only", "true")
	in.Model(
		Calls(code(whereAmI), code("import time; time.sleep(0.1); x = 20"), code("x += 1; 1/0")), Calls(code("x * 2")), Says("42"),
		Calls(code("x")), Says("Gone."),
		Calls(code("x")), Says("Never there."))
	run := in.Run(bindsCode).Has("tool_calls.#.status", `["ok","ok","error","ok"]`, "tool_calls.2.error", "~ZeroDivisionError", "tool_calls.3.result", "~42")
	if left := traces(run); left != nil {
		t.Errorf("the run has left %q", left)
	}
	in.Do("POST "+run.Path()+"/messages?wait=1m", `{"content": "Again"}`).Has("tool_calls.4.error", "~earlier calls are gone")
	in.Run(bindsCode).Has("tool_calls.0.error", "~NameError").Lacks("earlier calls are gone")
	in.Try("Platform Tools", "run_code", `{"code": "6 * 7"}`).Has("status", "ok", "result", "~42")
}

func TestAWaitingRunKeepsItsInterpreterUntilARestartOrItsEnd(t *testing.T) {
	t.Parallel()
	in := withSandbox(t)
	sets, reads := Calls(code("x = 42; "+whereAmI), "ask {}"), Calls(code("x"))
	in.Model(sets, reads, llmtest.Turn{Status: 400, Error: "no"}, sets, sets, reads, Says("Done."))
	answer := func(run Reply) Reply {
		return in.Do("POST "+run.Path()+"/tool-results?wait=1m", `{"results": [{"call_id": %q, "content": "yes"}]}`, run.CallID(1))
	}
	for _, end := range []func(Reply){
		func(run Reply) { answer(run).Has("status", "failed", "tool_calls.2.result", "~42") },
		func(run Reply) { in.Do("POST "+run.Path()+"/cancel", "") },
		func(run Reply) { in.Restart(); answer(run).Has("tool_calls.2.error", "~earlier calls are gone") },
	} {
		run := in.Run(bindsCode, Tools(Tool("ask"))).Has("status", "waiting")
		if n := len(traces(run)); n != 2 {
			t.Fatalf("the waiting run has %d of its process and folder", n)
		}
		if end(run); traces(run) != nil {
			t.Errorf("the run has left %q", traces(run))
		}
	}
}

func TestAPlotReachesTheRunAndTheModel(t *testing.T) {
	t.Parallel()
	in := withSandbox(t)
	if !strings.Contains(in.Get(platformPath+"/tools").Body, "pandas") && os.Getenv("CI") == "" {
		t.Skip("the sandbox's Python has no pandas")
	}
	fake := in.Provider("fake", llmtest.Anthropic, llmtest.Turns(
		Calls(code("import pandas; table = pandas.DataFrame({'n': [1, 4, 9]})"), code("table.plot()")), Says("It rises.")))
	in.Run(bindsCode).Has("output", "It rises.", "tool_calls.1.images.0.media_type", "image/png")
	if files := fake.Requests()[1].Results()[1].Files; len(files) != 1 {
		t.Errorf("the model got %d images", len(files))
	}
}

func TestFiftyRunsShareAFewInterpreters(t *testing.T) {
	t.Parallel()
	in := withSandbox(t, func(o *app.Options) { o.Limits.MaxInterpreters, o.Limits.MaxToolCalls = 3, 4 })
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if results := req.Results(); results != nil {
			return Says(results[1].Text)
		}
		return Calls(code("n = "+req.Last().Text), code("n + 1000"))
	})
	var paths []string
	for n := range 50 {
		paths = append(paths, in.Do("POST /runs", `{"prompt": %s, "messages": [{"role": "user", "content": "%d"}]}`, Prompt(bindsCode), n).Path())
	}
	for n, path := range paths {
		in.Wait(path).Has("output", "~"+strconv.Itoa(n+1000))
	}
}

func TestTheDescriptionFollowsTheFlags(t *testing.T) {
	t.Parallel()
	in := withSandbox(t)
	in.Options.Limits.Code.Timeout = time.Second
	in.Restart()
	fake := in.Model(Calls(code("while True: pass")), Says("Too slow."))
	in.Run(bindsCode).Has("status", "completed", "tool_calls.0.error", "~time limit of 1 s")
	if description := fake.Requests()[0].Tools[0].Description; !strings.Contains(description, "may take 1 s") {
		t.Error(description)
	}
}

func TestAKeyChoosesE2B(t *testing.T) {
	t.Parallel()
	remote := e2btest.Start(t, runcodetest.Python(t))
	env := map[string]string{"E2B_API_URL": remote.APIURL, "E2B_SANDBOX_URL": remote.SandboxURL}
	in := Start(t, func(o *app.Options) { o.Getenv = func(name string) string { return env[name] } })
	uses := Calls(code("x = 21"), code("x * 2"))
	in.Model(uses, Says("42"), uses, Says("42"))
	works := func() {
		t.Helper()
		if in.Run(bindsCode).Has("tool_calls.1.result", "~42"); remote.Live() != 0 {
			t.Error("the run has left its machine")
		}
	}

	in.Send("PATCH "+platformPath, `{"auth": {"type": "api_key", "secret": "a-wrong-key"}}`).Refused(422, "check the E2B key")
	in.Do("PATCH "+platformPath, `{"auth": {"type": "api_key", "secret": %q}}`, e2btest.APIKey).Has("error", Empty, "tool_count", "1").Lacks(e2btest.APIKey)
	works()
	in.MustNotHold(e2btest.APIKey)

	in.Do("PATCH "+platformPath, `{"auth": {"type": "none"}}`).Has("error", "~--python")
	env["E2B_API_KEY"] = e2btest.APIKey
	in.Restart()
	works()
}

func TestCodeApprovedOutOfOrderWaitsForTheEarlierCall(t *testing.T) {
	t.Parallel()
	in := withSandbox(t)
	in.Model(Calls(code("x = 21"), code("x * 2")), Says("42"))
	run := in.Run(bindsCode, `"auto_tool_calls": false`)
	approve := func(i int) Reply {
		return in.Do("POST "+run.Path()+"/decisions?wait=20s", `{"decisions": [{"call_id": %q, "approve": true}]}`, run.CallID(i))
	}
	approve(1).Has("status", "waiting", "tool_calls.#.status", `["needs_approval","pending"]`)
	approve(0).Has("status", "completed", "tool_calls.1.result", "~42")
}
