package pipeline_test

import (
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// using is a turn of text, or of one call of look, that uses so many tokens. Each costs $0.001 at the prices of priced.
func using(tokens int, calls bool) llmtest.Turn {
	delta := `{"content": "Done."}`
	if calls {
		delta = `{"tool_calls": [{"index": 0, "id": "c", "function": {"name": "look", "arguments": "{}"}}]}`
	}
	return llmtest.Turn{Raw: fmt.Sprintf(`data: {"choices": [{"delta": %s, "finish_reason": "stop"}], `+
		`"usage": {"prompt_tokens": %d, "completion_tokens": 1}}`+"\n\ndata: [DONE]\n\n", delta, tokens-1)}
}

func wantSpent(t *testing.T, batch Reply, least, below float64) {
	t.Helper()
	if spent, _ := strconv.ParseFloat(batch.Field("cost_usd"), 64); spent < least || spent >= below {
		t.Errorf("$%g is spent, want from $%g to less than $%g: %s", spent, least, below, batch.Body)
	}
}

func TestABudgetHoldsWhereverCostsJump(t *testing.T) {
	in, _ := start(t, func(req llmtest.Request) llmtest.Turn {
		tokens, _ := strconv.Atoi(req.Last().Text)
		return using(tokens, false)
	}, Pipeline(answers("end")))
	priced(in)
	for _, cheap := range []int{1, 10, 150} {
		rows := strings.Fields(strings.Repeat("2 ", cheap) + strings.Repeat("1000 ", 100))
		for _, budget := range []string{"budget_usd=5", "budget_tokens=5000"} {
			wantSpent(t, in.Upload(budget+"&concurrency=500", rows...).Has("paused_by", "budget"), 5, 10)
		}
	}
}

func TestABudgetStopsRunsBetweenTheirTurns(t *testing.T) {
	backend := StartBackend(t)
	in, _ := start(t, func(req llmtest.Request) llmtest.Turn {
		if req.Messages[0].Text == "cheap" {
			return using(2, false)
		}
		return using(1000, len(req.Messages) < 9) // five turns of $1
	}, Pipeline(Subtask("n", "end", LLMField("answer", "long_text", Asks("{{q}}", Tools(HTTPTool("look", "post", backend.URL+"/look")))))))
	priced(in)
	batch := in.Upload("budget_usd=5", strings.Fields(strings.Repeat("cheap ", 20)+strings.Repeat("dear ", 8))...)
	wantSpent(t, batch.Has("paused_by", "budget", "busy", "false", "counts.failed", "0"), 5, 10)

	in.Restart()
	wantSpent(t, in.Do("POST "+batch.BatchPath()+"/resume?wait=1m", `{"budget_usd": 15}`).Has("paused_by", "budget"), 15, 22.5)
	in.Do("POST "+batch.BatchPath()+"/resume?wait=1m", `{"budget_usd": 0}`).Has("counts.finished", "28", "tokens", "40040")
	if n := len(backend.Requests("/look")); n != 32 {
		t.Errorf("the backend has had %d writes, want 32", n)
	}
}

func TestARunMayFinishALittlePastTheBudget(t *testing.T) {
	in, _ := start(t, func(req llmtest.Request) llmtest.Turn { return using(1000, len(req.Messages) < 5) },
		Pipeline(Subtask("n", "end", LLMField("answer", "long_text", Asks("{{q}}", Tools(HTTPTool("look", "get", StartBackend(t).URL)))))))
	priced(in)
	in.Upload("budget_usd=4.5&concurrency=1", numbered(3)...).Has("counts.finished", "2", "counts.in_progress", "0", "tokens", "6000")
}

func TestABatchSaysWhenItsBudgetNarrowsIt(t *testing.T) {
	backend := StartBackend(t)
	in, _ := start(t, func(req llmtest.Request) llmtest.Turn { return using(2, req.Last().Text == "hold") },
		Pipeline(Subtask("n", "end", LLMField("answer", "long_text", Asks("{{q}}", Tools(HTTPTool("look", "get", backend.URL+"/held")))))))
	priced(in)
	batch := in.Do("POST "+tasks+"?budget_usd=5", "["+strings.Repeat(`{"q": "go"}, `, 10)+strings.Repeat(`{"q": "hold"}, `, 9)+`{"q": "go"}]`).BatchPath()
	for range 7 {
		<-backend.Held
	}
	in.Get(batch).Has("budget_concurrency", "7", "counts.in_progress", "7")
	backend.Release()
	in.Wait(batch).Has("counts.finished", "20", "budget_concurrency", Absent)
}

func TestAnAmpleBudgetReachesTheFullConcurrency(t *testing.T) {
	backend := StartBackend(t)
	in, _ := start(t, func(req llmtest.Request) llmtest.Turn {
		if req.Results() == nil && req.Last().Text == "hold" {
			return Calls("slow {}")
		}
		return Says("Done.")
	}, Pipeline(Subtask("n", "end", LLMField("answer", "long_text", Asks("{{q}}", Tools(HTTPTool("slow", "get", backend.URL+"/held")))))))
	priced(in)
	rows := strings.Repeat(`{"q": "go"}, `, 8) + strings.Repeat(`{"q": "hold"}, `, 7) + `{"q": "hold"}`
	batch := in.Do("POST "+tasks+"?budget_usd=1000&concurrency=8", "["+rows+"]").BatchPath()
	for range 8 {
		<-backend.Held
	}
	backend.Release()
	in.Wait(batch).Has("counts.finished", "16")
}

func TestABatchGoesOnOncePricesAreAdded(t *testing.T) {
	in, _ := start(t, shout, Pipeline(answers("end")))
	batch := in.Upload("budget_usd=0.5&try=8", numbered(10)...).Has("paused_by", "budget", "message", "~no price", "cost_usd", "null").BatchPath()
	unbudgeted := in.Upload("try=3", numbered(10)...).BatchPath()
	in.Send("POST "+batch+"/resume", "").Refused(409, "add its prices")

	priced(in)
	in.Do("POST "+batch+"/resume?wait=1m", "").Has("message", "the budget of $0.5 is spent", "counts.finished", "5", "cost_usd", "0.6", "try", "8")
	first := in.Get(tasks+"?limit=1").Has("items.0.cost_usd", "0.12").Field("items.0.id")
	in.Get("/tasks/"+first).Has("runs.0.run.cost_usd", "0.12", "runs.0.run.turns.0.cost_usd", "0.12")
	in.Do("PATCH "+unbudgeted+"?wait=1m", `{"try": 0, "budget_usd": 0.4}`).Has("counts.finished", "4", "cost_usd", "0.48")
}

func TestNewPricesEndAPauseOnlyTogetherWithTheNewSettings(t *testing.T) {
	in, fake := start(t, shout, Pipeline(answers("end")))
	batch := in.Upload("budget_usd=5", numbered(10)...).Has("paused_by", "budget", "counts.finished", "1").BatchPath()
	priced(in)

	in.Send("PATCH "+batch, `{"concurrency": -1}`).Refused(422, "concurrency")
	in.Get(batch).Has("paused_by", "budget", "busy", "false")
	in.Send("POST "+batch+"/resume", `{"budget_usd": 0.1}`).Refused(409, "the budget of $0.1 is spent")
	in.Get(batch).Has("paused_by", "budget", "busy", "false", "message", "~had no price when it ran")

	in.Do("PATCH "+batch+"?wait=1m", `{"try": 2}`).Has("paused_by", "trial", "cost_usd", "0.24")
	wantRequests(t, fake, 2)
}

func TestRunsArePricedLateInSeveralWrites(t *testing.T) {
	in, _ := start(t, shout, Pipeline(answers("end")))
	batch := in.Upload("try=70", numbered(71)...).Has("cost_usd", "null").BatchPath()
	priced(in)
	in.Do("PATCH "+batch+"?wait=1m", `{"try": 0, "budget_usd": 8}`).Has("message", "the budget of $8 is spent", "counts.finished", "70")
}

func TestAModelThatReportsNoUsagePausesABatchWithABudget(t *testing.T) {
	in, _ := start(t, func(llmtest.Request) llmtest.Turn { return llmtest.Turn{Text: "Done.", Unmetered: true} }, Pipeline(answers("end")))
	priced(in)
	for _, budget := range []string{"budget_usd", "budget_tokens"} {
		batch := in.Upload(budget+"=5", numbered(5)...).
			Has("paused_by", "budget", "message", "~reports no usage", "cost_usd", "null", "estimated_rest_usd", "null", "counts.finished", "1").BatchPath()
		in.Send("POST "+batch+"/resume", "").Refused(409, "remove the budget")
		in.Do("POST "+batch+"/resume?wait=1m", `{%q: 0}`, budget).Has("status", "finished", "cost_usd", "null")
	}
	in.Get("/pipelines/p/stats").Has("cost_usd", "null")
}

// awaitingApproval publishes a pipeline whose runs each wait for the approval of one write to url.
func awaitingApproval(t *testing.T, url string, answer func() llmtest.Turn) *Install {
	in, _ := start(t, func(req llmtest.Request) llmtest.Turn {
		if req.Results() == nil {
			return Calls("pay {}")
		}
		return answer()
	}, Pipeline(Subtask("n", "end", LLMField("answer", "long_text", Asks("{{q}}", Tools(HTTPTool("pay", "post", url, `"approval": true`)))))))
	return in
}

func approveAll(in *Install) {
	in.TB.Helper()
	in.Do("POST /inbox/answers", `{"action": "approve", "filter": {}, "as_of": %s}`, in.Get("/inbox").Field("as_of"))
}

// wantAtWork checks that two runs are held at the backend, and that the other ten wait their turn.
func wantAtWork(in *Install, backend *Backend) {
	in.TB.Helper()
	<-backend.Held
	<-backend.Held
	in.Get("/runs?status=running").Has("items.#", "2")
	in.Get("/runs?status=queued").Has("items.#", "10")
}

func TestApprovedRunsKeepToTheConcurrency(t *testing.T) {
	backend := StartBackend(t)
	in := awaitingApproval(t, backend.URL+"/held", func() llmtest.Turn { return Says("Done.") })
	batch := in.Upload("concurrency=2", numbered(12)...).Has("waiting_runs", "12").BatchPath()
	in.Do("POST "+batch+"/pause", "")
	approveAll(in)
	wantAtWork(in, backend)
	in.Get(batch).Has("busy", "true", "waiting_runs", "0")
	backend.Release()
	in.Wait(batch).Has("counts.finished", "12")
}

func TestRunsThatAreRetriedOneByOneKeepToTheConcurrency(t *testing.T) {
	var fixed atomic.Bool
	backend := StartBackend(t)
	in, _ := start(t, func(req llmtest.Request) llmtest.Turn {
		switch {
		case !fixed.Load():
			return llmtest.Turn{Status: 401, Error: "no"}
		case req.Results() == nil:
			return Calls("slow {}")
		default:
			return Says("Done.")
		}
	}, Pipeline(Subtask("n", "end", LLMField("answer", "long_text", Asks("{{q}}", Tools(HTTPTool("slow", "get", backend.URL+"/held")))))))
	batch := in.Upload("concurrency=2&max_failures=20", numbered(12)...).Has("counts.failed", "12").BatchPath()
	fixed.Store(true)
	failed := in.Get("/runs")
	for i := range 12 {
		in.Do("POST /runs/"+failed.Field(fmt.Sprintf("items.%d.id", i))+"/retry", "")
	}
	wantAtWork(in, backend)
	in.Do("POST "+batch+"/retry", "")
	backend.Release()
	in.Wait(batch).Has("counts.finished", "12")
}

func TestATasksFieldsKeepToTheConcurrency(t *testing.T) {
	backend := StartBackend(t)
	slow := Asks("{{q}}", Tools(HTTPTool("slow", "get", backend.URL+"/held")))
	in, _ := start(t, func(req llmtest.Request) llmtest.Turn {
		if req.Results() == nil {
			return Calls("slow {}")
		}
		return Says("Done.")
	}, Pipeline(Subtask("n", "end", LLMField("a", "long_text", slow), LLMField("b", "long_text", slow), LLMField("c", "long_text", slow))))
	batch := in.Do("POST "+tasks+"?concurrency=2", `[{"q": 1}]`).BatchPath()
	<-backend.Held
	in.Get("/runs").Has("items.#", "2")
	backend.Release()
	in.Wait(batch).Has("counts.finished", "1")
}

func TestApprovedRunsKeepToTheBudget(t *testing.T) {
	in := awaitingApproval(t, StartBackend(t).URL, func() llmtest.Turn { return using(1000, false) })
	priced(in)
	batch := in.Upload("budget_usd=5", numbered(20)...).Has("waiting_runs", "20", "tokens", "2400").BatchPath()
	approveAll(in)
	in.Wait(batch).Has("paused_by", "budget", "counts.finished", "3", "busy", "false")
	in.Restart()
	in.Do("POST "+batch+"/resume?wait=1m", `{"budget_usd": 100}`).Has("counts.finished", "20")
}

func TestTurnsThatFailCountTowardABudget(t *testing.T) {
	broken := llmtest.Turn{Raw: `{"usage": {"prompt_tokens": 100, "completion_tokens": 20}, "error": {"message": "Not today", "code": 400}}`}
	in, _ := start(t, func(llmtest.Request) llmtest.Turn { return broken }, Pipeline(answers("end")))
	batch := in.Upload("budget_usd=0.2", numbered(10)...).Has("paused_by", "budget", "message", "~no price").BatchPath()
	priced(in)
	in.Do("POST "+batch+"/resume?wait=1m", "").Has("message", "the budget of $0.2 is spent", "counts.failed", "2", "cost_usd", "0.24")
}

func TestABudgetPausesTheBatch(t *testing.T) {
	in, _ := start(t, shout, Pipeline(answers("end")))
	in.Upload("budget_usd=5", numbered(40)...).Has("paused_by", "budget", "message", "~no price", "counts.finished", "1")
	in.Upload("budget_tokens=600", numbered(40)...).Has("paused_by", "budget", "counts.finished", "5")

	priced(in)
	batch := in.Upload("budget_usd=1", numbered(40)...).Has("status", "paused", "message", "the budget of $1 is spent", "counts.finished", "9").BatchPath()
	in.Send("POST "+batch+"/resume", "").Refused(409, "change the budget")
	in.Do("POST "+batch+"/resume?wait=1m", `{"budget_usd": 2}`).Has("counts.finished", "17")
	in.Do("PATCH "+batch+"?wait=1m", `{"budget_usd": 0}`).Has("status", "finished")
	in.Send("PATCH "+batch, `{"budget_usd": -1}`).Refused(422, "budget_usd")
}

func TestLatePricesSayWhatTheCacheSaved(t *testing.T) {
	in, _ := start(t, shout, Pipeline(answers("end")))
	batch := in.Upload("budget_usd=5", numbered(1)...).BatchPath()
	in.Do("PATCH /providers/fake", `{"prices": {"m": {"input": 25000, "cached": 0, "output": 0}}}`) // a dollar for the cached tokens
	in.Do("PATCH "+batch+"?wait=1m", `{"budget_usd": 6}`)
	run := in.Get("/runs").Has("items.0.cache_saved_usd", "1").Field("items.0.id")
	in.Get("/runs/"+run).Has("cache_saved_usd", "1", "turns.0.cache_saved_usd", "1")
}
