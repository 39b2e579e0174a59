package pipeline_test

import (
	"slices"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// lookUpThenAnswer is a model that makes two calls, answers in words, and gives a number
// when it is asked again.
func lookUpThenAnswer(req llmtest.Request) llmtest.Turn {
	switch {
	case req.Last().Role == "tool":
		return Says("Seven")
	case slices.ContainsFunc(req.Messages, func(m llmtest.Message) bool { return m.Text == "Seven" }):
		return Says("7")
	default:
		return Calls(`notes.find {"q":1}`, "unknown {}")
	}
}

func TestExports(t *testing.T) {
	in, _ := start(t, lookUpThenAnswer, Pipeline(
		Subtask("draft", "check", LLMField("count", "number", Asks("{{q}}", Tools(HTTPTool("unknown", "get", StartBackend(t).URL))), `"editable": true`)), Review("check")))
	in.Send("POST "+tasks+"?wait=1m&try=1", "status,q\n007,=1+1\n008,later\n", "Content-Type: text/csv").Has("total", "2")
	in.Work(`{"pass": true, "fields": {"count": -8}}`)
	id := in.Get(tasks).Field("items.0.id")

	csv := in.Get("/pipelines/p/export?status=finished")
	want := "\ufeffq,status,count,count_original,task_id,status_,version,error,flags,review,review_reason,cost_usd,count_version\r\n'=1+1,007,-8,7," + id + ",finished,1,,tool_error,passed,,,1\r\n"
	if csv.Body != want || csv.Header.Get("Content-Disposition") != "attachment; filename=p.csv" {
		t.Errorf("%v\n%q", csv.Header, csv.Body)
	}
	in.Get("/pipelines/p/export?format=jsonl").Has("..#.[q,count]", `[["=1+1",-8],["later",null]]`)
	workbook := in.Get("/pipelines/p/export?format=xlsx")
	in.Send("POST /pipelines/p/preview", workbook.Body, "Content-Type: "+workbook.Header.Get("Content-Type")).Has("rows.#.inputs.q", `["=1+1","later"]`, "rows.0.extra.status", "007")

	in.Get("/pipelines/p/export?format=openai").Lacks("Seven").Has("..#", "1",
		"messages.#.role", `["system","user","assistant","tool","tool","assistant"]`, "messages.5.content", "-8",
		"messages.2.tool_calls.1.function", `{"name":"unknown","arguments":"{}"}`, "tools.#.function.name", `["unknown"]`)
	in.Send("GET /pipelines/p/export?format=openai&field=q", "").Refused(422, "no LLM field")
}

func TestAnExampleKeepsAllOfItsPrompt(t *testing.T) {
	const lookalike = "That answer cannot be used: it is rude."
	prompt := `{"model": "fake/m", "messages": [{"role": "user", "content": "Count."}, {"role": "assistant", "content": "No."}, {"role": "user", "content": "{{q}}"}]}`
	in, _ := start(t, llmtest.Turns(Says("many"), Says("lots"), Says("7")), Pipeline(Subtask("n", "end", LLMField("count", "number", prompt))))
	in.Upload("", lookalike).Has("counts.finished", "1")
	in.Get("/pipelines/p/export?format=openai").Has("messages.#", "5", "messages.2.content", "No.", "messages.3.content", lookalike, "messages.4.content", "7")
}

func TestAnExampleEndsWithTheAnswerThatItsFieldTook(t *testing.T) {
	version := func(field string) string { return Pipeline(Subtask("n", "check", field), Review("check")) }
	in, _ := start(t, llmtest.Turns(Says("many"), Says("7"), Says("8")), version(LLMField("count", "number", Asks("{{q}}"))))
	run := lastRun(in, in.Upload("", "How many?").BatchPath())
	in.Do("POST "+run.Path()+"/messages?wait=1m", `{"content": "And with one more?"}`).Has("output", "8")

	// As text, the first answer would have fitted. It is the run's own version that counts.
	in.Do("POST /pipelines", version(LLMField("total", "long_text", Asks("{{q}}"), `"renamed_from": "count"`)))
	for _, move := range []bool{false, true} {
		if move {
			in.Do("POST "+tasks+"/move", "").Has("changed", "1")
		}
		in.Get("/pipelines/p/export?format=openai").Has("messages.#", "3", "messages.1.content", "How many?", "messages.2.content", "7")
	}
}
