package retention_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/project/run/retention"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// callsOnce makes the call that the user's message spells, and then answers.
func callsOnce(req llmtest.Request) llmtest.Turn {
	switch last := req.Last(); {
	case last.Text == "Fail":
		return llmtest.Turn{Status: http.StatusBadRequest, Error: "no"}
	case strings.HasSuffix(last.Text, " {}") && len(req.Results()) == 0:
		return Calls(last.Text)
	default:
		return Says("Done.")
	}
}

func removeOld(t *testing.T, in *Install, cutoff time.Time, want int) {
	t.Helper()
	if removed, err := retention.RemoveOld(t.Context(), in.DB, cutoff); removed != want || err != nil {
		t.Fatalf("%d runs were removed, want %d; %v", removed, want, err)
	}
}

func wantRows(t *testing.T, in *Install, want int, tables ...string) {
	t.Helper()
	for _, table := range tables {
		if n, err := db.Column[int](in.DB.Read(t.Context()).Row(`SELECT count(*) FROM ` + table)); n != want || err != nil {
			t.Errorf("%s has %d rows, want %d; %v", table, n, want, err)
		}
	}
}

func TestRetentionRemovesOnlyWhatHasEndedAndIsNoTasks(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, callsOnce)
	tools := Tools(HTTPTool("find", "get", backend.URL), HTTPTool("slow", "get", backend.URL+"/held"), Tool("ask"))
	start := func(text, wait string) string {
		return in.Do("POST /runs?wait="+wait, `{"prompt": %s}`, Asks(text, tools)).Path()
	}
	ended := []string{start("find {}", "1m"), start("Fail", "1m"), start("ask {}", "1m")}
	in.Do("POST "+ended[2]+"/cancel", "")
	waiting, running, continued := start("ask {}", "1m"), start("slow {}", "0s"), start("Hello", "1m")
	<-backend.Held
	in.Do("POST /pipelines", Pipeline(Subtask("a", "end", LLMField("answer", "long_text", Asks("{{q}}", tools)))))
	batch := in.Upload("", "find {}").Has("status", "finished").BatchPath()

	removeOld(t, in, time.Now().Add(-time.Hour), 0)
	cutoff := db.Now()
	in.Do("POST "+continued+"/messages?wait=1m", `{"content": "More"}`)
	removeOld(t, in, cutoff, len(ended))
	for _, path := range ended {
		in.Send("GET "+path, "").Refused(http.StatusNotFound, "no run")
	}
	in.Get("/runs").Has("items.#.status", `["completed","completed","running","waiting"]`)
	in.Get("/tool-calls").Has("items.#.name", `["find","ask"]`)

	backend.Release()
	in.Wait(running).Has("status", "completed")
	in.Do("POST "+waiting+"/cancel", "")
	in.Do("DELETE "+batch, "")
	removeOld(t, in, time.Now().Add(time.Hour), 4)
	wantRows(t, in, 0, "runs", "journal", "tool_calls")
}

func TestRetentionIsSafeInSeveralProcessesAtOnce(t *testing.T) {
	t.Parallel()
	const runs = 70 // more than two writes take
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, callsOnce)
	var paths []string
	for range runs {
		paths = append(paths, in.Begin())
	}
	for _, path := range slices.Backward(paths) {
		in.Wait(path)
	}
	var removed atomic.Int64
	var removers sync.WaitGroup
	for range 3 {
		removers.Go(func() {
			n, err := retention.RemoveOld(t.Context(), in.DB, time.Now().Add(time.Hour))
			if removed.Add(int64(n)); err != nil {
				t.Error(err)
			}
		})
	}
	if removers.Wait(); removed.Load() != runs {
		t.Errorf("%d runs were removed, want %d", removed.Load(), runs)
	}
	wantRows(t, in, 0, "runs", "journal")
}

func TestAServerRemovesOldRunsIfAsked(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Model(Says("Done."))
	path := in.Run().Path()
	in.Restart()
	in.Get(path)

	in.Options.Retention = time.Nanosecond
	in.Restart()
	in.Await("/runs", "items.#", "0")
}

// BenchmarkRetentionWithNothingToRemove compares a search among a million runs with
// one among a thousand. Half of them are recent, and the others are old and a task's.
// It is for -benchtime 1x.
func BenchmarkRetentionWithNothingToRemove(b *testing.B) {
	in := Start(b)
	in.Get("//readyz") // as its start needs a turn at writing
	home, cutoff := in.Auth.Home(), time.Now()
	search := func(from, to int) time.Duration {
		err := in.DB.Write(b.Context(), db.InstallLock(), func(tx *db.Tx) error {
			_, err := tx.Exec(`
				WITH RECURSIVE numbers (n) AS (SELECT CAST($1 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n < $2)
				INSERT INTO runs (id, org_id, project_id, prompt_name, prompt_version, model, priority, metadata, status, outcome, last_seq, task_id, created_at)
				SELECT 'run_' || (1000000000 + n), $3, $4, '', 0, '', 'batch', '{}', 'completed', '{}', 1,
					CASE n % 2 WHEN 0 THEN 'task' ELSE '' END, n + n % 2 * $5
				FROM numbers`, from, to, home.OrgID, home.ProjectID, cutoff.UnixMilli())
			return err
		})
		fastest := time.Hour
		for i := 0; i < 100 && err == nil; i++ {
			start, removed := time.Now(), 0
			if removed, err = retention.RemoveOld(b.Context(), in.DB, cutoff); removed > 0 {
				b.Fatalf("%d runs were removed", removed)
			}
			fastest = min(fastest, time.Since(start))
		}
		if err != nil {
			b.Fatal(err)
		}
		return fastest
	}
	few, many := search(1, 1000), search(1001, 1_000_000)
	b.ReportMetric(float64(many.Microseconds()), "µs/search")
	b.ReportMetric(float64(many)/float64(few), "x-of-1000")
}
