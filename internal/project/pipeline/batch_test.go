package pipeline_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// priced makes each turn of the fake model cost 12 cents.
func priced(in *Install) {
	in.Do("PATCH /providers/fake", `{"prices": {"m": {"input": 1000, "cached": 1000, "output": 1000}}}`)
}

func TestATrialEstimatesTheRest(t *testing.T) {
	in, fake := start(t, shout, Pipeline(answers("end")))
	priced(in)
	batch := in.Upload("try=2&name=march", numbered(10)...).
		Has("name", "march", "status", "paused", "paused_by", "trial", "counts.finished", "2", "cost_usd", "0.24", "estimated_rest_usd", "0.96", "estimated_rest_tokens", "960").BatchPath()
	in.Do("PATCH "+batch+"?wait=1m", `{"try": 3}`).Has("paused_by", "trial", "counts.finished", "3")
	in.Do("POST "+batch+"/pause", "")
	in.Do("POST "+batch+"/resume?wait=1m", "").Has("paused_by", "trial")
	in.Restart()
	in.Do("POST "+batch+"/resume?wait=1m", "").Has("status", "finished")
	requests(t, fake, 10)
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

func TestAStreakOfFailuresPausesTheBatch(t *testing.T) {
	var mended atomic.Bool
	in, _ := start(t, func(req llmtest.Request) llmtest.Turn {
		if mended.Load() {
			return shout(req)
		}
		return llmtest.Turn{Status: 401, Error: "the key is revoked"}
	}, Pipeline(answers("end")))
	batch := in.Upload("concurrency=1", numbered(30)...).Has("paused_by", "failures", "message", "~the key is revoked", "counts.failed", "10").BatchPath()
	mended.Store(true)
	in.Do("POST "+batch+"/retry?wait=1m", "").Has("status", "finished", "counts.finished", "30")

	in.Do("DELETE /providers/fake", "")
	in.Upload("max_failures=3", numbered(30)...).Has("paused_by", "failures", "message", "~fake", "counts.failed", "3")
}

func TestPauseLetsRunsEndAndCancelDoesNot(t *testing.T) {
	backend := StartBackend(t)
	in, _ := start(t, func(req llmtest.Request) llmtest.Turn {
		if req.Results() == nil {
			return Calls("slow {}")
		}
		return Says("Done.")
	}, Pipeline(Subtask("n", "end", LLMField("answer", "long_text", Asks("{{q}}", Tools(HTTPTool("slow", "get", backend.URL+"/held")))))))
	upload := func() string {
		path := in.Do("POST "+tasks+"?concurrency=2", `[{"q": 1}, {"q": 2}, {"q": 3}]`).BatchPath()
		<-backend.Held
		<-backend.Held
		return path
	}
	cancelled, paused := upload(), upload()
	in.Send("DELETE "+cancelled, "").Refused(409, "cancel it first")
	in.Do("POST "+cancelled+"/cancel?wait=1m", "").Has("status", "cancelled", "counts.cancelled", "3")
	in.Send("POST "+cancelled+"/resume", "").Refused(409, "cancelled")
	in.Get("/runs?status=cancelled").Has("items.#", "2")

	in.Do("POST "+paused+"/pause", "").Has("paused_by", "owner", "busy", "true")
	backend.Release()
	in.Wait(paused).Has("counts.finished", "2", "counts.pending", "1")
	in.Do("POST "+paused+"/resume?wait=1m", "").Has("status", "finished")

	in.Send("DELETE /pipelines/p", "").Refused(409, "delete its batches")
	in.Do("DELETE "+cancelled, "")
	in.Get(tasks).Has("items.#", "3")
	in.Do("DELETE "+paused, "")
	in.Do("DELETE /pipelines/p", "")
}

func TestUploads(t *testing.T) {
	const document = `{"name": "p", "inputs": ["q", {"name": "amount", "type": "number"}], "nodes": [{"id": "r", "kind": "review"}]}`
	in, _ := start(t, shout, document, func(o *app.Options) { o.Limits.MaxUploadRows, o.Limits.MaxUploadBytes = 1000, 100_000 })
	csv := func(path, text string, headers ...string) Reply {
		return in.Send("POST "+path, text, append(headers, "Content-Type: text/csv")...)
	}
	const file = "\ufeffOrders\r\nId;Question; AMOUNT \r\n007;\"two\nlines\";1,5\r\n;;\r\n008;b;2\r\n"
	csv("/pipelines/p/preview", file).Has("columns", `["Id","Question","AMOUNT"]`, "missing", `["q"]`, "count", "2", "error", "~q")
	csv("/pipelines/p/preview?column=q:Question", file).Has("error", Empty, "rows.0.inputs.amount", "1.5")

	csv(tasks, file).Refused(422, "q")
	csv(tasks+"?column=x:Id", file).Refused(422, `no input "x"`)
	csv(tasks, "q,amount\n"+strings.Repeat("a,1\n", 500)+"b,lots\n").Has("detail", "~line 502")
	csv(tasks, "q,amount\n"+strings.Repeat("a,1\n", 1001)).Refused(413, "--max-upload-rows")
	csv(tasks, strings.Repeat("a", 100_001)).Refused(413, "--max-upload-bytes")
	csv(tasks, "q,amount\n").Has("detail", "~no rows")
	in.Send("POST "+tasks, file, "Content-Type: image/png").Refused(422, "format")
	in.Get("/pipelines/p/batches").Has("items.#", "0")

	id := csv(tasks+"?column=q:Question", file, "Idempotency-Key: k").Has("total", "2").Field("id")
	csv(tasks+"?column=q:Question", file, "Idempotency-Key: k").Has("id", id)
	csv(tasks+"?column=q:Question", file+"009;c;3", "Idempotency-Key: k").Refused(422, "another file")
	in.Get(tasks).Has("items.#.extra.Id", `["007","008"]`, "items.0.fields", `{"q":"two\nlines","amount":1.5}`)
	if left, _ := os.ReadDir(filepath.Join(in.Options.DataDir, "uploads")); len(left) != 0 {
		t.Errorf("%d files are left in the data folder", len(left))
	}
}

func TestAnImportThatACrashCutShortLeavesNothing(t *testing.T) {
	in, _ := start(t, shout, Pipeline(Review("r")))
	const rows = `[{"q": 1}, {"q": 2}]`
	first := in.Send("POST "+tasks+"?try=1&wait=1m", rows, "Idempotency-Key: k").Field("id")
	err := in.DB.Write(t.Context(), db.InstallLock(), func(tx *db.Tx) error {
		_, err := tx.Exec(`UPDATE batches SET hidden = TRUE, importer = (SELECT id FROM processes)`) // as it is until an import's last write
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	in.Get(tasks).Has("items.#", "0")
	in.Send("POST "+tasks, rows, "Idempotency-Key: k").Refused(503, "still being imported")

	in.Restart()
	if in.Send("POST "+tasks+"?wait=1m", rows, "Idempotency-Key: k").Has("total", "2").Field("id") == first {
		t.Error("the half batch is back")
	}
	in.Await("/assignments", "items.#", "2")
	in.Get(tasks).Has("items.#", "2")
}

func TestAStreakCountsTasksWhereverTheyFail(t *testing.T) {
	in, _ := start(t, func(req llmtest.Request) llmtest.Turn {
		if strings.HasPrefix(req.Last().Text, "second") {
			return llmtest.Turn{Status: 401, Error: "no"}
		}
		return shout(req)
	}, Pipeline(Subtask("n", "end", LLMField("a", "long_text", Asks("{{q}}")), LLMField("b", "long_text", Asks("second {{a}}")))))
	in.Upload("concurrency=1", numbered(20)...).Has("paused_by", "failures", "counts.failed", "10")
	in.Do("POST /pipelines", Pipeline(answers("g"), `{"id": "g", "kind": "gate", "branches": [{"when": "q > 1", "next": "end"}]}`))
	in.Upload("concurrency=1", numbered(20)...).Has("paused_by", "failures", "counts.failed", "10")
}

func TestTheEstimateCoversRowsThatWaitForAPersonFirst(t *testing.T) {
	in, _ := start(t, shout, Pipeline(Subtask("n", "end", InputField("note", "short_text"), LLMField("a", "long_text", Asks("{{note}}")))))
	batch := in.Upload("", numbered(5)...).Has("estimated_rest_tokens", "null").BatchPath()
	in.Work(`{"fields": {"note": "n"}}`)
	in.Wait(batch).Has("estimated_rest_tokens", "480")
}
