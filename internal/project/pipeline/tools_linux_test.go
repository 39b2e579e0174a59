package pipeline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/testenv"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
)

// inRounds is a model that makes the calls for a row one round after another, and then
// answers with the last line of the last result.
func inRounds(calls func(row string) []string) llmtest.Script {
	return func(req llmtest.Request) llmtest.Turn {
		made := 0
		for _, message := range req.Messages {
			made += len(message.Calls)
		}
		_, row, _ := strings.Cut(req.Messages[0].Text+req.Messages[min(1, len(req.Messages)-1)].Text, "<")
		row, _, _ = strings.Cut(row, ">")
		if script := calls(row); made < len(script) {
			return Calls(script[made])
		}
		lines := strings.Split(strings.TrimSpace(req.Last().Text), "\n")
		return Says(lines[len(lines)-1])
	}
}

func TestAPipelineOnTheFilesystemServer(t *testing.T) {
	dir := t.TempDir()
	server := endpoint.Params{Name: "files", Kind: endpoint.MCP, Process: endpoint.Process{
		Command: testenv.Node(t, 20),
		Args:    []string{testenv.NodeModule(t, "@modelcontextprotocol", "server-filesystem", "dist", "index.js"), dir},
	}}
	model := inRounds(func(row string) []string {
		from, to := filepath.Join(dir, row+".new"), filepath.Join(dir, row+".filed")
		return []string{fmt.Sprintf(`move_file {"source": %q, "destination": %q}`, from, to), fmt.Sprintf(`read_text_file {"path": %q}`, to)}
	})
	field := LLMField("letter", "long_text", Asks("<{{q}}>", Bind("files", `"approval": "writes"`)))
	in, _ := start(t, model, Pipeline(Subtask("n", "end", field)), func(o *app.Options) { o.File.Endpoints = []endpoint.Params{server} })
	write := func(name, text string) {
		t.Helper()
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, row := range []string{"ann", "bob", "cy"} {
		write(row+".new", "Dear "+row)
	}

	batch := in.Upload("concurrency=2", "ann", "bob", "cy").Has("waiting_runs", "3").BatchPath()
	approveAll(in)
	in.Wait(batch).Has("counts.finished", "3")
	in.Get(tasks).Has("items.#.fields.letter", `["Dear ann","Dear bob","Dear cy"]`)

	// A second move would fail, as its source is gone. Only the read is made again.
	write("bob.filed", "Dear Robert")
	in.Do("POST "+tasks+"/regenerate", `{"field": "letter"}`)
	in.Wait(batch).Has("counts.finished", "3", "waiting_runs", "0")
	in.Get(tasks).Has("items.#.fields.letter", `["Dear ann","Dear Robert","Dear cy"]`)
	in.Get("/tool-calls?pipeline=p&tool=move_file").Has("items.#.attempts", "[0,0,0,1,1,1]", "items.#(status!=ok)#", "[]")
	in.Get("/pipelines/p/export?format=openai").Has("messages.1.tool_calls.0.function.name", "move_file")
}

func TestAnMCPWriteOfATaskHasALastingID(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, inRounds(func(string) []string { return []string{`save {}`} }))
	server := in.MCP("notes", mcptest.Tool{Name: "save", Schema: `{"type": "object", "properties": {"folder": {"type": "string"}}}`})
	publish := func(folder string) {
		in.Do("POST /pipelines", Pipeline(Subtask("n", "end", LLMField("note", "long_text", Asks("Go", Bind("notes", `"fixed": {"folder": "`+folder+`"}`))))))
	}
	publish("work")
	batch := in.Upload("", "a").BatchPath()
	first := lastRun(in, batch)

	publish("home")
	in.Do("POST "+tasks+"/regenerate", `{"field": "note"}`)
	lastRun(in, batch).Has("tool_calls.0.held_because", "wrote_before")
	if calls := server.Calls(); len(calls) != 1 || calls[0].Meta[mcptool.CallIDKey] != first.CallID(0) {
		t.Errorf("for the call %s the server has had %+v", first.CallID(0), calls)
	}
}

func TestEachRowOfAPipelineRunsCodeInItsOwnInterpreter(t *testing.T) {
	runcodetest.Local(t, local.Options{}) // to skip on a machine that has no sandbox
	model := inRounds(func(row string) []string {
		return []string{
			fmt.Sprintf(`run_code {"code": "total = globals().get('total', 0) + 12 // %s"}`, row),
			`run_code {"code": "print(globals().get('total', -1), end='')"}`,
		}
	})
	field := LLMField("share", "number", Asks("<{{q}}>", Bind("Platform Tools")))
	in, _ := start(t, model, Pipeline(Subtask("n", "end", field)), func(o *app.Options) { o.Python = runcodetest.Python(t) })

	batch := in.Upload("concurrency=2", "2", "3", "0").Has("counts.finished", "3", "wrote", Absent).BatchPath()
	in.Get(tasks).Has("items.#.fields.share", "[6,4,-1]", "items.#.flags", `[[],[],["tool_error"]]`)
	in.Get("/tool-calls?pipeline=p&status=error").Has("items.#", "1", "items.0.error", "~ZeroDivisionError")

	in.Do("POST "+tasks+"/regenerate", `{"field": "share", "ids": [%q]}`, in.Get(tasks).Field("items.0.id"))
	lastRun(in, batch).Has("output", "6", "tool_calls.#.attempts", "[1,1]")
}
