package pipeline_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func TestEachRowGetsItsOwnAnswerOnce(t *testing.T) {
	in, fake := start(t, shout, Pipeline(answers("end")))
	in.Upload("concurrency=7", numbered(150)...).Has("status", "finished", "busy", "false", "counts.finished", "150", "tokens", "18000", "cost_usd", "null")
	list := in.Get(tasks + "?limit=1000")
	for i := range 150 {
		list.Has(fmt.Sprintf("items.%d.[row,status,version,fields,flags]", i), fmt.Sprintf(`[%d,"finished",1,{"q":"row %[1]d","answer":"ROW %[1]d"},[]]`, i+1))
	}
	wantRequests(t, fake, 150)
	in.Get("/runs?limit=1").Has("items.0.priority", "batch", "items.0.task_id", "~task_")
}

func TestFieldsGenerateTogetherUnlessOneReadsAnother(t *testing.T) {
	var both sync.WaitGroup
	both.Add(2)
	in, _ := start(t, func(req llmtest.Request) llmtest.Turn {
		if text := req.Last().Text; strings.HasPrefix(text, "first") || strings.HasPrefix(text, "second") {
			both.Done()
			both.Wait()
		}
		return shout(req)
	}, Pipeline(Subtask("n", "end",
		`{"name": "tone", "type": "short_text", "source": "static", "value": "calm"}`,
		LLMField("a", "long_text", Asks("first {{q}}")),
		LLMField("b", "long_text", Asks("second {{tone}}")),
		LLMField("c", "long_text", Asks("{{a}}, {{b}}{{review_reason}}")))))
	in.Upload("", "{{tone}}")
	in.Get(tasks).Has("items.0.fields.c", "FIRST {{TONE}}, SECOND CALM")
}

func TestAFieldCanReadWhatThePersonOfItsNodeWrites(t *testing.T) {
	in, _ := start(t, shout, Pipeline(Subtask("n", "end", InputField("note", "short_text"), LLMField("loud", "long_text", Asks("{{note}}")))))
	batch := in.Upload("", "x").BatchPath()
	in.Work(`{"fields": {"note": "hello"}}`).Has("fields.#.name", `["q","note"]`)
	in.Wait(batch).Has("status", "finished")
	in.Get(tasks).Has("items.0.fields.loud", "HELLO")
}

func TestAnAnswerThatDoesNotFitGoesBack(t *testing.T) {
	const schema = `"schema": {"type": "object", "required": ["total"], "properties": {"total": {"type": "number"}}}`
	in, fake := start(t, llmtest.Turns(Says(`{"sum": 3}`), Says("```json\n{\"total\": 3.50}\n```"), Says("many"), Says("lots"), Says("a few"), Says("7")),
		Pipeline(Subtask("n", "end", LLMField("order", "json", Asks("{{q}}"), schema), LLMField("count", "number", Asks("{{order.total}}")))))
	batch := in.Upload("", "x").Has("counts.failed", "1").BatchPath()
	in.Get(tasks).Has("items.0.fields.order", `{"total":3.50}`, "items.0.error", "~count: after 3 tries")
	sent := fake.Requests()
	if !strings.Contains(sent[0].Messages[0].Text, `"required"`) || !strings.Contains(sent[1].Last().Text, "total") || sent[2].Last().Text != "3.50" {
		t.Errorf("the model was sent %+v", sent[:3])
	}

	in.Do("POST "+batch+"/retry?wait=1m", "").Has("counts.finished", "1", "tokens", "720")
	in.Get(tasks).Has("items.0.fields.count", "7", "items.0.error", Empty)
	in.Get("/runs").Has("items.#", "2")
}

func TestARetryRepeatsNoWrite(t *testing.T) {
	backend := StartBackend(t)
	in, _ := start(t, llmtest.Turns(Calls("pay {}"), llmtest.Turn{Status: 401, Error: "the key is revoked"}, Says("Paid.")),
		Pipeline(Subtask("n", "end", LLMField("answer", "long_text", Asks("{{q}}", Tools(HTTPTool("pay", "post", backend.URL+"/pay")))))))
	batch := in.Upload("", "x").Has("status", "finished", "counts.failed", "1").BatchPath()
	in.Get(tasks).Has("items.0.status", "failed", "items.0.error", "~the key is revoked")
	in.Do("POST "+batch+"/retry?wait=1m", "").Has("counts.finished", "1", "counts.failed", "0")
	if n := len(backend.Requests("/pay")); n != 1 {
		t.Errorf("it paid %d times", n)
	}
}

func TestAnOwnerAnswersAWaitingRunOrRetriesAFailedOneByHand(t *testing.T) {
	in, _ := start(t, llmtest.Turns(Calls("ask {}"), Calls("ask {}"), llmtest.Turn{Status: 400, Error: "no"}, Says("Done.")),
		Pipeline(Subtask("n", "end", LLMField("answer", "long_text", Asks("{{q}}", Tools(Tool("ask")))))))
	batch := in.Upload("concurrency=1", "a", "b").Has("status", "running", "busy", "false", "waiting_runs", "2").BatchPath()
	list := in.Get(tasks).Has("items.#.waiting_for", `["owner","owner"]`)
	history := in.Get("/tasks/" + list.Field("items.0.id"))
	run := "/runs/" + history.Field("runs.0.run.id")

	in.Do("POST "+run+"/tool-results", `{"results": [{"call_id": %q, "content": "x", "is_error": true}]}`, history.Field("runs.0.run.tool_calls.0.id"))
	in.Await(tasks, "items.0.status", "failed")
	in.Do("POST "+run+"/retry", "")
	in.Await(tasks, "items.0.status", "finished").Has("items.0.flags", `["tool_error"]`)

	in.Do("POST "+batch+"/cancel", "").Has("status", "cancelled", "counts.cancelled", "1")
	in.Get("/runs").Has("items.#.status", `["cancelled","completed"]`)
	in.Await(batch, "waiting_runs", "0")
}

func TestFlagsMarkARunThatWasCutShort(t *testing.T) {
	in, _ := start(t, llmtest.Turns(llmtest.Turn{Text: "Half", Truncated: true}, Calls("t {}"), Says("Enough."), Says("Fine.")),
		Pipeline(Subtask("n", "end", LLMField("answer", "long_text", Asks("{{q}}", Tools(HTTPTool("t", "get", StartBackend(t).URL)), `"max_tool_rounds": 1`)))))
	in.Upload("concurrency=1", "a", "b", "c")
	in.Get(tasks).Has("items.#.flags", `[["max_tokens"],["round_limit"],[]]`)
	in.Get(tasks+"?flag=round_limit").Has("items.#.row", "[2]")
}

func TestGates(t *testing.T) {
	const gate = `{"id": "route", "kind": "gate", "branches": [{"when": "answer.contains('REFUND')", "next": "check"}, {"sample": 0.25, "next": "spot"}]}`
	in, _ := start(t, shout, Pipeline(answers("route"), gate, Review("check"), Review("spot")))
	sampled := func() string {
		batch := in.Upload("", append(numbered(200), "a refund")...).Field("id")
		in.Get(tasks+"?node=check&batch="+batch).Has("items.#.row", "[201]")
		return in.Get(tasks + "?node=spot&batch=" + batch).Field("items.#.row")
	}
	first := sampled()
	if n := strings.Count(first, ",") + 1; n < 30 || n > 70 || sampled() != first {
		t.Errorf("the sample of 25%% has %d of 200, or is not stable", n)
	}
}

func TestAGateThatCannotDecideFailsItsTask(t *testing.T) {
	gate := func(when string) string {
		return Pipeline(fmt.Sprintf(`{"id": "g", "kind": "gate", "branches": [{"when": %q, "next": "end"}]}`, when))
	}
	in, _ := start(t, shout, gate("q > 3"))
	batch := in.Upload("", "5").BatchPath()
	in.Get(tasks).Has("items.0.status", "failed", "items.0.error", "~the gate g cannot decide q > 3")
	in.Do("POST /pipelines", gate("int(q) > 3"))
	in.Do("POST "+tasks+"/move", "").Has("changed", "1")
	in.Do("POST "+batch+"/retry?wait=1m", "").Has("counts.finished", "1")
}
