package eval_test

import (
	"sync/atomic"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

func TestDeletingASuiteLeavesNoRunOfItsCheckInAnyProcess(t *testing.T) {
	t.Parallel()
	in := Start(t)
	peer := in.StartPeer()
	deleted := make(chan struct{})
	defer close(deleted)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if req.Messages[0].Text == "1" { // so that the check cannot end first
			<-deleted
		}
		return Says("yes")
	})
	in.Do("POST /suites", suiteOf(Asks("{{q}}"), numbered(200), `"follow_ups": ["Sure?"]`))
	path := "/suite-checks/" + in.Do("POST /suite-checks", `{"suite": "s"}`).Field("id")
	in.Await("/runs?status=completed&limit=1", "items.#", "1")

	peer.Do("DELETE /suites/s", "")
	in.Send("GET "+path, "").Refused(404, "check")
	for _, status := range []string{"queued", "running"} {
		in.Get("/runs?status="+status).Has("items.#", "0")
	}
}

func TestACancelThatComesAfterTheVerdictLeavesTheCheckToBeRetried(t *testing.T) {
	t.Parallel()
	in := Start(t, func(o *app.Options) { o.DatabaseURL = dbtest.URL(t) })
	asked, answer := make(chan struct{}), make(chan struct{})
	var turns atomic.Int32
	in.Provider("fake", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn {
		if turns.Add(1) > 1 {
			return Says("yes")
		}
		close(asked)
		<-answer
		return llmtest.Turn{Status: 401, Error: "not now"}
	})
	id := in.Do("POST /suite-checks", `{"suite": %s}`, suiteOf(Asks("{{q}}"), numbered(1))).Field("id")
	<-asked
	other, err := db.OpenPostgres(t.Context(), in.Options.DatabaseURL) // a peer would take a share of the jobs
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = other.Close() })
	commit := dbtest.Hold(t, other, db.BatchLock(id), nil)
	close(answer)
	dbtest.AwaitBlocked(t, in.DB, 1)

	peer := in.StartPeer()
	cancelled := make(chan Reply)
	go func() { cancelled <- peer.Send("POST /suite-checks/"+id+"/cancel", "") }()
	dbtest.AwaitBlocked(t, in.DB, 2)
	commit()
	(<-cancelled).Refused(409, "has ended already")
	in.Do("POST /suite-checks/"+id+"/retry?wait=1m", "").Has("status", "passed")
}
