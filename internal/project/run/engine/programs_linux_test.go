package engine_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/picture/picturetest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/e2b/e2btest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
)

func TestMain(m *testing.M) {
	local.Main()
	os.Exit(m.Run())
}

// A shop is an install with a sandbox and an MCP server. Its tools echo their arguments: "order"
// reads, "refund" writes, and "ship" writes but does not answer until shipped is closed.
type shop struct {
	*Install
	shipping chan struct{} // gets a value as each call of ship arrives
	shipped  chan struct{}

	mu     sync.Mutex
	writes []string
}

func startShop(t *testing.T, adjust ...func(*app.Options)) *shop {
	t.Parallel()
	runcodetest.Local(t, local.Options{}) // to skip on a machine that has none
	s := &shop{shipping: make(chan struct{}, 8), shipped: make(chan struct{})}
	s.Install = Start(t, append(adjust, func(o *app.Options) { o.Python = runcodetest.Python(t) })...)
	write := func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		s.mu.Lock()
		s.writes = append(s.writes, string(req.Params.Arguments))
		s.mu.Unlock()
		if req.Params.Name == "ship" {
			s.shipping <- struct{}{}
			select {
			case <-s.shipped:
			case <-t.Context().Done():
			}
		}
		return mcptest.Echo(ctx, req)
	}
	s.MCP("shop",
		mcptest.Tool{Name: "order", ReadOnly: true, Schema: `{"type": "object", "properties": {"id": {"type": "integer"}, "team": {"type": "string"}}}`},
		mcptest.Tool{Name: "refund", Handler: write}, mcptest.Tool{Name: "ship", Handler: write}, mcptest.Tool{Name: "direct", ReadOnly: true})
	return s
}

func (s *shop) wantWrites(n int) {
	s.TB.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.writes) != n {
		s.TB.Fatalf("the shop has had the writes %q, want %d", s.writes, n)
	}
}

func (s *shop) decide(run Reply, call int, members string) Reply {
	s.TB.Helper()
	return s.Do("POST "+run.Path()+"/decisions?wait=1m", `{"decisions": [{"call_id": %q, %s}]}`, run.CallID(call), members)
}

// shopFromCode returns the bindings of a prompt whose programs may call all tools but "direct".
func shopFromCode(approval string) string {
	return fmt.Sprintf(`"bindings": [
		{"endpoints": [{"endpoint": "Platform Tools"}, {"endpoint": "shop", "tools": ["direct"]}]},
		{"from_code": true, "endpoints": [{"endpoint": "shop", "tools": ["order", "refund", "ship"], "approval": %q, "fixed": {"team": "blue"}}]}]`, approval)
}

func program(code string) string { return fmt.Sprintf(`run_code {"code": %q}`, code) }

func TestAProgramCallsToolsWithOneSlot(t *testing.T) {
	s := startShop(t, func(o *app.Options) { o.Limits.MaxToolCalls = 1 })
	fake := s.Model(Calls(`order {"id": 1}`, program(`
print(sum(order["id"] for order in tools.call_many(("order", {"id": 2**64 + n}) for n in range(3))))
big = tools.call("refund", {"why": "private" * 20_000})
print(len(big["why"]), tools.call("order")["team"])
for name, arguments in ("nothing", {}), ("direct", {}), ("run_code", {"code": "1"}), ("order", {"id": "x"}), ("order", {"id": {1}}):
    try: tools.call(name, arguments)
    except tools.Error as error: print(error)`)), Says("Done."))
	run := s.Run(shopFromCode("none")).Has("status", "completed", "rounds", "1",
		"tool_calls.#.status", `["ok","ok","ok","ok","ok","ok","ok","invalid","invalid","invalid","invalid","invalid"]`,
		"tool_calls.0.parent_id", Absent, "tool_calls.5.truncated", "true")
	run.Has("tool_calls.2.parent_id", run.CallID(1), "tool_calls.11.parent_id", run.CallID(1))
	for _, want := range []string{
		"55340232221128654851\n140000 blue\n", `unknown tool "nothing"; a program may call order, refund, ship`,
		"has no from_code", "cannot call the tool that runs it", "order: ", "they hold a set",
	} {
		run.Has("tool_calls.1.result", "~"+want)
	}
	last := fake.Requests()[1]
	if results := last.Results(); len(results) != 2 || strings.Contains(results[1].Text, "private") {
		t.Errorf("the model has read %.300v", results)
	}
	for _, offered := range last.Tools {
		if offered.Name == "run_code" && !strings.Contains(offered.Description, "these tools of shop: order, refund, ship.") {
			t.Errorf("the model was told %s", offered.Description)
		}
	}
	s.Get("/tool-calls?tool=order").Has("items.#", "7")

	s.Send("POST /runs", `{"prompt": `+Prompt(`"bindings": [{"from_code": true, "endpoints": [{"endpoint": "shop"}]}]`)+`}`).
		Refused(422, "bindings[0].from_code: needs the tool run_code")
}

func TestAProgramWaitsForPeopleWithoutAnInterpreter(t *testing.T) {
	s := startShop(t)
	s.Model(
		Calls(program("import os, time, uuid\nkey = [str(uuid.uuid4()), time.time()]\ntools.call('order', {'id': 1, 'key': key})\nprint(os.getcwd())")),
		Calls(program(`
with open("out/log", "a") as log:
    for n in range(3):
        try: print(tools.call("refund", {"n": n, "key": key, "at": time.time()})["n"], file=log)
        except tools.Error as error: print(error, file=log)
print(open("out/log").read())`)),
		Says("Done."))
	run := s.Run(shopFromCode("writes")).Has("status", "waiting", "tool_calls.#.status", `["ok","ok","pending","needs_approval"]`)
	if _, err := os.Stat(strings.TrimPrefix(run.Field("tool_calls.0.result"), "[stdout]\n")); !os.IsNotExist(err) {
		t.Errorf("the interpreter's folder is still there: %v", err)
	}
	s.Get("/inbox").Has("items.#", "1")

	run = s.decide(run, 3, `"approve": true`).Has("tool_calls.4.status", "needs_approval")
	s.Restart()
	run = s.decide(run, 4, `"approve": true, "arguments": {"n": 10}`)
	run = s.decide(run, 5, `"approve": false, "reason": "enough"`).
		Has("status", "completed", "tool_calls.#.status", `["ok","ok","ok","ok","ok","denied"]`, "tool_calls.2.attempts", "1",
			"tool_calls.2.result", "~[stdout]\n0\n10\nrefund: a person denied this call: enough\n", "tool_calls.2.result", "~Kept out/log",
			"tool_calls.2.result", `~to {"n":10}]`)
	run.Has("tool_calls.5.arguments.key", run.Field("tool_calls.1.arguments.key")).Lacks("are gone")
	s.wantWrites(2)
}

func TestAProgramWaitsAndHasFilesOnE2B(t *testing.T) {
	remote := e2btest.Start(t, runcodetest.Python(t))
	env := map[string]string{"E2B_API_URL": remote.APIURL, "E2B_SANDBOX_URL": remote.SandboxURL, "E2B_API_KEY": e2btest.APIKey}
	s := startShop(t, func(o *app.Options) { o.Getenv = func(name string) string { return env[name] } })
	s.Model(Calls(
		program("import uuid\nkey = str(uuid.uuid4())\nwith open('out/log', 'a') as f: f.write(open('a').read())"),
		program("with open('out/log', 'a') as f: f.write(tools.call('refund', {'key': key, 'n': 'B'})['n'])")), Says("Done."))
	run := s.Do("POST /runs?wait=1m", `{"prompt": %s, "files": [{"name": "a", "data": "QQ=="}]}`, Prompt(shopFromCode("writes"))).
		Has("tool_calls.#.status", `["ok","pending","needs_approval"]`)
	if remote.Live() != 0 {
		t.Error("the waiting run has a machine")
	}
	s.Get("/endpoints/Platform%20Tools/tools").Has("items.0.description", "~no network, pip") // as only E2B's says
	s.decide(run, 2, `"approve": true`).Has("status", "completed", "tool_calls.#.status", `["ok","ok","ok"]`)
	if got := s.Send("GET "+run.Path()+"/files/log", "").Body; got != "AB" {
		t.Errorf("the file has %q", got)
	}
	s.wantWrites(1)
}

func TestAProgramPassesAFileFromToolToTool(t *testing.T) {
	s := startShop(t)
	file := base64.StdEncoding.EncodeToString([]byte(picturetest.Padded(5000)))
	s.Model(Calls(program("tools.call('refund', tools.call('order', {'photo': '"+file+"'}))['team']")), Says("Done."))
	s.Run(shopFromCode("none")).Has("tool_calls.0.status", "ok", "tool_calls.2.arguments.photo", file)
}

func TestAWriteInFlightAtARestartIsNotSentAgain(t *testing.T) {
	s := startShop(t)
	s.Model(Calls(program("import random\ntools.call('refund', {'n': random.random()})\nprint(tools.call('ship'))"), program("1")), Says("Done."))
	path := s.Begin(shopFromCode("none"))
	<-s.shipping
	s.Restart()
	run := s.Wait(path).Has("status", "waiting", "tool_calls.#.status", `["pending","pending","ok","outcome_unknown"]`)
	s.Do("POST "+path+"/tool-results?wait=1m", `{"results": [{"call_id": %q, "content": "shipped"}]}`, run.CallID(3)).
		Has("status", "completed", "tool_calls.0.result", "[stdout]\nshipped")
	s.wantWrites(2)
}

func TestDrainingLetsAProgramsCallEndAndBeginsNoOther(t *testing.T) {
	s := startShop(t, func(o *app.Options) { o.Grace = time.Minute })
	s.Model(Calls(program("print(tools.call('ship', {'n': 1}), tools.call('refund', {'n': 2}))")), Says("Done."))
	path := s.Begin(shopFromCode("none"))
	<-s.shipping
	s.Runs.Drain()
	close(s.shipped)
	s.Stop()
	s.wantWrites(1)
	s.Restart()
	s.Wait(path).Has("status", "completed", "tool_calls.0.result", "[stdout]\n{'n': 1} {'n': 2}")
	s.wantWrites(2)
}

func TestAProgramThatTakesAnotherPathIsEnded(t *testing.T) {
	s := startShop(t)
	s.Model(Calls(program("import os\ntools.call('refund', {'by': os.getpid()})\ntools.call('ship')")), Calls(`order {}`, `refund {}`))
	path := s.Begin(shopFromCode("none"))
	<-s.shipping
	s.Restart()
	s.decide(s.Wait(path), 2, `"approve": false`).Has("status", "waiting",
		"tool_calls.#.status", `["error","ok","denied","ok","needs_approval"]`, "tool_calls.4.held_because", "diverged",
		"tool_calls.0.error", "~took another path", "tool_calls.0.error", "~\nship {}: denied, but it may have taken effect")
	s.wantWrites(2)
}

func TestCancellationInTheMiddleOfAProgram(t *testing.T) {
	s := startShop(t, func(o *app.Options) { o.Limits.MaxInterpreters = 1 })
	s.Model(Calls(program("tools.call('ship')\ntools.call('refund')")), Calls(program("1")), Says("Done."))
	path := s.Begin(shopFromCode("none"))
	<-s.shipping
	s.Do("POST "+path+"/cancel", "").Has("status", "cancelled", "tool_calls.#.status", `["denied","outcome_unknown"]`,
		"tool_calls.0.attempts", "1", "tool_calls.0.error", "~in the middle of the program")
	s.Run(shopFromCode("none")).Has("status", "completed")
	s.wantWrites(1)
}

func TestAProgramThatNeverStopsCalling(t *testing.T) {
	s := startShop(t, func(o *app.Options) { o.Limits.Code.Timeout = time.Second })
	s.Model(Calls(program(`
tools.call("refund", {"n": 1})
tools.call_many([("nothing", {})] * 999, return_exceptions=True)
try: tools.call("order")
except tools.Error as error: print(error)
while True:
    try: tools.call("refund")
    except tools.Error: pass`)), Says("Done."))
	s.Run(shopFromCode("none")).Has("status", "completed", "tool_calls.#", "1001",
		"tool_calls.0.error", "~time limit of 1 s", "tool_calls.0.error", "~the limit is 1000 calls", "tool_calls.0.error", "~\nrefund {\"n\":1}: ok")
	s.wantWrites(1)
}

func TestAForkNeverSendsTheWritesOfTheProgramsThatItKeeps(t *testing.T) {
	s := startShop(t)
	writes := Calls(program("import uuid\nkey = tools.call('refund', {'key': str(uuid.uuid4())})['key']"))
	reads := Calls(program("print(key, uuid.uuid4())"))
	s.Model(writes, reads, Says("Done."), reads, Says("Live."), writes, Says("Recorded."))
	run := s.Run(shopFromCode("none"))
	key, drawn, _ := strings.Cut(run.Field("tool_calls.2.result"), " ")

	s.Do("POST "+run.Path()+"/fork?wait=1m", `{"round": 1, "tools": "live"}`).Has("output", "Live.", "tool_calls.2.result", "~"+key).Lacks(drawn)
	s.Do("POST "+run.Path()+"/fork?wait=1m", `{"round": 0, "tools": "recorded"}`).Has("output", "Recorded.", "tool_calls.#.recorded", "[true]")
	s.wantWrites(1)
}

func TestFilesOutlastAnInterpreterWhoseVariablesDoNot(t *testing.T) {
	s := startShop(t)
	s.Model(
		Calls(program("x = 1\nopen('out/all', 'w').write(open('a').read())\n1/0")), Says("Started."),
		Calls(program("with open('out/all', 'a') as f: f.write(open('a').read() + open('b').read())\nx")), Says("Added."))
	run := s.Do("POST /runs?wait=1m", `{"prompt": %s, "files": [{"name": "a", "data": "QQ=="}]}`, Prompt(Bind("Platform Tools"))).
		Has("tool_calls.0.error", "~Kept out/all (1 bytes)")
	s.Restart()
	s.Do("POST "+run.Path()+"/messages?wait=1m", `{"content": "More", "files": [{"name": "b", "data": "Qg=="}]}`).
		Has("tool_calls.1.error", "~earlier calls are gone", "tool_calls.1.error", "~NameError")
	if got := s.Send("GET "+run.Path()+"/files/all", "").Body; got != "AAB" {
		t.Errorf("the file has %q", got)
	}
}

func TestAnEarlierProgramRunsAgainWithTheFilesThatItHad(t *testing.T) {
	s := startShop(t)
	s.Model(
		Calls(program("import os\nhad = os.path.exists('b')\nwith open('out/log', 'a') as f: f.write('1')")), Says("Started."),
		Calls(program("had, open('b').read(), open('out/log').read()")), Says("Read."))
	run := s.Run(shopFromCode("none"))
	s.Do("POST "+run.Path()+"/messages?wait=1m", `{"content": "More", "files": [{"name": "b", "data": "Qg=="}]}`).
		Has("tool_calls.1.result", "[value]\n(False, 'B', '1')")
}

func TestProgramOfAToolsetsClient(t *testing.T) {
	s := startShop(t, func(o *app.Options) { o.Limits.MCPHoldTime = time.Millisecond })
	s.Toolset("shop", shopFromCode("writes"))
	agent := s.Connect("shop")
	arguments := fmt.Sprintf(`{"code": %q}`, `print(tools.call("order", {"id": 7}), tools.call("refund", {}))`)

	run := s.Get(RunOf(agent.Call("run_code", arguments).Has("isError", "true", "content.0.text", "~The program's call of refund has not been sent")))
	s.decide(run, 2, `"approve": true`).Has("status", "completed", "call_status", "ok", "tool", "run_code")
	agent.Call("run_code", arguments).Has("isError", Absent, "content.0.text", "~{'id': 7, 'team': 'blue'} {}")
	s.wantWrites(1)
}

func TestProgramThatMayWriteIsAWriteToAToolsetsClient(t *testing.T) {
	s := startShop(t, func(o *app.Options) { o.Limits.MCPHoldTime = time.Millisecond })
	const hint = `result.tools.#(name=="run_code").annotations.readOnlyHint`
	s.Toolset("alone", Bind("Platform Tools"))
	s.Connect("alone").Ask("tools/list", `{}`).Has(hint, "true")
	s.Toolset("shop", shopFromCode("none"))
	agent := s.Connect("shop")
	arguments := func(id int) string {
		return fmt.Sprintf(`{"code": %q}`, fmt.Sprintf(`tools.call("refund", {"id": %d}); print(tools.call("ship", {}))`, id))
	}

	withdrawn := agent.BeginCall("run_code", arguments(1))
	<-s.shipping
	withdrawn.Cancel(agent, "")
	<-withdrawn.Answered
	lost := agent.BeginCall("run_code", arguments(2))
	<-s.shipping
	lost.HangUp()
	close(s.shipped)
	agent.Call("run_code", arguments(2)).Has("isError", Absent)
	s.wantWrites(4)

	// However long ago that was, a person has yet to find out what became of its write.
	s.Exec(`UPDATE undelivered_calls SET seen_at = 0`)
	s.Exec(`UPDATE runs SET outcome = '{}'`)
	agent.Call("run_code", arguments(1)).Has("content.0.text", "~The program's call of ship got no answer")
	s.wantWrites(4)
	agent.Ask("tools/list", `{}`).Has(hint, "false")
}
