package rig

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/toolsearch"
	"github.com/toolroom-dev/toolroom/internal/core/tool/toolsearch/searchtest"
)

const (
	longTaskWindow = 32_000
	longTaskResult = 1 << 20
)

// A longTask is one run over all the real tools of the shared data. Each step is a write with
// a result of 1 MB. Before every tenth the model searches for its tool, and after it the model
// reads the end of the result.
type longTask struct {
	*ambush
	steps   int
	thought string     // that the model adds to each turn
	writers []stepTool // the tools that the steps take in turn

	mu   sync.Mutex
	sent map[int]int // the writes of each step
}

// A stepTool has only plain text among its required arguments, which can thus name a step.
type stepTool struct {
	name     string
	required []string
}

// The short form has a quarter of the steps, and thinks four times as much to fill its window.
func TestLongTask(t *testing.T) {
	for name, kind := range map[string]llmtest.Kind{"SQLite": llmtest.OpenAIChat, "PostgreSQL": llmtest.Anthropic} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tools, _ := searchtest.Load(t)
			task := &longTask{steps: 50, thought: strings.Repeat("hmm", 300), sent: map[int]int{}}
			killAt := []string{"write 10", "summary"}
			if longForm(t) {
				task.steps, task.thought = 200, strings.Repeat("hmm", 75)
				for step := 15; step < task.steps; step += 15 {
					killAt = append(killAt, fmt.Sprint([]string{"write ", "turn "}[step%2], step))
				}
			}
			task.ambush = newAmbush(newRig(t, install{postgres: name == "PostgreSQL", processes: 1}), killAt...)
			task.replace()
			model := llmtest.Start(t, kind, task.takeTurn).SetWindow(llmtest.Window{Tokens: longTaskWindow})
			task.check(task.finish(task.begin(kind, model.URL, tools)), model)
		})
	}
}

// begin registers each server's tools as an endpoint, and returns the path of the run.
func (l *longTask) begin(kind llmtest.Kind, modelURL string, tools []toolsearch.Tool) string {
	l.must(l.call(post("/providers", fmt.Sprintf(`{"name": "long", "kind": %q, "base_url": %q, "api_key": "made-up-key",
		"models": {"m": {"context_window": %d}}}`, kind, modelURL, longTaskWindow)), nil))
	namesakes := map[string]int{} // which the model knows by other names
	for _, t := range tools {
		namesakes[t.Name]++
	}
	servers := map[string][]mcptest.Tool{}
	for _, t := range tools {
		servers[t.Endpoint] = append(servers[t.Endpoint], mcptest.Tool{Name: t.Name, Description: t.Description, Schema: string(t.Parameters), Handler: l.write})
		if writer, ok := asStepTool(t); ok && namesakes[t.Name] == 1 {
			l.writers = append(l.writers, writer)
		}
	}
	var bound []string
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		server := mcptest.Start(l.t, mcptest.Options{Tools: servers[name], Transport: mcptest.StreamableJSON})
		l.must(l.call(post("/endpoints", fmt.Sprintf(`{"name": %q, "kind": "mcp", "url": %q}`, name, server.URL)), nil))
		bound = append(bound, fmt.Sprintf(`{"endpoint": %q}`, name))
	}
	var started struct{ ID string }
	l.must(l.call(post("/runs", fmt.Sprintf(`{"prompt": {"model": "long/m", "messages": [{"role": "user", "content": "Take every step."}],
		"bindings": [{"max_tool_rounds": 500, "endpoints": [%s]}]}}`, strings.Join(bound, ", "))), &started))
	l.t.Logf("%d tools of %d endpoints are bound", len(tools), len(servers))
	return "/runs/" + started.ID
}

func asStepTool(t toolsearch.Tool) (stepTool, bool) {
	var schema struct {
		Required   []string
		Properties map[string]map[string]any
	}
	ok := json.Unmarshal(t.Parameters, &schema) == nil && len(schema.Required) > 0 && !strings.ContainsAny(t.Name, ". ") && len(t.Name) <= 64
	for _, name := range schema.Required {
		property := schema.Properties[name]
		ok = ok && property["type"] == "string" && len(property) == 2 && property["description"] != nil
	}
	return stepTool{t.Name, schema.Required}, ok
}

// takeTurn keeps no state, so it repeats itself after a kill: each turn's text says where the task stands.
func (l *longTask) takeTurn(req llmtest.Request) llmtest.Turn {
	if len(req.Tools) == 0 {
		l.maybeKill("summary")
		return llmtest.Turn{Text: "Many steps are done."}
	}
	did, step := "read", 0
	if n := len(req.Messages); req.Last().Role == "tool" {
		_, _ = fmt.Sscan(req.Messages[n-2].Text, &did, &step) // our own text
	}
	writer := func(step int) stepTool { return l.writers[step*len(l.writers)/(l.steps+1)] }
	turn := func(does string, step int, name, arguments string) llmtest.Turn {
		return llmtest.Turn{Text: fmt.Sprint(does, " ", step, " ", l.thought), Calls: []llmtest.Call{{Name: name, Arguments: arguments}}}
	}
	switch {
	case did == "search" && !slices.Contains(req.ToolNames(), writer(step).name):
		l.fail("step %d has searched for %s, and is offered %q", step, writer(step).name, req.ToolNames())
	case did == "read" && step > 0 && !strings.HasSuffix(req.Last().Text, receipt(step)):
		l.fail("step %d has read %q", step, req.Last().Text)
	case did == "write" && step%10 == 0:
		_, next, _ := strings.Cut(req.Last().Text, "read_result with ")
		return turn("read", step, "read_result", strings.Replace(next, "}", `, "pattern": "receipt"}`, 1))
	}
	if did != "search" {
		step++
		l.maybeKill(fmt.Sprint("turn ", step))
	}
	switch {
	case step > l.steps:
		return llmtest.Turn{Text: "All done."}
	case step%10 == 0 && did != "search":
		return turn("search", step, "search_tools", fmt.Sprintf(`{"query": %q}`, writer(step).name))
	}
	arguments := map[string]string{}
	for _, name := range writer(step).required {
		arguments[name] = fmt.Sprint("step ", step)
	}
	text, _ := json.Marshal(arguments)
	return turn("write", step, writer(step).name, string(text))
}

func receipt(step int) string { return fmt.Sprint("receipt ", step) }

func resultOfStep(step int) string {
	line := fmt.Sprintf("a line of step %d\n", step)
	return strings.Repeat(line, longTaskResult/len(line)) + receipt(step)
}

func stepOf(arguments []byte) (step int) {
	_, text, _ := strings.Cut(string(arguments), `"step `)
	_, _ = fmt.Sscanf(text, "%d", &step) // a step of 0 fails the check
	return step
}

func (l *longTask) write(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	step := stepOf(req.Params.Arguments)
	l.mu.Lock()
	l.sent[step]++
	l.mu.Unlock()
	l.maybeKill(fmt.Sprint("write ", step))
	return mcptest.Text(resultOfStep(step)), nil
}

type longRun struct {
	Status, Output, Error string
	Rounds                int
	Turns                 []struct{ Summary string }
	Calls                 []struct {
		ID, Status string
		BuiltIn    string `json:"built_in"`
		Bytes      int    `json:"result_bytes"`
		Arguments  json.RawMessage
	} `json:"tool_calls"`
}

// finish kills the server whenever that is asked for. It gives a write of unknown outcome the
// result that the backend has for it, as a person would.
func (l *longTask) finish(path string) (run longRun) {
	for {
		l.strikeIfAsked()
		runs := list[longRun](l.rig, "/runs?") // which does not read the journal
		l.must(len(runs) == 1)
		if status := runs[0].Status; status == "queued" || status == "running" {
			continue
		}
		l.must(l.call(get(path), &run))
		if run.Status != "waiting" {
			return run
		}
		open := run.Calls[len(run.Calls)-1]
		answer, _ := json.Marshal(map[string]any{"results": []any{map[string]string{"call_id": open.ID, "content": resultOfStep(stepOf(open.Arguments))}}})
		l.must(l.call(post(path+"/tool-results", string(answer)), nil))
	}
}

func (l *longTask) check(run longRun, model *llmtest.Server) {
	if run.Output != "All done." || run.Rounds != l.steps+2*l.steps/10 {
		l.t.Fatalf("after %d rounds the run is %s: %.200s%s", run.Rounds, run.Status, run.Output, run.Error)
	}
	for _, call := range run.Calls {
		if call.Status != "ok" || call.BuiltIn == "" && call.Bytes != len(resultOfStep(stepOf(call.Arguments))) {
			l.t.Errorf("a call is %+v", call)
		}
	}
	for step := 1; step <= l.steps; step++ {
		if l.sent[step] != 1 {
			l.t.Errorf("the write of step %d was sent %d times", step, l.sent[step])
		}
	}
	l.checkAllCame()
	if n := len(model.Overflows()); n > 0 {
		l.t.Errorf("%d requests did not fit", n)
	}
	largest := slices.MaxFunc(model.Requests(), func(a, b llmtest.Request) int { return a.Tokens - b.Tokens })
	l.t.Logf("%d rounds and %d summaries through %d kills; the largest request had %d tokens",
		run.Rounds, len(run.Turns)-run.Rounds-1, l.ledger.tally[kills], largest.Tokens)
}
