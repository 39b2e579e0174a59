package pipeline_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

const (
	passes = `{"pass": true}`
	fails  = `{"pass": false, "reason": "too short"}`
)

var writes = Subtask("draft", "check", InputField("note", "short_text"))

func TestReworkUntilItPassesOrIsQuarantined(t *testing.T) {
	in, _ := start(t, shout, Pipeline(
		Subtask("draft", "check", LLMField("answer", "long_text", Asks("{{q}} {{review_reason}}"), `"editable": true`), InputField("note", "short_text")),
		Review("check", `"on_fail": "draft"`, `"max_reworks": 1`, `"fields": [`+InputField("stars", "rating", `"optional": true`)+`]`)))
	tasker, reviewer := in.Join("tasker@example.com", "tasker"), in.Join("reviewer@example.com", "reviewer")
	for _, last := range []string{`{"pass": true, "fields": {"stars": 4, "answer": "Corrected."}}`, fails} {
		batch := in.Upload("", "a").BatchPath()
		reviewer.Get("/assignments").Has("items.#", "0")
		reviewer.Get("/assignments/pipelines").Has("items", "[]")
		tasker.Get("/assignments/pipelines").Has("items.#.name", `["p"]`)
		tasker.Work(`{"fields": {"note": "first", "answer": "A"}}`).Has("fields.#.[name,use,value]", `[["q","read","a"],["answer","correct","A"],["note","fill",null]]`)
		reviewer.Work(fails).Has("kind", "review", "fields.#.[name,use]", `[["q","read"],["answer","correct"],["note","read"],["stars","fill"]]`)
		in.Wait(batch)
		tasker.Work(`{"fields": {"note": "second"}}`).Has("review_reason", "too short", "fields.#.value", `["a","A TOO SHORT","first"]`)
		reviewer.Work(last)
		in.Wait(batch).Has("status", "finished")
	}
	list := in.Get(tasks).Has("items.#.[status,review]", `[["finished","passed"],["quarantined","failed"]]`,
		"items.0.fields", `{"q":"a","answer":"Corrected.","note":"second","stars":4}`, "items.0.originals", `{"answer":"A TOO SHORT"}`)
	in.Get("/tasks/"+list.Field("items.0.id")).Has("runs.#", "2", "submissions.#.node", `["draft","check","draft","check"]`, "submissions.1.reason", "too short")
	in.Get("/pipelines/p/stats").Has("counts.quarantined", "1", "first_reviews.#.passed|0", "0")
	tasker.Get("/assignments?status=submitted").Has("items.#", "4")

	in.Do("POST "+tasks+"/retry", "").Has("changed", "0")
	in.Do("POST "+tasks+"/retry", `{"status": "quarantined"}`).Has("changed", "1")
	tasker.Await("/assignments", "items.#", "1")
}

func TestAReworkForgetsWhatAGateNowLeadsPast(t *testing.T) {
	gate := `{"id": "g", "kind": "gate", "branches": [{"when": "note == 'long'", "next": "more"}], "next": "check"}`
	in, _ := start(t, shout, Pipeline(Subtask("draft", "g", InputField("note", "short_text")), gate,
		Subtask("more", "check", InputField("detail", "short_text")), Review("check", `"on_fail": "draft"`, `"self_review": true`)))
	in.Upload("", "a")
	for _, answer := range []string{`{"fields": {"note": "long"}}`, `{"fields": {"detail": "d"}}`, fails, `{"fields": {"note": "short"}}`, passes} {
		in.Work(answer)
	}
	in.Get(tasks).Has("items.0.status", "finished", "items.0.fields", `{"q":"a","note":"short"}`)
}

func TestFaultySubmissionsChangeNothing(t *testing.T) {
	in, _ := start(t, shout, Pipeline(Subtask("draft", "check", LLMField("answer", "long_text", Asks("{{q}}")), InputField("n", "number")), Review("check", `"self_review": true`)))
	in.Upload("", "a")
	refuses := func(answers map[string]string, valid string) {
		path, _ := in.Take()
		for answer, detail := range answers {
			in.Send("POST "+path+"/submit", answer).Refused(422, detail)
		}
		in.Do("POST "+path+"/submit", valid)
		in.Send("POST "+path+"/submit", valid).Refused(409, "already")
	}
	refuses(map[string]string{
		`{}`:                                  "fields.n: is required",
		`{"fields": {"n": "1"}}`:              "fields.n: must be a number",
		`{"fields": {"n": 1, "answer": "x"}}`: "fields.answer: is not a field",
		`{"fields": {"n": 1, "q": "x"}}`:      "fields.q: is not a field",
		passes:                                "pass: is for a review",
	}, `{"fields": {"n": 12345678901234567890}}`)
	refuses(map[string]string{`{}`: "pass: is required", `{"pass": false, "reason": " "}`: "reason: is required"}, fails)
	in.Get(tasks).Has("items.0.fields", `{"q":"a","answer":"A","n":12345678901234567890}`, "items.0.status", "quarantined")
}

func TestTwoPeopleNeverHoldOneItem(t *testing.T) {
	in, _ := start(t, shout, Pipeline(Review("check")))
	in.Upload("", numbered(60)...)
	var people sync.WaitGroup
	taken := make([][]string, 6)
	for i := range taken {
		person := in.WithToken(fmt.Sprint("reviewer ", i), "reviewer")
		people.Go(func() {
			for range 10 {
				taken[i] = append(taken[i], person.Send("POST /assignments/next", "").Field("assignment.id"))
			}
		})
	}
	people.Wait()
	if all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(taken...)))); len(all) != 60 || all[0] == "" {
		t.Errorf("%d different items were claimed", len(all))
	}
	in.Do("POST /assignments/next", "").Has("@this", "{}")
	in.Send("POST /assignments/"+taken[0][0]+"/claim", "").Refused(409, "someone else")
}

func TestClaimsDraftsAndExpiry(t *testing.T) {
	in, _ := start(t, shout, Pipeline(writes, Review("check")))
	one, other := in.Join("one@example.com", "tasker"), in.Join("other@example.com", "tasker")
	in.Upload("", "a")
	expire := func() {
		in.Exec(`UPDATE assignments SET expires_at = expires_at - 60 * 60 * 1000`)
	}
	const answer = `{"fields": {"note": "my words"}}`
	path := "/assignments/" + one.Get("/assignments").Has("items.0.status", "available", "items.0.preview", "a").Field("items.0.id")
	one.Send("POST "+path+"/submit", answer).Refused(409, "claim it first")
	one.Do("POST "+path+"/claim", "")
	one.Do("PUT "+path+"/draft", answer)
	one.Get("/assignments?status=claimed&pipeline=p").Has("items.#", "1")
	other.Get("/assignments").Has("items.#", "0")
	other.Send("POST "+path+"/release", "").Refused(409, "someone else")

	expire()
	one.Send("POST "+path+"/submit", answer).Refused(409, "expired")
	other.Get(path).Lacks("my words")
	one.Do("POST "+path+"/claim", "").Has("answer.fields.note", "my words")

	expire()
	other.Do("POST "+path+"/claim", "").Lacks("my words")
	one.Send("POST "+path+"/submit", answer).Refused(409, "someone else")
	other.Do("POST "+path+"/release", "")
	one.Take()
	in.Do("POST "+tasks+"/cancel", "")
	one.Send("POST "+path+"/submit", answer).Refused(409, "no longer open")
}

func TestNobodyReviewsTheirOwnWork(t *testing.T) {
	in, _ := start(t, shout, Pipeline(writes, Review("check")))
	both, other := in.Join("both@example.com", "tasker", "reviewer"), in.Join("other@example.com", "reviewer")
	in.Upload("", "a")
	both.Work(`{"fields": {"note": "n"}}`)
	path := "/assignments/" + other.Get("/assignments").Field("items.0.id")
	for _, self := range []Client{both, both.WithToken("mine", "reviewer")} {
		self.Get("/assignments").Has("items.#", "0")
		self.Get("/assignments/pipelines").Has("items", `[{"name":"p","own_work":1}]`)
		self.Send("POST "+path+"/claim", "").Refused(403, "someone else has to review")
	}
	in.Join("tasker@example.com", "tasker").Send("GET "+path, "").Refused(404, "assignment")
	other.Get("/assignments/pipelines").Has("items.0.own_work", "0")
	other.Work(passes)
}

func TestContributorsSeeToolsOnlyWhereHistoryIsOn(t *testing.T) {
	backend := StartBackend(t)
	field := func(name string, members ...string) string {
		tools := Tools(HTTPTool(name+"_tool", "get", backend.URL+"/"+name+"_result"), HTTPTool(name+"_broken", "get", "http://127.0.0.1:1/secret_path", `"read_only": false`))
		return LLMField(name, "long_text", Asks("secret_prompt {{q}}", tools), members...)
	}
	in, _ := start(t, func(req llmtest.Request) llmtest.Turn {
		if name := req.ToolNames()[0]; req.Results() == nil {
			turn := Calls(name+` {"n": `+map[string]string{"hidden_tool": "987654", "open_tool": "123456"}[name]+`}`, req.ToolNames()[1]+` {"n": "x"}`)
			turn.Text = "secret_aside"
			return turn
		}
		return Says("The answer.")
	}, Pipeline(Subtask("draft", "check", field("hidden"), field("open", `"tool_history": true`), InputField("note", "short_text")), Review("check")))
	in.Upload("", "a")

	for _, step := range []struct{ role, answer string }{{"tasker", `{"fields": {"note": "n"}}`}, {"reviewer", passes}} {
		person := in.Join(step.role+"@example.com", step.role)
		path, form := person.Take()
		form.Has(`fields.#(name=="open").tool_calls.#.[name,arguments.n,status]`, `[["open_tool",123456,"ok"],["open_broken","x","invalid"]]`,
			`fields.#(name=="open").tool_calls.0.result`, "~open_result", `fields.#(name=="hidden").@keys`, `["name","label","type","use","optional","value"]`)
		replies := []Reply{form, person.Send("POST "+path+"/submit", `{"fields": {"hidden": "x"}}`), person.Do("PUT "+path+"/draft", step.answer)}
		replies = append(replies, everythingFor(t, in, person, form)...)
		replies = append(replies, person.Do("POST "+path+"/submit", step.answer), person.Get("/assignments?status=submitted"))
		for _, reply := range replies {
			for _, text := range []string{"hidden_tool", "hidden_broken", "hidden_result", "987654", "secret_", backend.URL, "tool_error", "run_", "fake/m"} {
				reply.Lacks(text)
			}
		}
	}
	in.Get(tasks).Has("items.0.flags", `["tool_error"]`)
	in.Get("/tool-calls?tool=hidden_tool").Has("items.0.arguments.n", "987654", "items.0.result", "~hidden_result")
}

func TestAQueueTellsItsItemsApartByAllTheirInputs(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Do("POST /pipelines", `{"name": "p", "inputs": ["order", {"name": "age", "type": "number", "optional": true}, "q", {"name": "n", "type": "number"}], "nodes": [%s]}`,
		Subtask("draft", "end", InputField("reply", "short_text")))
	long := strings.Repeat("€", 100)
	in.Do("POST /pipelines/p/tasks?wait=1m", `[{"order": "A1", "q": "Where?", "n": 2}, {"order": "A1", "q": %q, "n": 3}]`, long)
	in.Get("/assignments").Has("items.#.preview", `["A1","A1"]`, "items.0.detail", "Where? · 2", "items.1.detail", long[:198])
}

func TestASecondOpinionIsSomeoneElses(t *testing.T) {
	reviews := func(more string) string {
		return Pipeline(Subtask("draft", "first", LLMField("answer", "long_text", Asks("{{q}}"))),
			Review("first", `"next": "second"`), Review("second", `"on_fail": "draft"`, more))
	}
	in, _ := start(t, shout, reviews(`"new_reviewer": false`))
	one, other := in.Join("one@example.com", "reviewer"), in.Join("other@example.com", "reviewer")
	batch := in.Upload("", "a").BatchPath()
	one.Work(passes)
	second := "/assignments/" + one.Get("/assignments").Has("items.#.node", `["second"]`).Field("items.0.id")

	in.Do("POST /pipelines", reviews(`"new_reviewer": true`))
	in.Do("POST "+tasks+"/move", "").Has("changed", "1")
	one.Get("/assignments").Has("items.#", "0")
	one.Send("POST "+second+"/claim", "").Refused(403, "someone else")
	other.Work(fails)

	in.Get(batch + "?wait=1m")
	other.Work(passes).Has("node", "first") // so the two have changed places
	other.Get("/assignments").Has("items.#", "0")
	one.Work(passes).Has("node", "second")
	in.Get(batch).Has("counts.finished", "1")
}

// everythingFor returns a person's replies from every GET of the API, with each
// id and name that a form's task has.
func everythingFor(t *testing.T, in *Install, person Client, form Reply) (replies []Reply) {
	history := in.Get("/tasks/" + form.Field("task_id"))
	refs := []string{"p", form.Field("id"), form.Field("task_id"), history.Field("batch_id"), history.Field("runs.0.run.id"), history.Field("runs.1.run.id")}
	for path, item := range gjson.Get(in.Get("//openapi.json").Body, "paths").Map() {
		for _, ref := range refs {
			if item.Get("get").Exists() {
				reply := person.Send("GET /"+regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, ref), "")
				reply.Body = strings.ReplaceAll(reply.Body, ref, "") // a refusal may repeat what was asked for
				replies = append(replies, reply)
			}
		}
	}
	if len(replies) < 200 {
		t.Fatalf("only %d requests were made", len(replies))
	}
	return replies
}
