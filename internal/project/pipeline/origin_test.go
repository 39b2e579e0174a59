package pipeline_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const editable = `"editable": true`

// chain is a subtask in which title reads answer, and tag reads title.
func chain(prompt string) string {
	return Subtask("draft", "check", LLMField("answer", "long_text", Asks(prompt), editable),
		LLMField("title", "long_text", Asks("on {{answer}}"), editable), LLMField("tag", "long_text", Asks("#{{title}}")))
}

func TestEachFieldHasTheVersionThatGeneratedIt(t *testing.T) {
	version := func(prompt string) string {
		return Pipeline(Subtask("draft", "check", LLMField("answer", "long_text", Asks(prompt))), Review("check", `"next": "last"`),
			Subtask("last", "end", LLMField("Answer", "long_text", Asks(prompt))))
	}
	in, _ := start(t, shout, version("old"))
	batch := in.Upload("concurrency=1", "a", "b").BatchPath()
	in.Work(passes)
	in.Wait(batch)
	in.Do("POST /pipelines", version("new"))
	in.Do("POST "+tasks+"/move", "").Has("changed", "1")
	in.Work(passes)
	in.Wait(batch)
	in.Get(tasks).Has("items.#.[version,versions.answer,versions.Answer]", "[[1,1,1],[2,1,2]]")

	in.Do("POST "+tasks+"/regenerate", `{"field": "answer", "Answer_version": 1}`).Has("changed", "1", "skipped", "0")
	in.Wait(batch)
	in.Get("/pipelines/p/export?format=jsonl").Has("..#.[version,answer,answer_version,Answer,Answer_version]", `[[1,"NEW",2,"OLD",1],[2,"OLD",1,"NEW",2]]`)
	in.Get("/audit?limit=1").Has("items.0.fields", `["Answer_version"]`)
	in.Get(tasks+"?answer_version=1").Has("items.#.row", "[2]")
	in.Get(tasks+"?answer_version=1&Answer_version=1").Has("items.#", "0")
	in.Get("/pipelines/p/export?format=jsonl&answer_version=2").Has("..#.q", `["a"]`)
	in.Send("GET "+tasks+"?answer_version=x", "").Refused(422, "must be a whole number")
	in.Send("GET /pipelines/p/export?typo_version=1", "").Refused(422, "no LLM field")
	in.Send("GET /tool-calls?answer_version=1", "").Refused(422, "not a parameter")
	in.Send("POST "+tasks+"/cancel", `{"q_version": 1}`).Refused(422, `no LLM field "q"`)
	in.Send("POST "+tasks+"/cancel", `{"answer_version": ""}`).Refused(422, "answer_version: must be a whole number")
	in.Send("POST "+tasks+"/cancel", `{"tool": "x"}`).Refused(422, "tool: unknown field")
}

func TestHalfAnAnswerOrARefusalFailsItsTask(t *testing.T) {
	in, fake := start(t, llmtest.Turns(llmtest.Turn{Text: "12", Truncated: true}, llmtest.Turn{Refusal: "I cannot count that."}, Says("7"), Says("1234"), Says("5")),
		Pipeline(Subtask("n", "end", LLMField("count", "number", Asks("{{q}}"), `"optional": true`))))
	batch := in.Upload("concurrency=1", "a", "b", "c").Has("counts.failed", "2").BatchPath()
	in.Get(tasks).Has("items.#.status", `["failed","failed","finished"]`, "items.#.fields.count", "[7]",
		"items.0.error", "~count: the answer was cut off at max_tokens", "items.1.error", "count: the model refused: I cannot count that.")
	in.Get(tasks+"?flag=max_tokens").Has("items.#.row", "[1]")
	in.Get("/pipelines/p/export?format=openai").Has("..#.messages.2.content", `["7"]`)

	in.Do("POST "+batch+"/retry?wait=1m", "").Has("counts.finished", "3")
	in.Get(tasks).Has("items.#.fields.count", "[1234,5,7]", "items.#.flags", "[[],[],[]]")
	if again := fake.Requests()[3]; len(again.Messages) != 2 {
		t.Errorf("the retry went on from the half: %+v", again.Messages)
	}
}

func TestAFieldThatReadsAChangedOneIsStale(t *testing.T) {
	in, _ := start(t, shout, Pipeline(chain("{{q}}"), Review("check")))
	batch := in.Upload("concurrency=1", "a", "b", "c").BatchPath()
	in.Work(`{"pass": true, "fields": {"answer": "mine"}}`)
	in.Work(`{"pass": true, "fields": {"answer": "mine", "title": "on mine"}}`)
	in.Work(passes)
	in.Get(tasks).Has("items.#.stale", `[["tag","title"],["tag"],[]]`)
	in.Get("/pipelines/p/export?format=jsonl&flag=stale").Has("..#.[q,flags]", `[["a","stale"],["b","stale"]]`)

	regenerate := func(body string) {
		in.Do("POST "+tasks+"/regenerate", body)
		in.Wait(batch)
	}
	regenerate(`{"field": "answer"}`)
	in.Get(tasks).Has("items.2.stale", "[]") // the same answer again
	in.Do("POST /pipelines", Pipeline(chain("new {{q}}"), Review("check")))
	regenerate(`{"field": "answer"}`)
	in.Get(tasks).Has("items.2.stale", `["tag","title"]`)
	regenerate(`{"field": "title", "flag": "stale"}`)
	regenerate(`{"field": "tag", "flag": "stale"}`)
	in.Get(tasks).Has("items.#.flags", "[[],[],[]]", "items.#.fields.tag", `["#ON MINE","#ON MINE","#ON NEW C"]`)

	regenerate(`{"field": "answer", "replace_corrections": true}`)
	in.Get(tasks).Has("items.#.fields.answer", `["NEW A","NEW B","NEW C"]`, "items.0.originals", "{}")
}

func TestAnAsideAtTheRoundLimitIsNoAnswer(t *testing.T) {
	aside := Calls("t {}")
	aside.Text = "Let me look again."
	in, _ := start(t, llmtest.Turns(Calls("t {}"), aside, Calls("t {}"), llmtest.Turn{Text: "It is", Truncated: true}),
		Pipeline(Subtask("n", "end", LLMField("answer", "long_text", Asks("{{q}}", Tools(HTTPTool("t", "get", StartBackend(t).URL)), `"max_tool_rounds": 1`)))))
	in.Upload("concurrency=1", "a", "b").Has("counts.failed", "2")
	in.Get(tasks).Has("items.0.error", "~still asked for tools", "items.#.flags", `[["round_limit"],["max_tokens"]]`)
}

// The release's own tasks are in compat. These have what its sample lacks.
func TestTasksOfTheFirstReleaseGetTheirOrigins(t *testing.T) {
	in, _ := start(t, shout, Pipeline(chain("{{q}}"), Review("check")))
	batch := in.Upload("concurrency=1", "corrected", "regenerated", "cut", "failed").BatchPath()
	in.Work(`{"pass": true, "fields": {"answer": "mine"}}`)
	for range 3 {
		in.Work(passes)
	}
	in.Do("POST /pipelines", Pipeline(chain("new {{q}}"), Review("check")))
	in.Do("POST "+tasks+"/regenerate", `{"field": "answer", "search": "regenerated"}`)
	in.Wait(batch)

	added := regexp.MustCompile(`,"version":\d+|,"read":\{[^}]*\}`)
	in.Write(func(tx *db.Tx) error {
		for i, change := range [][2]string{{}, {}, {`"tag":{`, `"tag":{"flags":4,`},
			{`"origins"`, `"attempts":{"answer":{"version":2,"error":"no"}},"redo":{"field":"answer","version":2,"status":"finished"},"origins"`}} {
			progress, err := db.Column[string](tx.Row(`SELECT progress FROM tasks WHERE position = $1`, i+1))
			if err != nil {
				return err
			}
			progress = strings.Replace(added.ReplaceAllString(progress, ""), change[0], change[1], 1)
			if _, err := tx.Exec(`UPDATE tasks SET progress = $2, flags = 0, field_versions = '' WHERE position = $1`, i+1, progress); err != nil {
				return err
			}
		}
		_, failErr := tx.Exec(`UPDATE tasks SET status = 'failed', error = 'answer: no' WHERE position = 4`)
		_, countErr := tx.Exec(`UPDATE batches SET state = REPLACE(state, '"finished":4,"failed":0', '"finished":3,"failed":1')`)
		_, err := tx.Exec(`DELETE FROM install WHERE name = 'upgrade: task_origins'`)
		return errors.Join(failErr, countErr, err)
	})
	in.Get(batch).Has("counts.failed", "1")
	in.Restart()

	in.Get(tasks).Has("items.#.[status,versions.answer,versions.title,stale]",
		`[["finished",1,1,["tag","title"]],["finished",2,1,["tag","title"]],["finished",1,1,[]],["finished",1,1,[]]]`,
		"items.3.error", "answer was not generated again: no")
	in.Get(batch).Has("counts.failed", "0", "counts.finished", "4")
	in.Get(tasks+"?flag=stale").Has("items.#.row", "[1,2]")
	in.Get("/pipelines/p/export?format=openai&field=tag").Has("..#", "3").Lacks("CUT")
	in.Do("POST "+tasks+"/cancel", `{"answer_version": 2}`).Has("skipped", "1")
}
