package eval_test

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// looksUp calls find with the number that the last user's message ends in, and repeats the result.
func looksUp(req llmtest.Request) llmtest.Turn {
	if !strings.HasPrefix(req.Last().Text, "And") && req.Results() != nil {
		return Says(req.Last().Text)
	}
	words := strings.Fields(req.Last().Text)
	return Calls(fmt.Sprintf(`find {"n": %s}`, words[len(words)-1]))
}

func finder(backend *Backend, question string, members ...string) string {
	document := Prompt(append(members, Tools(HTTPTool("find", "post", backend.URL+"/find")))...)
	return strings.Replace(document, `"Go"`, fmt.Sprintf("%q", question), 1)
}

func check(c Client, body string, args ...any) (path string, reply Reply) {
	reply = c.Do("POST /suite-checks?wait=1m", body, args...)
	return "/suite-checks/" + reply.Field("id"), reply
}

func TestRunsBecomeASuiteThatCatchesAChange(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, looksUp)
	in.Do("POST /prompts", finder(backend, "Find {{n}}", `"name": "p"`))
	first := in.Do("POST /runs?wait=1m", `{"prompt": "p", "variables": {"n": 1}}`)
	second := in.Do("POST /runs?wait=1m", `{"prompt": "p", "variables": {"n": 1}}`)
	in.Do("POST "+second.Path()+"/messages?wait=1m", `{"content": "And 2"}`)

	in.Do("POST /suite-recordings", `{"name": "s", "runs": [%q]}`, first.Field("id")).Has("prompt", "p", "version", "1",
		"document.cases.0.recording.0.result", `~POST /find`, "document.cases.0.expect", `{"calls":[{"tool":"find","arguments":{"n":1}}],"rounds":1}`)
	in.Do("POST /suite-recordings", `{"name": "s", "runs": [%q]}`, second.Field("id")).
		Has("document.cases.#.name", `["1","1 (2)"]`, "document.cases.1.follow_ups", `["And 2"]`)
	in.Get("/suites?prompt=p").Has("items.#.cases", "[2]")

	path, passed := check(in.Client, `{"suite": "s", "repeat": 2}`)
	passed.Has("status", "passed", "passed_cases", "2", "judged_tries", "4", "suite_version", "2", "prompt_version", "1")
	in.Get("/runs/"+in.Get(path+"/results").Field("items.1.tries.1.run_id")).Has("tools", "recorded", "rounds", "2", "metadata.suite_check", passed.Field("id"))

	in.Do("POST /prompts", finder(backend, "Find {{n}}0", `"name": "p"`))
	path, failed := check(in.Client, `{"suite": "s"}`)
	failed.Has("status", "failed", "failed_cases", "2")
	page := in.Get(path+"/results?failed=true&limit=1").Has("items.#", "1", "next_cursor", "1")
	page.Has("items.0.tries.0.divergences.0.round", "1", "items.0.tries.0.divergences.0.expected", `find {"n":1}`, "items.0.tries.0.divergences.0.got", `find {"n":10}`)
	in.Get(path+"/update").Has("changed", "[]", "still_failing", "[1,2]")
	in.Get("/inbox").Has("items.#", "0")
	in.Get("/suite-checks?prompt=p&version=1").Has("items.#.status", `["passed"]`)
	if n := len(backend.Requests("/find")); n != 3 {
		t.Errorf("the backend had %d requests, want only the 3 of the live runs", n)
	}

	in.Send("POST /suites?base_version=1", in.Get("/suites/s").Field("document")).Refused(409, "someone else")
	in.Do("DELETE /suites/s", "")
	in.Get("/suite-checks").Has("items.#", "0")
}

func TestAFilterOfTasksBecomesASuiteWithNoSecret(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	fake := in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if req.Results() != nil {
			return Says("7")
		}
		return looksUp(req)
	})
	document := strings.Replace(finder(backend, "Find {{q}}"), `"method"`, `"headers": {"Authorization": "Bearer sesame-0123456789"}, "method"`, 1)
	in.Do("POST /pipelines", Pipeline(Subtask("n", "end", LLMField("a", "number", document))))
	in.Do("POST /pipelines/p/tasks?wait=1m", `[{"q": "keep 1"}, {"q": "drop 2"}, {"q": "keep 3"}, {"q": "keep 4"}]`)

	in.Do("POST /suite-recordings", `{"name": "s", "pipeline": "p", "field": "a", "filter": {"search": "keep"}, "limit": 2}`).
		Has("document.cases.#.name", `["keep 1","keep 3"]`, "document.cases.0.instruction", "~number", "document.cases.0.messages", Absent).Lacks("sesame")
	_, reply := check(in.Client, `{"suite": "s"}`)
	reply.Has("status", "passed")
	if requests := fake.Requests(); len(requests) != 12 {
		t.Errorf("%d turns, want 8 and 4", len(requests))
	}
	in.Send("POST /suite-recordings", `{"name": "s", "pipeline": "p", "field": "a", "filter": {"search": "none"}}`).Refused(422, "matches no task")
	in.Send("POST /suite-recordings", `{"name": "s", "pipeline": "p", "field": "q"}`).Refused(422, "no LLM field")
	weather := in.Do("POST /runs?wait=1m", `{"prompt": "weather", "variables": {"city": "Oslo"}}`).Field("id")
	in.Send("POST /suite-recordings", fmt.Sprintf(`{"name": "s", "runs": [%q]}`, weather)).Refused(422, "another prompt")
	in.MustNotHold("sesame")
}

func TestAnUpdateKeepsTheSuitesOwnPromptWithoutItsCredential(t *testing.T) {
	t.Parallel()
	in := Start(t)
	own := strings.Replace(finder(StartBackend(t), "Own"), `"method"`, `"headers": {"X-API-Key": "sesame-0123456789"}, "method"`, 1)
	path, _ := check(in.Client, `{"prompt": %s, "model": "demo/scripted", "suite": {"name": "s", "prompt": %s, "cases": [{"name": "c"}]}}`, Prompt(), own)
	in.Get(path+"/update").Has("document.prompt.model", "fake/m", "document.prompt.messages.0.content", "Own").Lacks("sesame")
}

func TestACaseIsHeldToItsPassRate(t *testing.T) {
	t.Parallel()
	in := Start(t)
	var turns atomic.Int32
	in.Provider("fake", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn { return Says([]string{"no", "yes", "yes", "yes"}[turns.Add(1)%4]) })
	for rate, want := range map[float64]string{0.75: "passed", 0.76: "failed"} {
		path, reply := check(in.Client, `{"suite": {"name": "s", "prompt": %s, "repeat": 4, "pass_rate": %v,
			"cases": [{"name": "c", "expect": {"answer": {"equals": "yes"}}}]}}`, Prompt(), rate)
		reply.Has("status", want)
		in.Get(path+"/results").Has("items.0.passed_tries", "3")
	}
}

func TestACheckOutlastsARestartAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	in := Start(t)
	var turns atomic.Int32
	hangs := make(chan struct{}, 2)
	in.Provider("fake", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn {
		if n := turns.Add(1); n == 2 || n == 5 {
			hangs <- struct{}{}
			return llmtest.Turn{Hang: true}
		}
		return Says("Done.")
	})
	begin := func() string {
		defer func() { <-hangs }()
		return "/suite-checks/" + in.Do("POST /suite-checks", `{"concurrency": 1, "repeat": 3,
			"suite": {"name": "s", "prompt": %s, "cases": [{"name": "c"}]}}`, Prompt()).Field("id")
	}
	path := begin()
	in.Get(path).Has("status", "running", "judged_tries", "1")
	in.Restart()
	in.Wait(path).Has("status", "passed", "judged_tries", "3")
	in.Get("/runs").Has("items.#", "3")

	path = begin()
	in.Do("POST "+path+"/cancel", "").Has("status", "cancelled", "judged_tries", "0")
	in.Restart()
	in.Get("/runs").Has("items.#.status", `["cancelled","completed","completed","completed"]`)
}

func TestACancelledCheckSendsNoFollowUp(t *testing.T) {
	t.Parallel()
	in := Start(t, func(o *app.Options) { o.Grace = time.Minute })
	asked, answer := make(chan struct{}), make(chan struct{})
	fake := in.Provider("fake", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn {
		asked <- struct{}{}
		<-answer
		return Says("Done.")
	})
	in.Do("POST /suite-checks", `{"suite": {"name": "s", "prompt": %s, "cases": [{"name": "c", "follow_ups": ["More"]}]}}`, Prompt())
	<-asked
	in.Write(func(tx *db.Tx) error { // as when it is cancelled between an answer and the follow-up
		return tx.ExecOr(errors.New("no check"), `UPDATE batches SET state = REPLACE(state, '"counts"', '"cancelled":true,"counts"') WHERE state LIKE '%"counts"%'`)
	})
	close(answer)
	in.Await("/runs", "items.0.status", "completed")
	in.Restart()
	if in.Get("/runs").Has("items.0.status", "completed"); len(fake.Requests()) != 1 {
		t.Error("the follow-up was sent")
	}
}
