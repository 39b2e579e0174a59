package fork_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
)

func TestMain(m *testing.M) {
	local.Main()
	os.Exit(m.Run())
}

func startWithSandbox(t *testing.T) *Install {
	t.Parallel()
	runcodetest.Local(t, local.Options{}) // to skip on a machine that has none
	return Start(t, func(o *app.Options) { o.Python = runcodetest.Python(t) })
}

func program(code string) llmtest.Turn { return Calls(fmt.Sprintf(`run_code {"code": %q}`, code)) }

func shopFromCode(approval string) string {
	return fmt.Sprintf(`"bindings": [{"endpoints": [{"endpoint": "Platform Tools"}]},
		{"from_code": true, "endpoints": [{"endpoint": "shop", "approval": %q}]}]`, approval)
}

// A suite's replay and the index of calls are tested here too, as the sandbox is slow to start.
func TestAProgramsCallsAreNotMadeAgain(t *testing.T) {
	in := startWithSandbox(t)
	shop := in.OpenAPI("shop")
	in.Provider("fake", llmtest.OpenAIChat, inTurn(
		program(`note = tools.call("addNote", {"text": open("a.txt").read()}); open("out/b.txt", "w").write("made")`), program(`print(note)`)))
	origin := in.Do("POST /runs?wait=1m", `{"prompt": %s, "files": [{"name": "a.txt", "data": "Z2l2ZW4="}]}`, Prompt(shopFromCode("none"))).
		Has("output", "~given", "tool_calls.#.name", `["run_code","addNote","run_code"]`)
	in.Get("/tool-calls?tool=addNote").Has("items.#.parent_id", fmt.Sprintf("[%q]", origin.CallID(0)))
	if table := in.Get("/tool-calls/export?format=jsonl&tool=addNote"); !strings.Contains(table.Body, `"parent_id":"`+origin.CallID(0)) {
		t.Errorf("the export is %s", table.Body)
	}

	live := fork(in, origin, `{"round": 1, "tools": "live"}`).Has("output", origin.Field("output"), "tool_calls.1.parent_id", origin.CallID(0))
	recorded := fork(in, origin, `{}`).Has("output", origin.Field("output"), "tool_calls.#.name", `["run_code","run_code"]`)
	for _, forked := range []Reply{live, recorded} {
		compare(in, origin, forked).Has("changed", "[]").Lacks("first_difference")
		if given, made := in.Get(forked.Path()+"/input-files/a.txt").Body, in.Get(forked.Path()+"/files/b.txt").Body; given != "given" || made != "made" {
			t.Errorf("the fork's files hold %q and %q", given, made)
		}
	}
	fork(in, origin, `{"round": 2, "prompt": %s}`, Prompt()).Has("warnings.0", "~the files that the run was given cannot be read")
	in.Send("POST "+origin.Path()+"/fork", fmt.Sprintf(`{"round": 1, "results": [{"call_id": %q, "content": "x"}]}`, origin.CallID(1))).
		Refused(422, "a program made this call")

	origin = in.Do("POST "+origin.Path()+"/messages?wait=1m", `{"content": "More", "files": [{"name": "empty", "data": ""}]}`)
	fork(in, origin, `{"turn": 4}`).Has("input_files.#.name", `["a.txt","empty"]`)
	in.Do("POST /suite-recordings", `{"name": "s", "runs": [%q]}`, origin.Field("id")).Has(
		"document.cases.0.files", `[{"name":"a.txt","data":"Z2l2ZW4="},{"name":"empty","data":"","follow_up":1}]`,
		"document.cases.0.expect.calls.#.tool", `["run_code","run_code"]`, "document.cases.0.recording.#", "2")
	check := in.Do("POST /suite-checks?wait=1m", `{"suite": "s"}`).Has("status", "passed")
	in.Get("/runs/"+in.Get("/suite-checks/"+check.Field("id")+"/results").Field("items.0.tries.0.run_id")).
		Has("input_files.#.name", `["a.txt","empty"]`, "output", origin.Field("output"))
	if writes := len(shop.Requests("/notes")); writes != 1 {
		t.Errorf("the write was sent %d times", writes)
	}
}

func TestAForkLeavesAnUnfinishedProgramToAPerson(t *testing.T) {
	in := startWithSandbox(t)
	shop := in.OpenAPI("shop")
	in.Provider("fake", llmtest.OpenAIChat, inTurn(program(`tools.call("getOrder", {"id": 1}); tools.call("addNote", {"text": "x"})`)))
	origin := in.Run(shopFromCode("writes")).Has("tool_calls.#.status", `["pending","ok","needs_approval"]`)

	forked := fork(in, origin, `{"round": 1, "tools": "live"}`).Has("tool_calls.#.status", `["needs_response","ok"]`).Lacks(origin.CallID(0))
	forked.Has("tool_calls.1.parent_id", forked.CallID(0))
	in.Do("POST "+forked.Path()+"/tool-results?wait=1m", `{"results": [{"call_id": %q, "content": "typed"}]}`, forked.CallID(0)).Has("output", "typed")
	if reads, writes := len(shop.Requests("/orders/1")), len(shop.Requests("/notes")); reads != 1 || writes != 0 {
		t.Errorf("there were %d reads and %d writes", reads, writes)
	}
}

// This is here, and not with the other tests of suites, as the sandbox needs a TestMain.
func TestMocksAnswerTheCallsOfAProgramThatIsRun(t *testing.T) {
	in := startWithSandbox(t)
	shop := in.OpenAPI("shop")
	in.Provider("fake", llmtest.OpenAIChat, inTurn(
		program(`print([tools.call("getOrder", {"id": n}) for n in (1, 1, 2, 3, 4)])`), program(`tools.call("addNote", {"text": "x"})`)))
	in.Provider("side", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn { return Says("made up") })
	check := in.Do("POST /suite-checks?wait=1m", `{"suite": {"name": "s", "prompt": %s, "cases": [{"name": "c",
		"recording": [{"tool": "getOrder", "arguments": {"id": 1}, "result": "recorded"}],
		"mocks": [{"tool": "run_code", "live": true}, {"tool": "getOrder", "when": "arguments.id == 2", "simulate": {"model": "side/m"}},
			{"tool": "getOrder", "result": "twice", "times": 2}, {"tool": "getOrder", "result": "later"}]}]}}`, Prompt(shopFromCode("none")))
	results := in.Get("/suite-checks/"+check.Field("id")+"/results").Has("items.0.tries.0.divergences.0.message", "~no result for this call of addNote")
	in.Get("/runs/"+results.Field("items.0.tries.0.run_id")).Has("tool_calls.0.result", "~['recorded', 'twice', 'made up', 'twice', 'later']")
	if sent := len(shop.Requests("/orders/1")) + len(shop.Requests("/notes")); sent != 0 {
		t.Errorf("%d calls were sent", sent)
	}
}
