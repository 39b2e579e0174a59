package engine_test

import (
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

func TestARunCanHoldItsWrites(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(Calls(`look {}`, `pay {}`), Says("Paid."), Calls(`pay {}`))
	tools := Tools(HTTPTool("look", "get", backend.URL+"/look"), HTTPTool("pay", "post", backend.URL+"/pay"))
	run := in.Do("POST /runs?wait=1m", `{"prompt": %s, "hold_writes": true}`, Prompt(tools)).
		Has("tool_calls.#.status", `["ok","needs_approval"]`, "tool_calls.1.held_because", "requested")

	in.Do("POST "+run.Path()+"/decisions?wait=1m", `{"decisions": [{"call_id": %q, "approve": true}]}`, run.CallID(1)).Has("output", "Paid.")
	in.Do("POST "+run.Path()+"/messages?wait=1m", `{"content": "Again"}`).Has("tool_calls.2.status", "needs_approval")
	if sent := len(backend.Requests("/pay")); sent != 1 {
		t.Errorf("the write was sent %d times, want 1", sent)
	}
}
