package eval_test

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/project/run/retention"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// suiteOf has a case for each question, which the prompt asks as it is. Each expects
// the answer "yes", and has any further members.
func suiteOf(prompt string, questions []string, members ...string) string {
	cases := make([]string, len(questions))
	for i, q := range questions {
		own := fmt.Sprintf(`"name": %q, "variables": {"q": %[1]q}, "expect": {"answer": {"equals": "yes"}, "not_called": ["erase"]}`, q)
		cases[i] = "{" + strings.Join(append([]string{own}, members...), ", ") + "}"
	}
	return fmt.Sprintf(`{"name": "s", "prompt": %s, "cases": [%s]}`, prompt, strings.Join(cases, ", "))
}

func numbered(n int) (questions []string) {
	for i := range n {
		questions = append(questions, fmt.Sprint(i+1))
	}
	return questions
}

func agrees(llmtest.Request) llmtest.Turn { return Says("yes") }

// priced makes each of the fake model's turns, which have 120 tokens, cost $0.12.
const priced = `{"prices": {"m": {"input": 1000, "cached": 1000, "output": 1000}}}`

func wantTurns(t *testing.T, fake *llmtest.Server, want int) {
	t.Helper()
	if got := len(fake.Requests()); got != want {
		t.Errorf("the model has had %d turns, want %d", got, want)
	}
}

func TestATrialOfSomeCasesPricesTheOthers(t *testing.T) {
	t.Parallel()
	in := Start(t)
	fake := in.Provider("fake", llmtest.OpenAIChat, agrees)
	in.Do("PATCH /providers/fake", priced)

	path, trial := check(in.Client, `{"try": 1, "repeat": 2, "suite": %s}`, suiteOf(Asks("{{q}}"), numbered(3)))
	trial.Has("status", "running", "paused_by", "trial", "message", "its trial ends with case 1", "busy", "false", "passed_cases", "1",
		"total", "6", "counts.finished", "2", "counts.pending", "4", "cost_usd", "0.24", "estimated_rest_usd", "0.48", "estimated_rest_tokens", "480")
	in.Get("/suite-checks").Has("items.#.status", `["running"]`, "items.#.paused_by", `["trial"]`)
	in.Send("GET "+path+"/update", "").Refused(409, "paused")
	in.Restart()

	in.Do("POST "+path+"/resume?wait=1m", "").Has("status", "passed", "try", "0", "passed_cases", "3", "tokens", "720", "estimated_rest_tokens", "0")
	in.Get("/runs?batch="+trial.Field("id")).Has("items.#", "6")
	wantTurns(t, fake, 6)
}

func TestABudgetPausesACheckEvenBetweenFollowUps(t *testing.T) {
	t.Parallel()
	in := Start(t)
	fake := in.Provider("fake", llmtest.OpenAIChat, agrees)
	in.Do("PATCH /providers/fake", priced)

	path, paused := check(in.Client, `{"budget_usd": 0.3, "suite": %s}`, suiteOf(Asks("{{q}}"), numbered(3), `"follow_ups": ["Sure?"]`))
	paused.Has("status", "running", "paused_by", "budget", "message", "the budget of $0.3 is spent", "judged_tries", "1", "counts.in_progress", "1")
	wantTurns(t, fake, 3)
	in.Send("POST "+path+"/resume", "").Refused(409, "change the budget")
	in.Send("PATCH "+path, `{"concurrency": 257}`).Refused(422, "concurrency")

	in.Do("POST "+path+"/resume?wait=1m", `{"budget_usd": 5}`).Has("status", "passed", "budget_usd", "5", "tokens", "720")
	wantTurns(t, fake, 6)
}

func TestABudgetInDollarsWaitsForItsModelsPrice(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, agrees)
	path, paused := check(in.Client, `{"budget_usd": 5, "suite": %s}`, suiteOf(Asks("{{q}}"), numbered(2)))
	paused.Has("paused_by", "budget", "message", "~had no price", "cost_usd", "null")

	in.Do("PATCH /providers/fake", priced)
	in.Do("PATCH "+path+"?wait=1m", `{"try": 1}`).Has("paused_by", "trial", "cost_usd", "0.12", "estimated_rest_usd", "0.12")
	in.Do("POST "+path+"/resume?wait=1m", "").Has("status", "passed", "cost_usd", "0.24")
}

func TestAPausedCheckFinishesTheTriesThatHaveBegun(t *testing.T) {
	t.Parallel()
	in := Start(t)
	asked, answer := make(chan struct{}, 4), make(chan struct{})
	fake := in.Provider("fake", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn {
		asked <- struct{}{}
		<-answer
		return Says("yes")
	})
	id := in.Do("POST /suite-checks", `{"concurrency": 1, "suite": %s}`, suiteOf(Asks("{{q}}"), numbered(2), `"follow_ups": ["Sure?"]`)).Field("id")
	path := "/suite-checks/" + id
	<-asked
	in.Do("POST "+path+"/pause", "").Has("status", "running", "paused_by", "owner", "busy", "true")
	close(answer)
	in.Get(path+"?wait=1m&until=idle").Has("status", "running", "paused_by", "owner", "busy", "false", "passed_cases", "1", "counts.pending", "1")
	wantTurns(t, fake, 2)

	in.Send("POST /batches/"+id+"/resume", "").Refused(404, "batch")
	in.Send("GET /batches/"+id, "").Refused(404, "batch")
	in.Do("POST "+path+"/cancel?wait=1m", "").Has("status", "cancelled", "counts.cancelled", "1", "counts.finished", "1")
	for _, action := range []string{"pause", "resume", "retry"} {
		in.Send("POST "+path+"/"+action, "").Refused(409, "the check is cancelled")
	}
}

// A CI job takes any status but running for the check's end.
func TestAWaitForACheckOutlastsItsPause(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, agrees)
	path, paused := check(in.Client, `{"try": 1, "suite": %s}`, suiteOf(Asks("{{q}}"), numbered(2)))
	paused.Has("status", "running", "paused_by", "trial", "busy", "false")
	in.Send("GET "+path+"?until=later", "").Refused(422, "until")

	waited := make(chan Reply)
	go func() { waited <- in.Send("GET "+path+"?wait=1m", "") }()
	in.Get(path+"?wait=200ms").Has("status", "running", "paused_by", "trial")
	in.Do("POST "+path+"/resume", "")
	(<-waited).Has("status", "passed", "paused_by", Empty)
}

func TestARetryIsOnlyOfTheTriesWhoseRunsFailed(t *testing.T) {
	t.Parallel()
	in := Start(t)
	var recovered atomic.Bool
	fake := in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		switch q := req.Messages[0].Text; {
		case q == "wrong":
			return Says("no")
		case q == "erases" && req.Results() == nil:
			return Calls("erase {}")
		case recovered.Load():
			return Says("yes")
		default:
			return llmtest.Turn{Status: 401, Error: "not now"}
		}
	})
	suite := suiteOf(Asks("{{q}}", Tools(Tool("erase"))), append(numbered(12), "wrong", "erases"), `"recording": [{"tool": "erase", "arguments": {}, "result": "ok"}]`)
	path, failed := check(in.Client, `{"concurrency": 1, "suite": %s}`, suite)
	failed.Has("status", "failed", "failed_by", "cases", "failed_cases", "2", "error_cases", "12", "max_failures", "0", "counts.failed", "12", "counts.finished", "2")
	wantTurns(t, fake, 15)

	recovered.Store(true)
	in.Do("POST "+path+"/retry?wait=1m", "").Has("status", "failed", "passed_cases", "12", "failed_cases", "2", "judged_tries", "14", "counts.failed", "0")
	in.Get(path+"/results?failed=true").Has("items.#.name", `["wrong","erases"]`)
	in.Do("POST "+path+"/retry?wait=1m", "").Has("status", "failed", "passed_cases", "12")
	wantTurns(t, fake, 27)
}

func TestTriesThatCannotStartPauseACheckThatAsksForThat(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, agrees)
	path, _ := check(in.Client, `{"try": 1, "max_failures": 2, "suite": %s}`, suiteOf(Asks("{{q}}"), numbered(5)))
	in.Do("DELETE /providers/fake", "")
	in.Do("POST "+path+"/resume?wait=1m", "").
		Has("status", "running", "paused_by", "failures", "message", "~2 tries in a row have failed", "counts.failed", "2", "counts.pending", "2")
	in.Get(path+"/results?failed=true").Has("items.#.tries.0.run_id", `["",""]`)

	in.Provider("fake", llmtest.OpenAIChat, agrees)
	in.Do("POST "+path+"/retry?wait=1m", "").Has("status", "passed", "judged_tries", "5")
}

func TestARetryWithLiveToolsSendsNoWriteAgain(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	var recovered atomic.Bool
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		switch {
		case req.Results() == nil:
			return Calls("pay {}")
		case recovered.Load():
			return Says("yes")
		default:
			return llmtest.Turn{Status: 401, Error: "not now"}
		}
	})
	request := fmt.Sprintf(`{"tools": "live", "suite": %s}`, suiteOf(Asks("{{q}}", Tools(HTTPTool("pay", "post", backend.URL+"/pay"))), numbered(1)))
	resumed, _ := check(in.Client, request)
	carriedOn, _ := check(in.Client, request)
	removed, _ := check(in.Client, request)

	recovered.Store(true)
	in.Do("POST "+resumed+"/retry?wait=1m", "").Has("status", "passed")
	in.Do("POST /runs/"+in.Get(carriedOn+"/results").Field("items.0.tries.0.run_id")+"/retry?wait=1m", "").Has("status", "completed")
	cannotResume := func(path string) {
		for range 2 {
			in.Do("POST "+path+"/retry?wait=1m", "").Has("status", "failed", "counts.failed", "1")
			in.Get(path+"/results").Has("items.0.tries.0.divergences.0.message", "~could repeat its writes")
		}
	}
	cannotResume(carriedOn)
	if _, err := retention.RemoveOld(t.Context(), in.DB, time.Now().Add(time.Hour)); err != nil {
		t.Fatal(err)
	}
	cannotResume(removed)
	if n := len(backend.Requests("/pay")); n != 3 {
		t.Errorf("%d writes were sent, want one for each of the 3 checks", n)
	}
}

func TestDeletingASuiteEndsItsPausedCheck(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, agrees)
	in.Do("POST /suites", suiteOf(Asks("{{q}}"), numbered(2), `"follow_ups": ["Sure?"]`))
	path, paused := check(in.Client, `{"budget_tokens": 1, "suite": "s"}`)
	paused.Has("paused_by", "budget")
	in.Get("/runs").Has("items.#.status", `["queued"]`)

	in.Do("DELETE /suites/s", "")
	in.Send("GET "+path, "").Refused(404, "check")
	in.Get("/runs").Has("items.#.status", `["cancelled"]`)
	if removed, err := retention.RemoveOld(t.Context(), in.DB, time.Now().Add(time.Hour)); removed != 1 || err != nil {
		t.Errorf("retention has removed %d runs, want 1: %v", removed, err)
	}
}

func TestAFollowUpThatCannotBeSentFailsItsTry(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, agrees)
	path, failed := check(in.Client, `{"suite": %s}`, suiteOf(Asks("{{q}}"), numbered(1), `"follow_ups": [[{"type": "image", "url": "{{q}}"}]]`))
	failed.Has("status", "failed", "counts.finished", "1")
	in.Get(path+"/results").Has("items.0.tries.0.divergences.0.field", "follow_ups", "items.0.tries.0.divergences.0.message", "~url")
}

func TestRetentionSparesARunUntilItsTryIsJudged(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, agrees)
	check(in.Client, `{"suite": %s}`, suiteOf(Asks("{{q}}"), numbered(2)))
	in.Write(func(tx *db.Tx) error { // as it is until the check has heard of the run's end
		return tx.ExecOr(errors.New("no run"), `UPDATE batch_runs SET state = 'active' WHERE item = '1/1'`)
	})
	if removed, err := retention.RemoveOld(t.Context(), in.DB, time.Now().Add(time.Hour)); removed != 1 || err != nil {
		t.Errorf("retention has removed %d runs, want only the one that is judged: %v", removed, err)
	}
}

func TestProcessesShareACheckAndRepeatNoTurn(t *testing.T) {
	t.Parallel()
	in := Start(t)
	peer := in.StartPeer()
	fake := in.Provider("fake", llmtest.OpenAIChat, agrees)
	path, _ := check(in.Client, `{"try": 1, "repeat": 2, "suite": %s}`, suiteOf(Asks("{{q}}"), numbered(20), `"follow_ups": ["Sure?"]`))
	peer.Do("POST "+path+"/resume", "")
	in.Do("PATCH "+path+"?wait=1m", `{"concurrency": 32}`).Has("status", "passed", "counts.finished", "40", "tokens", "9600")
	wantTurns(t, fake, 80)
}

func TestARestoredCheckSendsNoWriteUnasked(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	var recovered atomic.Bool
	in.Provider("fake", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn {
		if recovered.Load() {
			return Calls("pay {}")
		}
		return llmtest.Turn{Status: 401, Error: "not now"}
	})
	suite := suiteOf(Asks("{{q}}", Tools(HTTPTool("pay", "post", backend.URL+"/pay"))), numbered(2))
	ended, _ := check(in.Client, `{"tools": "live", "suite": %s}`, suite)
	unfinished, _ := check(in.Client, `{"tools": "live", "try": 1, "suite": %s}`, suite)
	recorded, _ := check(in.Client, `{"try": 1, "suite": %s}`, suite)

	if err := in.Suites.HoldRestored(t.Context()); err != nil {
		t.Fatal(err)
	}
	in.Get(unfinished).Has("status", "cancelled")
	in.Get(recorded).Has("status", "running", "paused_by", "trial")
	recovered.Store(true)
	in.Do("POST "+ended+"/retry?wait=1m", "").Has("status", "failed", "counts.finished", "2")
	in.Get(ended+"/results").Has("items.0.tries.0.divergences.0.message", "pay waits for a person (needs_approval)")
	in.Get("/inbox").Has("items.#", "0")
	if n := len(backend.Requests("/pay")); n != 0 {
		t.Errorf("%d writes were sent", n)
	}
}

func TestARunIsJudgedThoughItsWorkerCouldNotTellOfIt(t *testing.T) {
	t.Parallel()
	in := Start(t, OnSQLite)
	fake := in.Provider("fake", llmtest.OpenAIChat, agrees)
	in.Exec(`CREATE TRIGGER deaf BEFORE UPDATE ON batch_runs BEGIN SELECT RAISE(ABORT, 'not now'); END`)
	path := "/suite-checks/" + in.Do("POST /suite-checks", `{"suite": %s}`, suiteOf(Asks("{{q}}"), numbered(1))).Field("id")
	in.Await("/runs", "items.0.status", "completed")
	in.Restart() // which lets the job's first attempt end
	in.Get(path).Has("status", "running", "judged_tries", "0")

	in.Exec(`DROP TRIGGER deaf`)
	in.Get(path+"?wait=1m").Has("status", "passed")
	wantTurns(t, fake, 1)
}

// The job of a judged run still has to begin the next try. A crash can come between the
// two, and retention can be first after it.
func TestACheckGoesOnThoughRetentionHasRemovedItsLastRun(t *testing.T) {
	t.Parallel()
	in := Start(t)
	fake := in.Provider("fake", llmtest.OpenAIChat, agrees)
	refuse := `CREATE TRIGGER first_only BEFORE INSERT ON batch_runs WHEN NEW.item <> '1/1' BEGIN SELECT RAISE(ABORT, 'not now'); END`
	allow := `DROP TRIGGER first_only`
	if in.DB.PostgreSQL() {
		refuse = `ALTER TABLE batch_runs ADD CONSTRAINT first_only CHECK (item = '1/1')`
		allow = `ALTER TABLE batch_runs DROP CONSTRAINT first_only`
	}
	in.Exec(refuse)
	path := "/suite-checks/" + in.Do("POST /suite-checks", `{"concurrency": 1, "suite": %s}`, suiteOf(Asks("{{q}}"), numbered(2))).Field("id")
	in.Await(path, "judged_tries", "1")
	if removed, err := retention.RemoveOld(t.Context(), in.DB, time.Now().Add(time.Hour)); removed != 1 || err != nil {
		t.Fatalf("retention has removed %d runs, want 1: %v", removed, err)
	}
	in.Restart() // which lets the job's first attempt end

	in.Exec(allow)
	in.Wait(path).Has("status", "passed")
	wantTurns(t, fake, 2)
}
