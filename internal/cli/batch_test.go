package cli_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

const trips = "../../examples/trips.csv"

func numberedRows(t *testing.T, n int) string {
	lines := []string{"q"}
	for i := range n {
		lines = append(lines, fmt.Sprint("row ", i+1))
	}
	return file(t, "rows.csv", strings.Join(lines, "\n"))
}

// shouting returns an environment whose model answers in capitals unless the
// script has another turn, and a pipeline file that asks it about q.
func shouting(t *testing.T, script func(llmtest.Request) *llmtest.Turn, members ...string) (e env, fake *llmtest.Server, pipeline string) {
	fake = llmtest.Start(t, llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if turn := script(req); turn != nil {
			return *turn
		}
		return Says(strings.ToUpper(req.Messages[0].Text))
	})
	config := file(t, "config.yaml", fmt.Sprintf("providers: [{name: fake, kind: openai-chat, base_url: %q}]", fake.URL))
	return env{"TOOLROOM_CONFIG": config, "TOOLROOM_DATA": t.TempDir()}, fake,
		file(t, "p.json", Pipeline(Subtask("n", "end", LLMField("answer", "long_text", Asks("{{q}}", members...)))))
}

func wantAnswers(t *testing.T, lines string, n int) {
	t.Helper()
	answers := gjson.Get(lines, "..#.answer").Array()
	for i := range n {
		if len(answers) != n || answers[i].Str != fmt.Sprintf("ROW %d", i+1) {
			t.Fatalf("the %d answers are not those of the %d rows in order: %.300v", len(answers), n, answers)
		}
	}
}

func TestTheExamplePipelines(t *testing.T) {
	t.Parallel()
	e, out := env{"TOOLROOM_DATA": t.TempDir()}, filepath.Join(t.TempDir(), "out.csv")
	e.run(t, "batch", "../../examples/forecasts.yaml", trips, "-o", out).exits(0, "12/12").prints("")
	text, _ := os.ReadFile(out)
	if !strings.HasPrefix(string(text), "\ufeffcity,Booking,Nights,note,task_id") || !strings.Contains(string(text), "\nValparaiso,0012,5,") {
		t.Error(string(text))
	}

	reviewed := []string{"batch", "../../examples/reviewed-forecasts.yaml", trips, "--format", "jsonl"}
	e.run(t, reviewed...).exits(3, "waiting for people", "toolroom serve --data")
	server := serveProcess(t, e["TOOLROOM_DATA"], "")
	for range server.Get("/assignments").Count() {
		server.Work(`{"pass": true}`).Has(`fields.#(name=="note").tool_calls.0.name`, "get_weather")
	}
	server.kill()
	if statuses := gjson.Get(e.run(t, reviewed...).exits(0).stdout, "..#.status").Raw; strings.Count(statuses, "finished") != 12 {
		t.Error(statuses)
	}
}

func TestABatchGoesOnAfterATrialABudgetAFailureAndAnInterrupt(t *testing.T) {
	t.Parallel()
	interrupted, interrupt := context.WithCancel(t.Context())
	var failed atomic.Bool
	e, fake, pipeline := shouting(t, func(req llmtest.Request) *llmtest.Turn {
		if req.Last().Text == "row 9" {
			interrupt()
		}
		if req.Last().Text == "row 20" && !failed.Swap(true) {
			return &llmtest.Turn{Status: 400, Error: "not now"}
		}
		return nil
	})
	args := []string{"batch", pipeline, numberedRows(t, 30), "--format", "jsonl"}
	e.run(t, append(args, "--try", "2")...).exits(0, "] 2/2, ", "a trial, of 30 in all", "The other 28 rows should take about 3,360 tokens")
	e.run(t, append(args, "--budget-tokens", "600")...).exits(3, "5/30", "budget of 600 tokens is spent")
	e.run(t, append(args, "--budget-tokens", "600")...).exits(3, "5/30")
	e.runUntil(interrupted, t, append(args, "--concurrency", "1")...).exits(1, "run the same command").prints("")
	first := e.run(t, args...)
	if first.code == 1 { // unless row 20 had its turn before the interrupt took hold
		first.exits(1, "1 of 30 rows failed", "row 20: answer:", "not now")
	}
	wantAnswers(t, e.run(t, args...).exits(0).stdout, 30)
	if n := len(fake.Requests()); n != 31 {
		t.Errorf("the model had %d requests", n)
	}
}

func TestABatchThatIsKilledTwice(t *testing.T) {
	t.Parallel()
	const rows = 150
	backend, milestones := StartBackend(t), make(chan struct{}, rows)
	var asked atomic.Int64
	e, _, pipeline := shouting(t, func(req llmtest.Request) *llmtest.Turn {
		if req.Results() != nil {
			return nil
		}
		if asked.Add(1)%50 == 0 {
			milestones <- struct{}{}
		}
		return new(Calls("put {}"))
	}, Tools(HTTPTool("put", "put", backend.URL+"/put", `"idempotent": true`)))
	home, rowsFile := t.TempDir(), numberedRows(t, rows)
	command := func() *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), os.Args[0], "batch", pipeline, rowsFile, "--format", "jsonl", "--concurrency", "8")
		cmd.Env = []string{beToolroom + "=1", "HOME=" + home, "LocalAppData=" + home, "TOOLROOM_CONFIG=" + e["TOOLROOM_CONFIG"]}
		cmd.Stderr = t.Output()
		return cmd
	}
	for range 2 {
		cmd := command()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		<-milestones
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	out, err := command().Output()
	if wantAnswers(t, string(out), rows); err != nil {
		t.Fatal(err)
	}

	var keys []string
	for _, header := range backend.Requests("/put") {
		keys = append(keys, header.Get("Idempotency-Key"))
	}
	if n := len(slices.Compact(slices.Sorted(slices.Values(keys)))); n != rows {
		t.Errorf("%d rows made %d different calls", rows, n)
	}
	if left, _ := filepath.Glob(filepath.Join(home, ".cache", "toolroom", "batches", "*")); left != nil {
		t.Errorf("the finished batch has left %s", left)
	}
}

func TestABatchOnAServer(t *testing.T) {
	t.Parallel()
	in := Start(t)
	for range 2 {
		env{"TOOLROOM_TOKEN": Token}.run(t, "batch", "../../examples/forecasts.yaml", trips, "--server", in.URL).exits(0, "12/12")
	}
	in.Get("/pipelines/forecasts").Has("version", "1")
	in.Get("/pipelines/forecasts/batches").Has("items.#.name", `["trips.csv"]`)
}

func TestABatchSaysThatItsBudgetIsSpentOncePricesShowIt(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Model(Says("Done."))
	e := env{"TOOLROOM_SERVER": in.URL, "TOOLROOM_TOKEN": Token}
	pipeline := file(t, "p.json", Pipeline(Subtask("n", "end", LLMField("answer", "long_text", Asks("{{q}}")))))
	rows := numberedRows(t, 3)
	e.run(t, "batch", pipeline, rows, "--budget-usd", "5").exits(3, "no price")

	in.Do("PATCH /providers/fake", `{"prices": {"m": {"input": 1000, "output": 1000}}}`)
	e.run(t, "batch", pipeline, rows, "--budget-usd", "0.1").exits(3, "1/3", "the budget of $0.1 is spent")
}

func TestABatchOnAServerGetsTheChangeOfALinkedTool(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if req.Results() == nil {
			return Calls("find {}")
		}
		return Says("Done.")
	})
	pipeline := file(t, "p.json", Pipeline(Subtask("n", "end", LLMField("answer", "long_text", Asks("{{q}}", Tools(`{"link": "find"}`))))))
	rows := numberedRows(t, 1)
	for _, path := range []string{"/old", "/old", "/new"} {
		in.Do("POST /tools", HTTPTool("find", "get", backend.URL+path))
		env{"TOOLROOM_TOKEN": Token}.run(t, "batch", pipeline, rows, "--server", in.URL).exits(0, "1/1")
	}
	in.Get("/pipelines/p").Has("version", "2")
	if before, after := len(backend.Requests("/old")), len(backend.Requests("/new")); before != 1 || after != 1 {
		t.Errorf("the old tool was called %d times and the new one %d, want once each", before, after)
	}
}

func TestFaultyBatchesExitWith2(t *testing.T) {
	t.Parallel()
	e, fake, pipeline := shouting(t, func(llmtest.Request) *llmtest.Turn { return nil })
	rows := numberedRows(t, 2)
	for want, args := range map[string][]string{
		"takes two files":                 {pipeline},
		"no such file":                    {pipeline, "missing.csv"},
		"trips.csv: ":                     {pipeline, trips},
		"rows.csv: line 3: q: has no":     {pipeline, file(t, "rows.csv", "id,q\n1,a\n2,\n")},
		"--format":                        {pipeline, rows, "-o", "out.pdf"},
		"not one of those that are read":  {pipeline, rows, "-o", rows},
		"--output":                        {pipeline, rows, "-o", filepath.Join(t.TempDir(), "missing", "out.csv")},
		"budget_usd":                      {pipeline, rows, "--budget-usd", "-1"},
		"saved prompt weather":            {"../../examples/forecasts.yaml", trips, "--model", "fake/m"},
		"p.yaml: line 4: nodes[0].next: ": {file(t, "p.yaml", "name: p\nnodes:\n- id: r\n  next: x\n  kind: review\n"), rows},
	} {
		e.run(t, append([]string{"batch"}, args...)...).exits(2, want)
	}
	if len(fake.Requests()) != 0 {
		t.Error("a model was called")
	}
}

func TestACommandLeavesAServersUnfinishedWorkAlone(t *testing.T) {
	t.Parallel()
	in, backend := Start(t, OnSQLite), StartBackend(t)
	in.Model(Calls("slow {}"))
	in.Begin(Tools(HTTPTool("slow", "get", backend.URL+"/held")))
	<-backend.Held
	in.Stop()
	env{}.run(t, "run", "weather", "--var", "city=Oslo", "--data", in.Options.DataDir).exits(2, "unfinished work")
}
