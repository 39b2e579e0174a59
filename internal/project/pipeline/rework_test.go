package pipeline_test

import (
	"sync/atomic"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

// reworked is a pipeline in which a tasker sees an editable answer, and its title, before a review.
var reworked = Pipeline(
	Subtask("draft", "check", LLMField("answer", "long_text", Asks("{{q}} {{review_reason}}"), editable),
		LLMField("title", "long_text", Asks("on {{answer}}")), InputField("note", "short_text")),
	Review("check", `"on_fail": "draft"`, `"self_review": true`))

const corrects = `{"fields": {"answer": "mine", "note": "n"}}`

func TestAReworkKeepsCorrectionsAndOffersToGenerateAnew(t *testing.T) {
	var down atomic.Bool
	in, fake := start(t, outage(&down), reworked)
	batch := in.Upload("", "a").BatchPath()
	path, _ := in.Take()
	in.Send("POST "+path+"/regenerate", `{"field": "answer"}`).Refused(422, "neither stale nor a correction")
	in.Do("POST "+path+"/submit", corrects)
	in.Work(fails).Has("on_fail", "rework", "fields.1.reworked", "true", "fields.2.[stale,regeneration]", `[true,"offered"]`)
	in.Wait(batch)
	wantRequests(t, fake, 3)

	path, form := in.Take()
	form.Has("fields.#.value", `["a","mine","ON MINE","n"]`, "fields.1.[original,regeneration]", `["A","offered"]`).Lacks("stale")
	in.Do("PUT "+path+"/draft", `{"fields": {"answer": "min", "note": "half"}}`)
	down.Store(true)
	in.Do("POST "+path+"/regenerate", `{"field": "answer"}`)
	in.Await(path, "fields.1.regeneration", "failed").Has("status", "claimed", "fields.1.value", "mine").Lacks("credit")

	down.Store(false)
	in.Do("POST "+batch+"/pause", "")
	for range 2 {
		in.Do("POST "+path+"/regenerate", `{"field": "answer"}`).Has("fields.1.regeneration", "running")
	}
	in.Send("POST "+path+"/submit", `{"fields": {"note": "n"}}`).Refused(422, "fields.answer: is being generated anew")
	in.Do("POST "+batch+"/resume?wait=1m", "")
	in.Get(path).Has("status", "claimed", "fields.1.value", "A TOO SHORT", "fields.2.stale", "true", "answer.fields", `{"note":"half"}`).Lacks("original")
	wantRequests(t, fake, 5)
	in.Do("POST "+path+"/submit", `{"fields": {"note": "n"}}`)
	in.Work(passes)
	in.Get(tasks).Has("items.0.[status,originals,flags]", `["finished",{},["stale"]]`)
}

func TestAReviewerCanHaveACorrectionDropped(t *testing.T) {
	in, _ := start(t, shout, reworked)
	batch := in.Upload("", "a").BatchPath()
	in.Work(corrects)
	path, _ := in.Take()
	in.Send("POST "+path+"/submit", `{"pass": true, "regenerate": ["answer"]}`).Refused(422, "a review that fails")
	in.Send("POST "+path+"/submit", `{"pass": false, "reason": "x", "regenerate": ["note"]}`).Refused(422, "regenerate[0]")
	in.Do("POST "+path+"/submit", `{"pass": false, "reason": "wrong", "regenerate": ["answer"]}`)
	in.Wait(batch)
	in.Work(`{"fields": {"note": "n"}}`).Has("fields.1.value", "A WRONG")
	in.Work(fails).Has("on_fail", "rework")
	in.Wait(batch)
	in.Work(`{"fields": {"note": "n"}}`)
	in.Work(fails).Has("on_fail", "quarantine").Lacks("reworked")
	in.Get(tasks).Has("items.0.status", "quarantined")
}

func TestAKeptCorrectionGoesIfAGateLeadsPastIt(t *testing.T) {
	gate := `{"id": "g", "kind": "gate", "branches": [{"when": "note != 'short'", "next": "more"}], "next": "check"}`
	in, fake := start(t, shout, Pipeline(Subtask("draft", "g", InputField("note", "short_text")), gate,
		Subtask("more", "check", LLMField("detail", "long_text", Asks("{{note}}"), editable)), Review("check", `"on_fail": "draft"`, `"self_review": true`)))
	batch := in.Upload("", "a").BatchPath()
	in.Work(`{"fields": {"note": "long"}}`)
	in.Wait(batch)
	in.Work(`{"pass": false, "reason": "the note", "fields": {"detail": "mine"}}`)
	in.Work(`{"fields": {"note": "longer"}}`)
	in.Work(fails).Has("fields.2.[value,stale]", `["mine",true]`)
	in.Work(`{"fields": {"note": "short"}}`)
	in.Get(tasks).Has("items.0.fields", `{"q":"a","note":"short"}`, "items.0.flags", "[]")
	wantRequests(t, fake, 1)
}

func TestSubmittedShowsWhatThatPersonSubmitted(t *testing.T) {
	in, _ := start(t, shout, reworked)
	in.Upload("", "a")
	first := "/assignments/" + in.Work(corrects).Field("id")
	second := "/assignments/" + in.Work(`{"pass": true, "fields": {"answer": "A"}}`).Field("id")
	in.Get(first).Has("fields.#.value", `["a","mine","ON A","n"]`, "fields.1.original", "A")
	in.Get(second).Has("fields.1.value", "A").Lacks("original")
	in.Get(tasks).Has("items.0.originals", "{}", "items.0.stale", "[]") // the reviewer has put the model's own back
}

func TestAFormSaysThatCallsAreFromBeforeToolHistory(t *testing.T) {
	version := func(more ...string) string {
		return Pipeline(Subtask("draft", "check", LLMField("answer", "long_text", Asks("{{q}}"), more...)), Review("check"))
	}
	in, _ := start(t, shout, version())
	in.Upload("", "a")
	path, form := in.Take()
	form.Lacks("calls")
	in.Do("POST /pipelines", version(`"tool_history": true`))
	in.Do("POST "+tasks+"/move", "")
	in.Get(path).Has("fields.1.calls_withheld", "true")
}
