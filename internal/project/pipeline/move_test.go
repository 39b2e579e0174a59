package pipeline_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// withInputs is Pipeline with other inputs than q.
func withInputs(inputs string, nodes ...string) string {
	return strings.Replace(Pipeline(nodes...), `["q"]`, "["+inputs+"]", 1)
}

func TestValuesFollowARename(t *testing.T) {
	check := Review("check", `"on_fail": "draft"`, `"self_review": true`)
	version := func(input, answer, note string) string {
		name := func(names string) string { return strings.Fields(names)[0] }
		from := func(names string) string {
			return fmt.Sprintf(`"renamed_from": %q`, strings.Join(strings.Fields(names)[1:], ""))
		}
		return withInputs(fmt.Sprintf(`{"name": %q, %s}`, name(input), from(input)), Subtask("draft", "check",
			LLMField(name(answer), "long_text", Asks("{{"+name(input)+"}}"), editable, from(answer)), InputField(name(note), "short_text", from(note))), check)
	}
	in, fake := start(t, shout, version("q", "answer", "note"))
	in.Upload("concurrency=1", "a", "b")
	submitted := "/assignments/" + in.Work(corrects).Field("id")
	typing, _ := in.Take()
	in.Do("PUT "+typing+"/draft", `{"fields": {"note": "half"}}`)

	in.Do("POST /pipelines", version("question q", "reply answer", "remark note"))
	in.Do("POST /pipelines", version("question q", "text reply", "remark"))
	in.Do("POST "+tasks+"/move", "").Has("changed", "2")
	in.Get(tasks).Has("items.#.fields", `[{"question":"a","text":"mine","remark":"n"},{"question":"b","text":"B"}]`,
		"items.0.originals", `{"text":"A"}`, "items.0.versions", `{"text":1}`)
	in.Get(typing).Has("status", "claimed", "answer.fields", `{"remark":"half"}`)
	in.Get(submitted).Has("fields.#.[name,value]", `[["q","a"],["answer","mine"],["note","n"]]`)
	in.Work(fails)
	in.Work(`{"fields": {"remark": "m"}}`).Has("fields.#.value", `["a","mine","n"]`)

	in.Do("POST /pipelines/p@1/tasks/move", "").Has("changed", "2")
	list := in.Get(tasks).Has("items.0.fields", `{"q":"a","answer":"mine","note":"m"}`)
	in.Get("/tasks/"+list.Field("items.0.id")).Has("runs.#.current", "[true]")
	wantRequests(t, fake, 2)
}

func TestAnLLMFieldWithTheSamePromptIsTheSameField(t *testing.T) {
	version := func(name, prompt string) string {
		return Pipeline(Subtask("draft", "check", LLMField(name, "long_text", Asks(prompt))), Review("check"))
	}
	in, _ := start(t, shout, version("answer", "{{q}}"))
	in.Upload("", "a")
	in.Do("POST /pipelines", version("poem", "rhyme {{q}}"))
	in.Do("POST "+tasks+"/move", "").Has("skipped", "1", "reasons.0.reason", "~past the required field poem")
	in.Do("POST /pipelines", version("reply", "{{q}}"))
	in.Do("POST "+tasks+"/move", "").Has("changed", "1", "reasons", "[]")
	in.Get(tasks).Has("items.0.fields", `{"q":"a","reply":"A"}`)
}

func TestAMoveLeavesNoRequiredFieldEmptyAndSkipsNoReview(t *testing.T) {
	answer := LLMField("answer", "long_text", Asks("{{q}}"))
	draft := func(more ...string) string { return Subtask("draft", "check", append([]string{answer}, more...)...) }
	in, _ := start(t, shout, Pipeline(draft(), Review("check")))
	batch := in.Upload("concurrency=1", "a", "b").BatchPath()
	first := in.Get(tasks).Field("items.0.id")
	gate := `{"id": "g", "kind": "gate", "branches": [{"when": "q == 'a'", "next": "legal"}], "next": "check"}`
	for _, c := range []struct{ pipeline, changed, reason string }{
		{Pipeline(draft(InputField("note", "short_text")), Review("check")), "0", "past the required field note"},
		{Pipeline(Subtask("draft", "check", LLMField("answer", "number", Asks("{{q}}"))), Review("check")), "0", "answer does not fit version 3, where it must be a number"},
		{withInputs(`"q", "r"`, draft(), Review("check")), "0", "it has no input r"},
		{Pipeline(Subtask("draft", "g", answer), gate, Review("legal", `"next": "check"`), Review("check")), "1", "past the review legal"},
	} {
		in.Do("POST /pipelines", c.pipeline)
		in.Do("POST "+tasks+"/move", "").Has("changed", c.changed, "reasons.#.task_id", `["`+first+`"]`, "reasons.0.reason", "~"+c.reason)
	}

	in.Do("POST /pipelines", Pipeline(draft(LLMField("title", "long_text", Asks("on {{answer}}")), LLMField("tag", "long_text", Asks("#{{title}}"), `"optional": true`),
		`{"name": "tone", "type": "short_text", "source": "static", "value": "calm"}`), Review("check")))
	in.Do("POST "+tasks+"/move", "").Has("reasons.#.tasks", "[2]", "reasons.0.reason", "~generate that first")
	in.Do("POST "+tasks+"/regenerate", `{"field": "tag"}`).Has("reasons.#.reason", `["it has no title, which the prompt reads"]`)
	in.Do("POST "+tasks+"/regenerate", `{"field": "title"}`).Has("changed", "2")
	in.Wait(batch)
	in.Do("POST "+tasks+"/move", "").Has("changed", "2")
	in.Do("POST "+tasks+"/regenerate", `{"field": "tag"}`).Has("changed", "2")
	in.Wait(batch)
	in.Work(passes).Has("fields.#.value", `["a","A","ON A","#ON A","calm"]`)
}

func TestAMoveConvertsValuesToTheirNewTypes(t *testing.T) {
	nodes := func(fieldType, when string) []string {
		return []string{Subtask("draft", "check", LLMField("n", fieldType, Asks("7"))), Review("check", `"next": "g"`),
			fmt.Sprintf(`{"id": "g", "kind": "gate", "branches": [{"when": %q, "next": "big"}]}`, when), Review("big")}
	}
	in, _ := start(t, shout, Pipeline(nodes("long_text", "q == '120'")...))
	in.Do("POST "+tasks+"?wait=1m&concurrency=1", `[{"q": "$120", "paid": "yes"}, {"q": "many", "paid": "no"}, {"q": "1,234", "paid": "no"}]`)
	in.Do("POST /pipelines", withInputs(`{"name": "q", "type": "number"}, {"name": "paid", "type": "boolean"}`, nodes("rating", "q > 100 && paid && n > 5")...))
	in.Do("POST "+tasks+"/move", "").Has("changed", "0", "reasons.0.reason", "~a whole number from 1 to 5")
	in.Do("POST /pipelines", withInputs(`{"name": "q", "type": "number"}, {"name": "paid", "type": "boolean"}`, nodes("number", "q > 100 && paid && n > 5")...))
	in.Do("POST "+tasks+"/move", "").Has("changed", "1", "reasons.#.[reason,tasks]", `[["its input q cannot be read as number",2]]`)
	in.Work(passes)
	in.Get(tasks).Has("items.0.[node,fields]", `["big",{"q":120,"n":7,"paid":true}]`, "items.1.[version,fields]", `[1,{"q":"many","n":"7"}]`)
}

func TestRegeneratingReadsARenamedInput(t *testing.T) {
	in, _ := start(t, shout, Pipeline(answers("end")))
	batch := in.Upload("", "a").BatchPath()
	in.Do("POST /pipelines", withInputs(`"question"`, asking("new {{question}}")))
	in.Do("POST "+tasks+"/regenerate", `{"field": "answer"}`).Has("reasons.0.reason", "it has no question, which the prompt reads")
	in.Do("POST /pipelines", withInputs(`{"name": "question", "renamed_from": "q"}`, asking("new {{question}}")))
	in.Do("POST "+tasks+"/regenerate", `{"field": "answer"}`).Has("changed", "1")
	in.Wait(batch)
	in.Get(tasks).Has("items.0.fields", `{"q":"a","answer":"NEW A"}`)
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
