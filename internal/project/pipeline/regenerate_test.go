package pipeline_test

import (
	"fmt"
	"sync/atomic"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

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

func TestAFailedRegenerationLeavesTheTaskAsItWas(t *testing.T) {
	var down atomic.Bool
	in, _ := start(t, outage(&down), Pipeline(answers("check"), Review("check")))
	batch := in.Upload("concurrency=1", "a", "b", "c").BatchPath()
	in.Work(passes)
	in.Work(fails)
	down.Store(true)
	in.Do("POST "+tasks+"/regenerate", `{"field": "answer"}`).Has("changed", "3")
	in.Wait(batch).Has("counts.failed", "0", "counts.finished", "1")
	in.Get(tasks+"?flag=regenerate_failed").Has("items.#.[status,review,waiting_for,fields.answer]",
		`[["finished","passed","","A"],["quarantined","failed","","B"],["in_progress","","person","C"]]`, "items.0.error", "~answer was not generated again: ")
	in.Get("/pipelines/p/export?format=jsonl").Has("..0.error", "~out of credit")

	down.Store(false)
	in.Do("POST "+tasks+"/regenerate", `{"field": "answer", "flag": "regenerate_failed"}`).Has("changed", "3")
	in.Wait(batch)
	in.Get(tasks).Has("items.#.[error,flags]", `[["",[]],["",[]],["",[]]]`)
}

func TestFailedRegenerationsPauseTheirBatch(t *testing.T) {
	var down atomic.Bool
	in, _ := start(t, outage(&down), Pipeline(answers("end")))
	batch := in.Upload("concurrency=1&max_failures=2", "a", "b", "c").BatchPath()
	down.Store(true)
	in.Do("POST "+tasks+"/regenerate", `{"field": "answer"}`)
	in.Wait(batch).Has("paused_by", "failures", "message", "~out of credit", "counts.finished", "2")
	down.Store(false)
	in.Do("POST "+tasks+"/regenerate", `{"field": "answer", "flag": "regenerate_failed"}`)
	in.Wait(batch).Has("status", "finished", "counts.finished", "3")
}
