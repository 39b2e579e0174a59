package pipeline_test

import (
	"net/url"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

// startCalling has each row's q be the arguments of one call, which waits for its result.
func startCalling(t *testing.T) *Install {
	in, _ := start(t, func(req llmtest.Request) llmtest.Turn {
		if req.Results() == nil {
			return Calls("ask " + req.Last().Text)
		}
		return Says("Done.")
	}, Pipeline(Subtask("n", "end", LLMField("answer", "long_text", Asks("{{q}}", Tools(Tool("ask")))))))
	return in
}

func TestCallsAreSearchedAndExported(t *testing.T) {
	in := startCalling(t)
	batch := in.Upload("concurrency=1", `{"city":"\u00c6r\u00f8"}`, `{"city":"say \"50%\""}`, `=cmd()`, `{"id":12345678901234567890}`).BatchPath()
	last := in.Get("/tool-calls?limit=1")
	in.Do("POST /runs/"+last.Field("items.0.run_id")+"/tool-results?wait=1m", `{"results": [{"call_id": %q, "content": "=SUM(Shipped)"}]}`, last.Field("items.0.id"))
	in.Wait(batch)

	for search, count := range map[string]string{"ærØ": "1", `"50%"`: "1", `"city":"say`: "1", "city": "2", "shipped": "1", "567890": "1", "JSON": "1", "%": "1", "Done": "0"} {
		in.Get("/tool-calls?pipeline=p&search="+url.QueryEscape(search)).Has("items.#", count)
	}
	first := in.Get("/tool-calls?search=city&limit=1").Has("items.#.arguments.city", `["say \"50%\""]`)
	in.Get("/tool-calls?search=city&limit=1&cursor="+first.Field("next_cursor")).Has("items.#", "1", "items.0.arguments.city", "Ærø", "next_cursor", "null")

	in.Get("/tool-calls/export?format=jsonl&search=shipped").Has("..#.[name,status,arguments.id,result]", `[["ask","ok",12345678901234567890,"=SUM(Shipped)"]]`)
	csv := in.Get("/tool-calls/export?pipeline=p")
	for _, want := range []string{"started_at,name,endpoint,status,arguments,result,", ",'=SUM(Shipped),", ",invalid,'=cmd(),"} {
		if !strings.Contains(csv.Body, want) || strings.Count(csv.Body, "\r\n") != 5 {
			t.Errorf("the export lacks %s:\n%s", want, csv.Body)
		}
	}
	in.Send("GET /tool-calls/export?pipeline=none", "").Refused(404, "none")
	in.Send("GET /tool-calls/export?search="+strings.Repeat("x", 1001), "").Refused(422, "search")
}

func TestASearchOfCallsGoesPastPagesWithNoMatch(t *testing.T) {
	in := startCalling(t)
	in.Upload("concurrency=1", `{"n":"rare"}`, "{}", "{}", "{}", "{}")
	in.Get("/tool-calls?search=rare&limit=1").Has("items.#.arguments.n", `["rare"]`, "next_cursor", "null")
}

func TestCallsAcrossRuns(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, lookUpThenAnswer)
	in.MCP("notes", mcptest.Tool{Name: "notes.find"})
	in.Do("POST /pipelines", Pipeline(Subtask("n", "end", LLMField("answer", "long_text", Asks("{{q}}", Bind("notes"))))))
	in.Upload("", "a", "b")
	run := in.Run(Tools(Tool("unknown"))).Has("status", "waiting")
	for query, count := range map[string]string{
		"": "6", "pipeline=p": "4", "run=" + run.Field("id"): "2", "endpoint=notes": "2", "tool=unknown": "3",
		"status=needs_response": "1", "status=ok": "2", "until=2020-01-01T00:00:00Z": "0", "since=2020-01-01T00:00:00Z": "6",
	} {
		in.Get("/tool-calls?"+query).Has("items.#", count)
	}
	in.Get("/tool-calls?status=ok&limit=1").Has("items.0.[name,endpoint,arguments,result]", `["notes.find","notes",{"q":1},"{\"q\":1}"]`, "items.0.task_id", "~task_")
	in.Get("/endpoints/notes/uses").Has("pipeline_fields", `[{"project":"default","pipeline":"p","field":"answer","by_name":true}]`)
	in.Do("POST "+run.Path()+"/cancel", "")
	in.Get("/tool-calls?status=needs_response").Has("items.#", "0")
	in.Get("/pipelines/p/stats").Has("tools.#.[tool,calls,errors]", `[["unknown",2,2],["notes.find",2,0]]`, "tokens", "480", "counts.finished", "2")
}
