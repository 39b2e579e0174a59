package engine_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

// callThenAnswer is a model that makes one call in each run, and then answers.
func callThenAnswer(call string) llmtest.Script {
	return func(req llmtest.Request) llmtest.Turn {
		if len(req.Messages) > 1 {
			return Says("Done.")
		}
		return Calls(call)
	}
}

func TestCancelComesAfterAStepThatIsBeingCommitted(t *testing.T) {
	t.Parallel()
	in := Start(t)
	peer := in.StartPeer()
	in.Model(Calls(`ask {}`))
	run := in.Run(Tools(Tool("ask"))).Has("status", "waiting")

	commit := peer.HoldStep(run.Field("id"))
	in.Behind(commit, func() { in.Do("POST "+run.Path()+"/cancel", "").Has("status", "cancelled") })
	peer.Get(run.Path()).Has("status", "cancelled", "tool_calls.0.status", "denied")
	peer.Get("/inbox").Has("total", "0")
}

func TestStepWaitsForItsOwnRunAlone(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	peer := in.StartPeer()
	in.Provider("fake", llmtest.OpenAIChat, callThenAnswer(`read {}`))
	held := in.Begin(Tools(HTTPTool("read", "get", backend.URL+"/held")))
	<-backend.Held
	commit := dbtest.Hold(t, peer.DB, db.RunLock(strings.TrimPrefix(held, "/runs/")), nil)
	backend.Release()
	dbtest.AwaitBlocked(t, in.DB, 1)

	in.Run(Tools(HTTPTool("read", "get", backend.URL+"/ok"))).Has("status", "completed")
	in.Get(held).Has("status", "running", "tool_calls.0.status", "running")
	commit()
	in.Wait(held).Has("status", "completed", "tool_calls.0.status", "ok")
}

func TestApprovalsInAllProcessesAtOnceSendEachWriteOnce(t *testing.T) {
	t.Parallel()
	const runs = 12
	in, backend := Start(t), StartBackend(t)
	processes := []*Install{in, in.StartPeer(), in.StartPeer()}
	in.Provider("fake", llmtest.OpenAIChat, callThenAnswer(`write {}`))
	paths := make([]string, runs)
	var requests sync.WaitGroup
	for i := range paths {
		requests.Go(func() {
			paths[i] = processes[i%3].Run(Tools(HTTPTool("write", "post", backend.URL+"/ok", `"approval": true`))).Has("status", "waiting").Path()
		})
	}
	requests.Wait()
	inbox := in.Get("/inbox").Has("total", fmt.Sprint(runs), "items.#.id|#", fmt.Sprint(runs), "as_of", fmt.Sprint(runs))

	for _, id := range gjson.Get(inbox.Body, "items.#.id").Array() {
		for _, process := range processes {
			requests.Go(func() {
				reply := process.Send("POST /inbox/"+id.Str+"/answer", `{"action": "approve"}`)
				if reply.Status != http.StatusOK && reply.Status != http.StatusConflict {
					t.Errorf("an approval got %d: %s", reply.Status, reply.Body)
				}
			})
		}
	}
	requests.Wait()
	for _, path := range paths {
		in.Wait(path).Has("status", "completed", "tool_calls.0.attempts", "1")
	}
	in.Get("/inbox").Has("total", "0")
	if sent := len(backend.Requests("/ok")); sent != runs {
		t.Errorf("%d writes were sent for %d calls", sent, runs)
	}
}
