package pipeline_test

import (
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func TestAStreakOfFailuresPausesTheBatch(t *testing.T) {
	var fixed atomic.Bool
	in, _ := start(t, func(req llmtest.Request) llmtest.Turn {
		if fixed.Load() {
			return shout(req)
		}
		return llmtest.Turn{Status: 401, Error: "the key is revoked"}
	}, Pipeline(answers("end")))
	batch := in.Upload("concurrency=1", numbered(30)...).Has("paused_by", "failures", "message", "~the key is revoked", "counts.failed", "10").BatchPath()
	fixed.Store(true)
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

func TestABatchThatIsUploadedPausedRunsNothingUntilItIsResumed(t *testing.T) {
	in, fake := start(t, shout, Pipeline(answers("end")))
	batch := in.Upload("paused=true&try=2", "a", "b", "c").Has("paused_by", "owner", "busy", "false", "counts.pending", "3").BatchPath()
	in.Restart()
	in.Wait(batch).Has("paused_by", "owner")
	wantRequests(t, fake, 0)

	in.Do("POST "+batch+"/resume?wait=1m", "").Has("paused_by", "trial", "counts.finished", "2")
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
