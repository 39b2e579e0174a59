package mcp_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// serve returns the URL of an MCP server that the test has built itself.
func serve(t *testing.T, server *sdk.Server) string {
	listening := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true}))
	t.Cleanup(listening.Close)
	return listening.URL
}

// A shop has the toolset "shop", with a write that needs approval and one that its backend holds.
type shop struct {
	*Install
	backend *Backend
	agent   Agent
}

func openShop(t *testing.T, adjust ...func(*app.Options)) shop {
	s := shop{Install: Start(t, adjust...), backend: StartBackend(t)}
	s.Toolset("shop", Tools(
		HTTPTool("refund", "post", s.backend.URL+"/refund", `"approval": true`),
		HTTPTool("ship", "post", s.backend.URL+"/held/ship"),
		HTTPTool("look", "get", s.backend.URL+"/held/look"),
	))
	s.agent = s.WithToken("agent", "runner").Connect("shop")
	return s
}

// answer answers the one call in the inbox, once it is there.
func (s shop) answer(body string) {
	s.TB.Helper()
	s.Do("POST /inbox/"+s.Await("/inbox", "items.#", "1").Field("items.0.id")+"/answer", body)
}

func (s shop) hasHad(path string, n int) {
	s.TB.Helper()
	expect.Equal(s.TB, "requests to "+path, len(s.backend.Requests(path)), n)
}

// age makes all that has happened so far eleven minutes older.
func (s shop) age() {
	then := time.Now().Add(-11 * time.Minute)
	s.Exec(`UPDATE undelivered_calls SET seen_at = $1`, db.Time(&then))
	s.Exec(`UPDATE journal SET created_at = $1`, db.Time(&then))
	s.Exec(`UPDATE runs SET outcome = $1 WHERE status = 'completed'`, `{"call_status": "ok", "updated_at": "`+then.Format(time.RFC3339)+`"}`)
}

func TestApprovalWhileTheCallIsHeld(t *testing.T) {
	t.Parallel()
	s := openShop(t)
	var approving sync.WaitGroup
	approving.Go(func() { s.answer(`{"action": "approve", "arguments": {"n": 5}}`) })
	s.agent.Call("refund", `{"n": 50}`).Has("isError", Absent, "content.0.text", `~{"n":5}`, "content.1.text", "~A person changed this call's arguments")
	approving.Wait()

	approving.Go(func() { s.answer(`{"action": "deny", "reason": "once is enough"}`) })
	s.agent.Call("refund", `{"n": 50}`).Has("isError", "true", "content.0.text", "a person denied this call: once is enough")
	approving.Wait()
	s.hasHad("/refund", 1)
}

func TestEqualCallsJoinOneThatWaits(t *testing.T) {
	t.Parallel()
	s := openShop(t, briefly)
	var together sync.WaitGroup
	for range 8 {
		together.Go(func() { s.agent.Call("refund", `{"n": 1, "why": "late"}`) })
	}
	together.Wait()
	s.Get("/runs").Has("items.#", "1")

	s.Toolset("shop", Tools(HTTPTool("refund", "post", s.backend.URL+"/refund", `"approval": true`)))
	waiting := s.agent.Connect("shop").Call("refund", `{"why": "late", "n": 1}`).
		Has("isError", "true", "content.0.text", "~waits for a person's approval", "_meta.toolroom/status", "needs_approval")
	waiting.Has("content.0.text", "~"+RunOf(waiting)+"?project=default")
	s.answer(`{"action": "approve"}`)
	s.Wait(RunOf(waiting))

	s.Restart()
	s.agent.URL = s.URL
	s.age()
	for _, other := range []Reply{s.agent.Call("refund", `{"n": 2, "why": "late"}`), s.WithToken("other", "runner").Connect("shop").Call("refund", `{"n": 1, "why": "late"}`)} {
		s.Get(RunOf(other)).Has("call_status", "needs_approval")
	}
	outcome := s.agent.Call("refund", `{"n": 1, "why": "late"}`).Has("isError", Absent, "content.1.text", "~Nothing was sent now")
	expect.Equal(t, "run", RunOf(outcome), RunOf(waiting))
	s.Get(RunOf(s.agent.Call("refund", `{"n": 1, "why": "late"}`))).Has("call_status", "needs_approval")
	s.hasHad("/refund", 1)
}

func TestRepeatOfAWriteWhoseConnectionClosed(t *testing.T) {
	t.Parallel()
	for name, giveUp := range map[string]func(Agent, PendingCall){
		"hangs up":  func(_ Agent, p PendingCall) { p.HangUp() },
		"times out": func(a Agent, p PendingCall) { p.Cancel(a, "McpError: MCP error -32001: Request timed out") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := openShop(t)
			first := s.agent.BeginCall("ship", `{"n": 1}`)
			<-s.backend.Held
			giveUp(s.agent, first)
			time.AfterFunc(20*time.Millisecond, s.backend.Release)
			s.agent.Call("ship", `{"n": 1}`).Has("isError", Absent, "content.#", "1")
			s.hasHad("/held/ship", 1)

			s.agent.Call("ship", `{"n": 1}`)
			s.agent.Call("ship", `{"n": 1}`)
			s.hasHad("/held/ship", 3)
		})
	}
}

func TestLostWriteIsForgottenAfterTenMinutes(t *testing.T) {
	t.Parallel()
	s := openShop(t)
	first := s.agent.BeginCall("ship", `{}`)
	<-s.backend.Held
	first.Cancel(s.agent, "timeout")
	<-first.Answered
	s.backend.Release()
	s.Await("/runs", "items.0.status", "completed")
	s.age()
	s.agent.Call("ship", `{}`)
	s.hasHad("/held/ship", 2)
}

func TestEqualWritesAtOnceAreBothMeant(t *testing.T) {
	t.Parallel()
	s := openShop(t)
	s.agent.BeginCall("ship", `{}`)
	<-s.backend.Held
	s.agent.BeginCall("ship", `{}`)
	<-s.backend.Held
	s.backend.Release()
	s.hasHad("/held/ship", 2)
}

func TestCancellationThatCrossesTheOutcome(t *testing.T) {
	t.Parallel()
	s := openShop(t)
	s.backend.Release()
	first := s.agent.BeginCall("ship", `{}`)
	<-first.Answered
	first.Cancel(s.agent, "timed out")
	s.agent.Call("ship", `{}`).Has("isError", Absent)
	s.hasHad("/held/ship", 1)
}

func TestCancellationAfterTheOutcomeThatIsNoTimeout(t *testing.T) {
	t.Parallel()
	s := openShop(t)
	s.backend.Release()
	first := s.agent.BeginCall("ship", `{}`)
	<-first.Answered
	first.Cancel(s.agent, "AbortError: This operation was aborted")
	s.agent.Call("ship", `{}`)
	s.hasHad("/held/ship", 2)
}

func TestCancellation(t *testing.T) {
	t.Parallel()
	s := openShop(t)
	waits := s.agent.BeginCall("refund", `{}`)
	s.Await("/runs", "items.0.status", "waiting")
	for _, stranger := range []Agent{s.agent.Connect("shop"), {Client: s.Client, Path: "shop", Session: s.agent.Session}} {
		waits.Cancel(stranger, "not mine")
	}
	s.Get("/inbox").Has("items.#", "1")
	waits.Cancel(s.agent, "the user has pressed Esc")
	<-waits.Answered
	s.Get("/runs").Has("items.0.status", "cancelled", "items.0.call_status", "denied")
	s.Get("/inbox").Has("items.#", "0")
	again := s.agent.BeginCall("refund", `{}`)
	s.Await("/runs", "items.#", "2")
	again.Cancel(s.agent, "")
	<-again.Answered

	inFlight := s.agent.BeginCall("ship", `{}`)
	<-s.backend.Held
	inFlight.Cancel(s.agent, "")
	<-inFlight.Answered
	s.Get("/runs").Has("items.0.status", "cancelled", "items.0.call_status", "outcome_unknown")
	s.age()
	time.AfterFunc(20*time.Millisecond, func() { s.answer(`{"action": "respond", "content": "It has shipped."}`) })
	s.agent.Call("ship", `{}`).Has("content.0.text", "It has shipped.")
	s.hasHad("/held/ship", 1)
	s.hasHad("/refund", 0)
}

func TestReadEndsWithItsRequest(t *testing.T) {
	t.Parallel()
	eachRevision(t, func(t *testing.T, connect func(Client, string, *sdk.ClientOptions) *sdk.ClientSession) {
		in := Start(t)
		ctx, giveUp := context.WithCancel(t.Context())
		stopped := make(chan struct{})
		in.MCP("m", mcptest.Tool{Name: "slow", ReadOnly: true, Handler: func(ctx context.Context, _ *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			giveUp()
			<-ctx.Done()
			close(stopped)
			return nil, ctx.Err()
		}})
		in.Toolset("shop", Bind("m"))
		_, err := connect(in.Client, "shop", nil).CallTool(ctx, &sdk.CallToolParams{Name: "slow"})
		expect.Error(t, err, "canceled")
		<-stopped
		in.Await("/runs", "items.0.status", "cancelled")
	})
}

func TestWriteInFlightIsDeliveredAsTheServerStops(t *testing.T) {
	t.Parallel()
	s := openShop(t)
	var calling sync.WaitGroup
	calling.Go(func() { s.agent.Call("ship", `{}`).Has("isError", Absent, "content.0.text", "~POST /held/ship") })
	<-s.backend.Held
	go func() {
		<-s.Runs.Stopping()
		s.backend.Release()
	}()
	s.Stop()
	calling.Wait()
}

func TestSeveralProcesses(t *testing.T) {
	t.Parallel()
	s := openShop(t)
	peer := s.StartPeer()
	elsewhere := s.agent.At(peer)

	withdrawn := s.agent.BeginCall("refund", `{"n": 1}`)
	s.Await("/runs", "items.0.status", "waiting")
	withdrawn.Cancel(elsewhere, "")
	s.Await("/runs", "items.0.status", "cancelled")

	lost := s.agent.BeginCall("ship", `{}`)
	<-s.backend.Held
	lost.HangUp()
	time.AfterFunc(20*time.Millisecond, s.backend.Release)
	elsewhere.Call("ship", `{}`).Has("isError", Absent)
	s.hasHad("/held/ship", 1)
	s.agent.Call("ship", `{}`)
	s.hasHad("/held/ship", 2)

	var approving sync.WaitGroup
	approving.Go(func() { s.answer(`{"action": "approve"}`) })
	elsewhere.Call("refund", `{"n": 2}`).Has("isError", Absent)
	approving.Wait()
	s.hasHad("/refund", 1)
}

func TestCallsOfTwoLabelsAreNoRepeats(t *testing.T) {
	t.Parallel()
	s := openShop(t, briefly)
	s.Toolset("shop", Tools(HTTPTool("refund", "post", s.backend.URL+"/live/refund", `"approval": true`)))
	s.Do("PUT /toolsets/shop/labels/staging", `{"version": 1}`)
	s.Do("PUT /toolsets/shop/labels/live", `{"version": 2}`)
	for _, path := range []string{"shop@staging", "shop@live", "shop@live"} {
		s.agent.Connect(path).Call("refund", `{}`)
	}
	s.Get("/runs").Has("items.#.toolset_version", `[2,1]`)
}

func TestRepeatOfAWriteThatMayHaveActedHasItsIdempotencyKey(t *testing.T) {
	t.Parallel()
	s := openShop(t)
	s.Toolset("shop", Tools(HTTPTool("ship", "post", s.backend.URL+"/held/ship", `"idempotent": true`)))
	withdrawn := s.agent.BeginCall("ship", `{}`)
	<-s.backend.Held
	withdrawn.Cancel(s.agent, "")
	<-withdrawn.Answered
	s.backend.Release()
	s.agent.Call("ship", `{}`).Has("isError", Absent)
	s.agent.Call("ship", `{}`).Has("isError", Absent)

	key := func(i int) string { return s.backend.Requests("/held/ship")[i].Get("Idempotency-Key") }
	expect.Equal(t, "the repeat has the first key", key(1) == key(0), true)
	expect.Equal(t, "the call after a success has it", key(2) == key(0), false)
}

func TestRunThatFailsBeforeItsCallIsSentIsNotJoinedForEver(t *testing.T) {
	t.Parallel()
	s := openShop(t, briefly)
	id := s.agent.Call("refund", `{}`).Field("_meta.toolroom/run-id")
	err := s.Runs.Update(t.Context(), s.Auth.Home(), id, func(tx *db.Tx, state *journal.State) error {
		approved := *state.Conversation.DirectCall()
		approved.Status = loop.Pending
		return s.Runs.Append(tx, state, journal.Entry{Status: run.Failed, Error: "out of luck", Calls: []loop.Call{approved}})
	})
	if err != nil {
		t.Fatal(err)
	}
	s.agent.Call("refund", `{}`).Has("isError", "true", "content.0.text", "This call has failed, and has changed nothing: out of luck")
	s.agent.Call("refund", `{}`).Has("_meta.toolroom/status", "needs_approval")
}

// A run is stored with its claim. If another process has claimed it since and died, the worker
// that was handed the first claim must not leave it running for ever.
func TestCallThatADeadProcessHasClaimed(t *testing.T) {
	t.Parallel()
	s := openShop(t, func(o *app.Options) { o.Limits.MaxToolCalls = 1 })
	s.agent.BeginCall("look", `{}`)
	<-s.backend.Held
	waitsForSlot := s.agent.BeginCall("ship", `{}`)
	id := s.Await("/runs", "items.#", "2").Field("items.0.id")
	s.Exec(`
		INSERT INTO journal (org_id, project_id, run_id, seq, entry, created_at)
		SELECT org_id, project_id, run_id, 3, entry, created_at FROM journal WHERE run_id = $1 AND seq = 2`, id)
	s.backend.Release()
	<-waitsForSlot.Answered
	s.Get("/runs/"+id).Has("status", "completed", "call_status", "ok")
	s.hasHad("/held/ship", 1)
}
