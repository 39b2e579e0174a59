package engine_test

import (
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/project/run/runtest"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

func TestStopLetsAttemptsEndAndBeginsNoOthers(t *testing.T) {
	t.Parallel()
	in, backend := Start(t, func(o *app.Options) { o.Grace = time.Minute }), StartBackend(t)
	fake := in.Model(Calls(`write {}`), Says("Written."))
	path := in.Begin(Tools(HTTPTool("write", "post", backend.URL+"/held")))
	<-backend.Held

	in.Runs.Drain()
	in.Send("GET //readyz", "").Refused(503, "stopping")
	backend.Release()
	in.Stop()
	if n := len(fake.Requests()); n != 1 {
		t.Fatalf("%d turns before the restart, want 1", n)
	}
	in.Restart()
	in.Wait(path).Has("status", "completed", "tool_calls.0.status", "ok", "tool_calls.0.attempts", "1")
}

func TestStopPastTheGracePeriod(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(Calls(`write {}`, `read {}`), Says("Done."))
	path := in.Begin(Tools(HTTPTool("write", "post", backend.URL+"/held/write"), HTTPTool("read", "get", backend.URL+"/held/read")))
	<-backend.Held
	<-backend.Held
	in.Stop()
	backend.Release()
	in.Restart()

	run := in.Wait(path).Has("status", "waiting", "tool_calls.#.status", `["outcome_unknown","ok"]`)
	in.Send("POST "+path+"/decisions", `{"decisions": [{"call_id": "`+run.CallID(0)+`", "approve": true, "attempts": 0}]}`).Refused(409, "sent since")
	in.Do("POST "+path+"/decisions?wait=1m", `{"decisions": [{"call_id": %q, "approve": true, "attempts": 1}]}`, run.CallID(0)).
		Has("status", "completed", "tool_calls.0.attempts", "2")
	writes := backend.Requests("/held/write")
	if len(writes) != 2 || writes[1].Get("Idempotency-Key") != run.CallID(0) {
		t.Errorf("the writes were %v", writes)
	}
}

// claimAgain adds to the journal of an install's only run what another worker's claim would.
func claimAgain(t *testing.T, database *db.DB) {
	t.Helper()
	err := database.Write(t.Context(), db.InstallLock(), func(tx *db.Tx) error {
		_, err := tx.Exec(`
			INSERT INTO journal (org_id, project_id, run_id, seq, entry, created_at)
			SELECT org_id, project_id, run_id, seq + 1, '{"status": "running"}', created_at FROM journal ORDER BY seq DESC LIMIT 1`)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// leaveAsIfKilled makes a stopped install's run look as it does after a number of recoveries.
func leaveAsIfKilled(t *testing.T, in *Install, recoveries int) {
	t.Helper()
	database, err := app.OpenExisting(t.Context(), in.Options)
	if err != nil {
		t.Fatal(err)
	}
	defer database.Close()
	for range 1 + recoveries {
		claimAgain(t, database)
	}
}

func TestRecoveriesWithoutProgressFailTheRun(t *testing.T) {
	t.Parallel()
	for recoveries, want := range map[int]string{4: "completed", 5: "failed"} {
		in := Start(t)
		asked, turns := make(chan struct{}, 2), llmtest.Turns(llmtest.Turn{Hang: true}, Says("At last."))
		in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
			asked <- struct{}{}
			return turns(req)
		})
		path := in.Begin()
		<-asked
		in.Stop()
		leaveAsIfKilled(t, in, recoveries)
		in.Restart()
		if in.Wait(path).Has("status", want); want == "failed" {
			in.Get(path).Has("error", "~recovered 5 times")
			in.Do("POST "+path+"/retry?wait=1m", "").Has("output", "At last.")
		}
	}
}

func TestWorkerWithAnOldEpochCannotWrite(t *testing.T) {
	t.Parallel()
	in, backend := Start(t, func(o *app.Options) { o.Grace = time.Minute }), StartBackend(t)
	fake := in.Model(Calls(`write {}`), Says("Written."))
	path := in.Begin(Tools(HTTPTool("write", "post", backend.URL+"/held")))
	<-backend.Held
	claimAgain(t, in.DB)
	backend.Release()
	in.Restart()
	in.Get(path).Has("status", "running", "tool_calls.0.status", "running")
	if n := len(fake.Requests()); n != 1 {
		t.Errorf("the fenced worker went on to turn %d", n)
	}
}

func TestRunFailsByNameWhenItsProviderHasGone(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Model(Calls(`ask {}`))
	run := in.Run(Tools(Tool("ask")))
	in.Do("DELETE /providers/fake", "")
	in.Do("POST "+run.Path()+"/tool-results?wait=1m", runtest.Results(run.CallID(0))).Has("status", "failed", "error", `~no provider "fake"`)
}
