package eval_test

import (
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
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
