package pipeline_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func asking(text string, more ...string) string {
	return Subtask("draft", "end", append([]string{LLMField("answer", "long_text", Asks(text))}, more...)...)
}

func TestPublishingPinsPrompts(t *testing.T) {
	in, _ := start(t, shout, Pipeline(answers("end")))
	in.Do("POST /prompts", Asks("one {{q}}", `"name": "saved"`))
	in.Do("POST /pipelines?base_version=1", Pipeline(Subtask("n", "end", LLMField("answer", "long_text", `"saved"`)))).
		Has("version", "2", "document.nodes.0.fields.0.prompt", "saved@1")
	in.Send("POST /pipelines?base_version=1", Pipeline(answers("end"))).Refused(409, "someone else")
	in.Do("POST /prompts", Asks("two {{q}}", `"name": "saved"`))
	in.Do("DELETE /prompts/saved", "")
	in.Restart()

	in.Upload("", "x")
	in.Do("POST /pipelines/p@1/tasks?wait=1m", `[{"q": "y"}]`)
	in.Get(tasks).Has("items.#.fields.answer", `["ONE X","Y"]`, "items.#.version", "[2,1]")
	in.Get("/pipelines/p/versions").Has("items.#.version", "[2,1]")
	in.Send("GET /pipelines/p@3", "").Refused(404, "p@3")
}

func TestAChangeOfPromptHalfway(t *testing.T) {
	in, _ := start(t, shout, Pipeline(asking("old {{q}}")))
	batch := in.Upload("try=2", "a", "b", "c", "d").BatchPath()
	in.Do("POST /pipelines", Pipeline(asking("new {{q}}", LLMField("title", "short_text", Asks("on {{answer}}")))))
	in.Do("PATCH "+batch+"?wait=1m", `{"try": 3}`)
	in.Do("POST "+tasks+"/move", "").Has("changed", "1", "skipped", "3")
	in.Do("POST "+batch+"/resume?wait=1m", "")
	list := in.Get(tasks).Has("items.#.fields.answer", `["OLD A","OLD B","OLD C","NEW D"]`, "items.#.version", "[1,1,1,2]")

	in.Do("POST "+tasks+"/regenerate", `{"field": "answer", "ids": [%q]}`, list.Field("items.1.id")).Has("changed", "1")
	in.Wait(batch)
	in.Do("POST "+tasks+"/regenerate", `{"field": "title", "version": 1}`).Has("changed", "3")
	in.Wait(batch).Has("status", "finished", "counts.finished", "4")
	in.Get(tasks).Has("items.#.fields.title", `["ON OLD A","ON NEW B","ON OLD C","ON NEW D"]`, "items.#.version", "[1,1,1,2]")
	in.Get("/tasks/"+list.Field("items.1.id")).Has("runs.#.[field,version,current]", `[["answer",1,false],["answer",2,true],["title",2,true]]`)

	in.Send("POST "+tasks+"/regenerate", `{"field": "q"}`).Refused(422, "no LLM field")
	in.Send("POST "+tasks+"/regenerate", `{"field": "answer", "ids": []}`).Refused(422, "ids")
}

func TestAMoveKeepsAClaimAndPassesOverWhatDoesNotFit(t *testing.T) {
	note := InputField("note", "short_text")
	in, _ := start(t, shout, Pipeline(asking("{{q}}", note)))
	in.Upload("", "a")
	path, _ := in.Take()
	in.Do("POST "+tasks+"/regenerate", `{"field": "answer"}`).Has("skipped", "1")

	for _, unfit := range []string{Pipeline(Review("draft")), Pipeline(Subtask("other", "end", note)), strings.Replace(Pipeline(asking("x")), `"q"`, `"q", "r"`, 1)} {
		in.Do("POST /pipelines", unfit)
		in.Do("POST "+tasks+"/move", "").Has("skipped", "1")
	}
	in.Do("POST /pipelines", Pipeline(asking("new {{q}}", note, InputField("sure", "boolean"))))
	in.Do("POST "+tasks+"/move", "").Has("changed", "1")
	in.Send("POST "+path+"/submit", `{"fields": {"note": "n"}}`).Refused(422, "fields.sure: is required")
	in.Do("POST "+path+"/submit", `{"fields": {"note": "n", "sure": false}}`)
	in.Get(tasks).Has("items.0.fields", `{"q":"a","answer":"A","note":"n","sure":false}`, "items.0.status", "finished")
}

func TestAFailedTaskStartsAfreshOnANewVersion(t *testing.T) {
	in, _ := start(t, func(req llmtest.Request) llmtest.Turn {
		if strings.HasPrefix(req.Last().Text, "bad") {
			return llmtest.Turn{Status: 400, Error: "no"}
		}
		return shout(req)
	}, Pipeline(asking("bad {{q}}")))
	batch := in.Upload("", "a", "b").Has("counts.failed", "2").BatchPath()
	in.Do("POST /pipelines", Pipeline(asking("good {{q}}")))
	in.Do("POST "+tasks+"/regenerate", `{"field": "answer", "search": "B"}`).Has("changed", "1")
	in.Do("POST "+tasks+"/move", `{"status": "failed"}`).Has("changed", "1")
	in.Do("POST "+batch+"/retry?wait=1m", "").Has("counts.finished", "2")

	in.Do("POST /pipelines/p@1/tasks/regenerate", `{"field": "answer"}`)
	in.Wait(batch).Has("counts.failed", "0")
	in.Get(tasks).Has("items.#.status", `["finished","finished"]`, "items.#.fields.answer", `["GOOD A","GOOD B"]`)
}

func TestCheckingAndTryingADocument(t *testing.T) {
	in, _ := start(t, shout, Pipeline(answers("end")))
	faulty := Pipeline(Subtask("n", "nowhere", LLMField("a", "long_text", `"unsaved"`), LLMField("b", "long_text", Asks("x", Bind("nothing")))), Review("lost"))
	in.Do("POST /checks/pipeline", faulty).Has("faults.#.location",
		`["nodes[0].next","nodes[1].id","nodes[0].fields[0].prompt","nodes[0].fields[1].prompt.bindings[0].endpoints[0].endpoint"]`)
	in.Send("POST /pipelines", "name: p\ninputs: [q]\nnodes:\n- id: r\n  kind: review\n  next: nowhere\n", "Content-Type: application/yaml").Refused(422, "line 6: nodes[0].next")

	const key = "made-up-key-0123456789"
	tool := Tool("t", fmt.Sprintf(`"request": {"method": "get", "url": "https://a.example", "headers": {"Authorization": "Bearer %s"}}`, key))
	sound := Pipeline(Subtask("n", "end", LLMField("a", "long_text", Asks("{{q}}", Tools(tool)))))
	in.Do("POST /checks/pipeline", sound).Has("faults", "[]").Lacks(key)
	in.Do("POST /field-trials?wait=1m", `{"pipeline": %s, "field": "a", "values": {"q": "sample"}}`, sound).Has("output", "SAMPLE", "priority", "interactive")
	in.Send("POST /field-trials", `{"pipeline": `+sound+`, "field": "a", "values": [1]}`).Refused(422, "values")
	in.Get("/pipelines/p").Has("version", "1")
	in.Do("POST /pipelines", sound).Lacks(key)
	in.MustNotHold(key)
}

func TestAMoveTakesNothingOutOfAPersonsHands(t *testing.T) {
	in, _ := start(t, shout, Pipeline(writes, Review("check")))
	in.Upload("", "a")
	path, _ := in.Take()
	in.Do("POST /pipelines", Pipeline(Subtask("draft", "check", LLMField("answer", "long_text", Asks("{{q}}")), InputField("note", "short_text")), Review("check")))
	in.Do("POST "+tasks+"/move", "").Has("skipped", "1")
	in.Do("POST "+path+"/submit", `{"fields": {"note": "n"}}`)

	in.Get("/assignments").Has("items.#", "0")
	in.Do("POST /pipelines", Pipeline(writes, Review("check", `"self_review": true`)))
	in.Do("POST "+tasks+"/move", "").Has("changed", "1")
	in.Work(passes)
}

func TestRegeneratingKeepsCorrectionsVerdictsAndHistoryTrue(t *testing.T) {
	field := func(history bool) string {
		tools := Tools(HTTPTool("t", "get", StartBackend(t).URL))
		return Pipeline(Subtask("draft", "check", LLMField("answer", "long_text", Asks(fmt.Sprint(history), tools), `"editable": true`, fmt.Sprint(`"tool_history": `, history))), Review("check"))
	}
	in, _ := start(t, func(req llmtest.Request) llmtest.Turn {
		if req.Results() == nil {
			return Calls("t {}")
		}
		return Says(req.Messages[0].Text)
	}, field(true))
	batch := in.Upload("concurrency=1", "corrected", "passed", "open").BatchPath()
	in.Work(`{"pass": true, "fields": {"answer": "mine"}}`)
	passed := in.Work(passes).Field("id")

	in.Do("POST /pipelines", field(false))
	in.Do("POST "+tasks+"/regenerate", `{"field": "answer"}`).Has("changed", "2", "skipped", "1")
	in.Wait(batch)
	in.Get(tasks).Has("items.#.fields.answer", `["mine","false","false"]`)
	in.Get(tasks+"?review=passed").Has("items.#.row", "[1]")
	in.Get("/assignments/"+passed).Has("fields.1.value", "true", "fields.1.tool_calls.#", "1")
	in.Work(passes).Has("fields.1.value", "false").Lacks("tool_calls")
}
