package pipeline_test

import (
	"fmt"
	"net/http"
	"sync"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

// These tests are of writes that overlap, which only those on PostgreSQL do.

// askThenAnswer is a model that makes one call of the tool ask in each run.
func askThenAnswer(req llmtest.Request) llmtest.Turn {
	if len(req.Messages) > 1 {
		return Says("Done.")
	}
	return Calls(`ask {}`)
}

func asksAPerson() string {
	return Pipeline(Subtask("n", "end", LLMField("a", "long_text", Asks("{{q}}", Tools(Tool("ask"))))))
}

func TestHeldBatchHoldsUpNothingElse(t *testing.T) {
	in, _ := start(t, shout, Pipeline(answers("check"), Review("check")))
	peer := in.StartPeer()
	held := in.Upload("", "held")
	commit := dbtest.Hold(t, peer.DB, db.BatchLock(held.Field("id")), nil)

	in.Behind(func() {
		for i, process := range []*Install{in, peer} {
			other := process.Upload("", "a", "b").Has("counts.in_progress", "2").BatchPath()
			process.Do("POST "+other+"/cancel", "").Has("counts.cancelled", "2")
			process.Do("DELETE "+other, "")
			process.Run().Has("status", "completed")
			process.Do("POST /pipelines", Pipeline(answers("check"), Review("check")))
			process.Do("PATCH /providers/fake", `{"max_concurrency": %d}`, 5+i)
			process.Join(fmt.Sprintf("person%d@example.com", i), "viewer")
			process.Send("POST /projects", fmt.Sprintf(`{"name": "p%d"}`, i), fmt.Sprint("Idempotency-Key: ", i)).Has("name", fmt.Sprint("p", i))
			in.StartPeer().Stop()
		}
		dbtest.AwaitBlocked(t, in.DB, 1)
		in.Get(held.BatchPath()).Has("counts.cancelled", "0")
		commit()
	}, func() { in.Do("POST "+held.BatchPath()+"/cancel", "").Has("counts.cancelled", "1") })
}

func TestProcessesThatShareABatchLoseNoCountAndKeepItsBudget(t *testing.T) {
	in, fake := start(t, shout, Pipeline(answers("end")))
	in.StartPeer()
	in.StartPeer()
	var uploads sync.WaitGroup
	uploads.Go(func() { in.Upload("", numbered(60)...).Has("counts.finished", "60", "tokens", "7200") })
	uploads.Go(func() {
		in.Upload("budget_tokens=3600", numbered(60)...).Has("paused_by", "budget", "counts.finished", "30", "tokens", "3600")
	})
	uploads.Wait()
	wantRequests(t, fake, 90)
}

func TestCancellingABatchComesAfterAStepOfItsRun(t *testing.T) {
	in, _ := start(t, askThenAnswer, asksAPerson())
	peer := in.StartPeer()
	batch := in.Upload("", "a").BatchPath()
	runID := in.Get("/inbox").Has("total", "1").Field("items.0.run_id")

	in.Behind(peer.HoldStep(runID), func() { in.Do("POST "+batch+"/cancel", "").Has("counts.cancelled", "1") })
	peer.Get("/runs/"+runID).Has("status", "cancelled")
	peer.Get("/inbox").Has("total", "0")
}

func TestAnswerWaitsForTheBatchOfItsRun(t *testing.T) {
	in, _ := start(t, askThenAnswer, asksAPerson())
	peer := in.StartPeer()
	batch := in.Upload("", "a")
	call := in.Get("/inbox").Has("total", "1").Field("items.0.id")

	commit := dbtest.Hold(t, peer.DB, db.BatchLock(batch.Field("id")), nil)
	in.Behind(commit, func() { in.Do("POST /inbox/"+call+"/answer", `{"action": "respond", "content": "yes"}`) })
	peer.Await(batch.BatchPath(), "counts.finished", "1")
}

func TestAnswersAndCancellationsAtOnceLeaveNoCallBehind(t *testing.T) {
	in, _ := start(t, askThenAnswer, asksAPerson())
	peer := in.StartPeer()
	batches := []string{in.Upload("", numbered(20)...).BatchPath(), in.Upload("", numbered(20)...).BatchPath()}
	asOf := in.Get("/inbox").Has("total", "40").Field("as_of")

	var people sync.WaitGroup
	for i, process := range []*Install{in, peer} {
		people.Go(func() {
			reply := process.Do("POST /inbox/answers", `{"action": "respond", "content": "yes", "filter": {}, "as_of": %s}`, asOf)
			reply.Lacks("database") // which the loser of a deadlock would be told of
		})
		people.Go(func() { process.Do("POST "+batches[i]+"/cancel", "").Has("counts.in_progress", "0") })
	}
	people.Wait()
	in.Get("/inbox").Has("total", "0", "items.#", "0")
	in.Get("/runs?status=waiting").Has("items.#", "0")
}

func TestClaimComesAfterAnotherThatIsBeingCommitted(t *testing.T) {
	in, _ := start(t, shout, Pipeline(Review("check")))
	peer := in.StartPeer()
	batchID := in.Upload("", "a").Field("id")
	id := in.Get("/assignments").Field("items.0.id")

	commit := dbtest.Hold(t, peer.DB, db.BatchLock(batchID), func(tx *db.Tx) error {
		_, err := tx.Exec(`UPDATE assignments SET holder = 'someone', expires_at = 9e12 WHERE id = $1`, id)
		return err
	})
	in.Behind(commit, func() {
		in.Send("POST /assignments/"+id+"/claim", "").Refused(http.StatusConflict, "someone else holds")
	})
}

func TestTwoFirstUploadsOfASourceRunTheirRowsOnce(t *testing.T) {
	in, fake := start(t, shout, Pipeline(answers("end")))
	peer := in.StartPeer()
	commit := dbtest.Hold(t, peer.DB, db.KeyLock("source", in.Get("/pipelines/p").Field("id")+" list"), nil)
	replies := make(chan Reply)
	for _, process := range []*Install{in, peer} {
		go func() { replies <- process.Send("POST "+tasks+"?wait=1m&source=list", `{"rows": [{"q": "a"}]}`) }()
	}
	dbtest.AwaitBlocked(t, in.DB, 2)
	commit()
	won, lost := <-replies, <-replies
	if won.Status == http.StatusConflict {
		won, lost = lost, won
	}
	won.Has("counts.finished", "1")
	lost.Refused(http.StatusConflict, "another upload of this source")
	wantRequests(t, fake, 1)
}

func TestPipelineThatIsGettingABatchIsNotDeleted(t *testing.T) {
	in, _ := start(t, shout, Pipeline(answers("end")))
	peer := in.StartPeer()
	commit := dbtest.Hold(t, in.StartPeer().DB, db.ProjectLock(in.Auth.Home().ProjectID), nil)
	uploaded := make(chan Reply)
	go func() { uploaded <- in.Send("POST "+tasks+"?wait=1m", `{"rows": [{"q": "a"}]}`) }()
	dbtest.AwaitBlocked(t, in.DB, 1)
	deleted := make(chan Reply)
	go func() { deleted <- peer.Send("DELETE /pipelines/p", "") }()
	dbtest.AwaitBlocked(t, in.DB, 2)
	commit()
	(<-deleted).Refused(http.StatusConflict, "delete its batches first")
	(<-uploaded).Has("counts.finished", "1")
}

// The notice that a run waits for approval can be late, as when it was sent to a process that has died.
func TestALateNoticeOfAnEarlierStopHidesNoWrite(t *testing.T) {
	url, backend := dbtest.URL(t), StartBackend(t)
	hasPaid, answer := make(chan struct{}), make(chan struct{})
	in, _ := start(t, func(req llmtest.Request) llmtest.Turn {
		if req.Results() == nil {
			return Calls("pay {}")
		}
		close(hasPaid)
		<-answer
		return Says("Done.")
	}, Pipeline(Subtask("n", "end", LLMField("a", "long_text", Asks("{{q}}", Tools(HTTPTool("pay", "post", backend.URL+"/pay", `"approval": true`)))))),
		func(o *app.Options) { o.DatabaseURL = url })
	other, err := db.OpenPostgres(t.Context(), url) // a peer would take a share of the jobs
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = other.Close() })
	batch := in.Upload("", "a")
	call := in.Get("/inbox").Has("total", "1")
	late := engine.Stop{RunID: call.Field("items.0.run_id")}
	if err := in.DB.Read(t.Context()).Row(`SELECT org_id, project_id FROM runs`).Scan(&late.OrgID, &late.ProjectID); err != nil {
		t.Fatal(err)
	}
	in.Do("POST /inbox/"+call.Field("items.0.id")+"/answer", `{"action": "approve"}`)
	<-hasPaid

	commit := dbtest.Hold(t, other, db.BatchLock(batch.Field("id")), nil)
	err = in.DB.Write(t.Context(), db.KeyLock("test", "notice"), func(tx *db.Tx) error { return in.Runs.Jobs.Add(tx, pool.Batch, late) })
	if err != nil {
		t.Error(err)
	}
	dbtest.AwaitBlocked(t, in.DB, 1)
	close(answer)
	in.Await("/runs/"+late.RunID, "status", "completed")
	commit()
	in.Wait(batch.BatchPath()).Has("counts.finished", "1", "wrote", "true", "unrepeatable", "true")
}

// Going on from the batch that it has read would undo the other upload, and run its rows again.
func TestAnUploadLeavesItsSourceToOneThatHasComeBetween(t *testing.T) {
	for name, key := range map[string]string{"a changed file": "second", "a repeat": "first"} {
		t.Run(name, func(t *testing.T) {
			in, fake := start(t, shout, Pipeline(answers("end")))
			peer := in.StartPeer()
			upload := func(key string) Reply {
				return in.Send("POST "+tasks+"?wait=1m&source=list", fmt.Sprintf(`{"rows": [{"q": %q}]}`, key), "Idempotency-Key: "+key)
			}
			first, between := upload("first").Field("id"), in.Upload("", "between").Field("id")

			commit := dbtest.Hold(t, peer.DB, db.BatchLock(first), func(tx *db.Tx) error { // as the end of its import does
				if _, err := tx.Exec(`UPDATE batch_sources SET batch_id = $1`, between); err != nil {
					return err
				}
				_, err := tx.Exec(`UPDATE batches SET idempotency_key = NULL WHERE id = $1`, first)
				return err
			})
			in.Behind(commit, func() { upload(key).Refused(http.StatusConflict, "another upload has taken the place") })
			upload("between").Has("continues", between, "kept_rows", "1")
			wantRequests(t, fake, 2)
		})
	}
}

func TestAClaimFollowsItsAssignmentIntoALaterBatch(t *testing.T) {
	in, _ := start(t, shout, Pipeline(Review("check")))
	peer := in.StartPeer()
	in.Upload("source=list", "a")
	id := in.Get("/assignments").Field("items.0.id")
	for _, rows := range [][]string{{"a", "b"}, {"a", "b", "c"}, {"a", "b", "c", "d"}} {
		var upload sync.WaitGroup
		upload.Go(func() { peer.Upload("source=list", rows...) })
		for range 10 {
			in.Do("POST /assignments/"+id+"/claim", "")
			in.Do("POST /assignments/"+id+"/release", "")
		}
		upload.Wait()
	}
	in.Do("POST /assignments/"+id+"/claim", "")
	in.Do("POST /assignments/"+id+"/submit", `{"pass": true}`)
	in.Get("/pipelines/p/batches").Has("items.#.counts.finished", "[1,0,0,0]", "items.0.counts.in_progress", "3")
}
