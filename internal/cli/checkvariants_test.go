package cli_test

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

// folder writes files, given as names and texts in turn, and returns the path of a name beside them.
func folder(t *testing.T, files ...string) (path func(name string) string) {
	t.Helper()
	dir := t.TempDir()
	path = func(name string) string { return filepath.Join(dir, name) }
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(path(files[i]), []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return path
}

// echoing returns an environment whose model says what it is asked. It has an outage for a
// question with "down" in it, and as fake/mute says only "no".
func echoing(t *testing.T) (env, *llmtest.Server) {
	fake := llmtest.Start(t, llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		switch {
		case strings.Contains(req.Last().Text, "down"):
			return llmtest.Turn{Status: 401, Error: "a bad key"}
		case req.Model == "mute":
			return Says("no")
		default:
			return Says(req.Last().Text)
		}
	})
	return env{"TOOLROOM_CONFIG": file(t, "config.yaml", fmt.Sprintf("providers: [{name: fake, kind: openai-chat, base_url: %q}]", fake.URL))}, fake
}

// questions returns a CSV file whose column q has q1, q2 and so on, and whose column kind has odd and even.
func questions(n int) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, "q%d,%s\n", i, []string{"even", "odd"}[i%2])
	}
	return "q,kind\n" + text.String()
}

const echoRows = "rows: {file: q.csv, expect: {answer: {contains: ['{{q}}']}}}\n"

// junitCounts returns each test suite of a file with its tests, failures, errors and skipped
// tests, once it has made sure that its attributes agree with its elements.
func junitCounts(t *testing.T, path string) string {
	t.Helper()
	var report struct {
		Suites []struct {
			Name     string   `xml:"name,attr"`
			Tests    int      `xml:"tests,attr"`
			Failures int      `xml:"failures,attr"`
			Errors   int      `xml:"errors,attr"`
			Skips    int      `xml:"skipped,attr"`
			Failed   []string `xml:"testcase>failure"`
			Errored  []string `xml:"testcase>error"`
			Skipped  []string `xml:"testcase>skipped"`
		} `xml:"testsuite"`
	}
	if err := xml.Unmarshal([]byte(textOf(t, path)), &report); err != nil {
		t.Fatal(err)
	}
	var counts []string
	for _, s := range report.Suites {
		if s.Failures != len(s.Failed) || s.Errors != len(s.Errored) || s.Skips != len(s.Skipped) {
			t.Errorf("the counts of %s are not those of its cases:\n%s", s.Name, textOf(t, path))
		}
		counts = append(counts, fmt.Sprint(s.Name, ": ", s.Tests, s.Failures, s.Errors, s.Skips))
	}
	return strings.Join(counts, "; ")
}

func same(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestAWorseVariantFailsTheCheckAndAnUnclearOneDoesNot(t *testing.T) {
	t.Parallel()
	e, _ := echoing(t)
	path := folder(t, "q.csv", questions(12), "echo.json", Asks("{{q}}"), "first.json", Asks("q1"), "s.yaml", `name: s
prompt: echo.json
variants: [{name: today}, {name: stuck, prompt: first.json}]
rows: {file: q.csv, tags: ['{{kind}}'], expect: {answer: {contains: ['{{q}}']}}}
scores: [{name: length, cel: size(answer)}]
`)
	out := e.run(t, "check", path("s.yaml"), "--junit", path("r.xml"), "--markdown", path("r.md")).exits(1, "stuck did worse than today").stdout
	if !strings.HasPrefix(out, "stuck is worse than today: of 12 cases it gains 0 and loses 11") {
		t.Errorf("the report does not answer first:\n%s", out)
	}
	expect.Contains(t, strings.Join(strings.Fields(out), " "),
		"today 100.0% 75.8% to 100.0% 0 -", "stuck 8.3% 1.5% to 35.4% -91.7 worse 0 -", "length today 2.25 ", "length stuck 2 ",
		"Lost by stuck (11) q2 the answer lacks a text (expect.answer.contains[0]) expected q2 got q1", "and 1 more",
		"tag today stuck even 100.0% of 6 0.0% of 6 odd 100.0% of 6 16.7% of 6")
	expect.Contains(t, textOf(t, path("r.md")), "### s has failed\n\nstuck is worse than today", "| stuck | 8.3% | 1.5% to 35.4% | -91.7 | worse | 0 |")
	same(t, junitCounts(t, path("r.xml")), "s / today: 12 0 0 0; s / stuck: 13 12 0 0")

	// Three cases lost are too few to tell, and a trial is no pass.
	trial := e.run(t, "check", path("s.yaml"), "--try", "4", "--json", "--junit", path("r.xml"), "--markdown", path("r.md")).exits(3).stdout
	if !gjson.Valid(trial) {
		t.Fatalf("stdout is not JSON alone:\n%s", trial)
	}
	same(t, gjson.Get(trial, `[paused_by,beyond_trial,variants.1.against_baseline.verdict,results.#,results.#(change=="lost")#.[variant,name]]|@ugly`).Raw,
		`["trial",16,"unclear",8,[["stuck","q2"],["stuck","q3"],["stuck","q4"]]]`)
	expect.Contains(t, textOf(t, path("r.md")), "### s is paused", "more cases would settle")
	same(t, junitCounts(t, path("r.xml")), "s / today: 5 0 1 0; s / stuck: 6 0 1 3")

	few := folder(t, "q.csv", questions(3), "s.yaml", "name: s\nprompt: "+path("echo.json")+"\n"+echoRows)
	e.run(t, "check", few("s.yaml"), "--against-model", "fake/mute", "--junit", few("r.xml")).exits(0)
	same(t, junitCounts(t, few("r.xml")), "s / baseline: 3 0 0 0; s / mute: 4 0 0 3")
	gains := e.run(t, "check", few("s.yaml"), "--model", "fake/mute", "--against-model", "fake/m").exits(1, "3 of 3 cases failed with baseline")
	expect.Contains(t, gains.stdout, "Gained by m (3)\n  q1\n  q2\n  q3\n", "Failed by baseline (3)")
}

func TestEachVariantOfAFlagIsTheBaselineWithOneChange(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Model(Says("1"), Says("2"), Says("3"), Says("4"), Says("5"), Says("6"), Says("7"), Says("8"))
	in.Do("POST /prompts", Prompt(`"name": "p"`))
	const suite = `{"name": "s", "cases": [{"name": "a"}],
		"variants": [{"name": "today", "prompt": "p", "model": "fake/own", "settings": {"temperature": 0.5}}, {"name": "other", "prompt": "p"}]}`
	in.Do("POST /suites", suite)
	path := folder(t, "s.json", suite, "b.json", Prompt(`"name": "b"`))
	server := env{"TOOLROOM_SERVER": in.URL, "TOOLROOM_TOKEN": in.Token}
	tested := func(args ...string) string {
		out := server.run(t, append([]string{"check", "--json"}, args...)...).exits(0, "only the first is checked").stdout
		return gjson.Get(out, "variants.#.[name,prompt,model,settings.temperature]|@ugly").Raw
	}

	same(t, tested("s", "--against-model", "fake/x", "--against-prompt", path("b.json"), "--against-prompt", "p@1", "--against-model", "fake/org/x"),
		`[["today","p","fake/own",0.5],["b.json","b","fake/own",0.5],["p:1","p","fake/own",0.5],["x","p","fake/x",0.5],["x (5)","p","fake/org/x",0.5]]`)
	same(t, tested(path("s.json"), "--prompt", path("b.json"), "--model", "fake/y", "--against-prompt", "p"),
		`[["baseline","b","fake/y",0.5],["p","p","fake/y",0.5]]`)
	server.run(t, "check", "t", "--against-prompt", "p").exits(2, `"t"`, "and no file of that name")
}

func TestTheModelOfTheFlagServesPromptFilesThatHaveNone(t *testing.T) {
	t.Parallel()
	path := folder(t, "bare.yaml", "messages: [{role: user, content: Go}]", "gone.json", Prompt(),
		"s.yaml", "{name: s, prompt: bare.yaml, variants: [{name: a}, {name: b, prompt: bare.yaml}, {name: c, prompt: gone.json}], cases: [{name: a}]}")
	out := env{}.run(t, "check", path("s.yaml"), "--model", "demo/scripted", "--json").exits(0).stdout
	same(t, gjson.Get(out, "variants.#.model").Raw, `["demo/scripted","demo/scripted","demo/scripted"]`)
}

func TestErrorsAreNoFailures(t *testing.T) {
	t.Parallel()
	e, _ := echoing(t)
	path := folder(t, "q.csv", "q\nup\ndown\n", "echo.json", Asks("{{q}}"), "down.json", Asks("down"), "s.yaml", "name: s\nprompt: echo.json\n"+echoRows)
	check := func(args ...string) outcome {
		return e.run(t, append([]string{"check", path("s.yaml"), "--junit", path("r.xml"), "--markdown", path("r.md")}, args...)...)
	}

	expect.Contains(t, check().exits(4, "errors left 1 of 2 cases with no verdict").stdout, "ok    up\nERROR down\n      the run has failed", "a bad key")
	same(t, junitCounts(t, path("r.xml")), "s: 2 0 1 0")
	expect.Contains(t, textOf(t, path("r.md")), "### s has no verdict", "#### Errors (1)")

	check("--model", "fake/mute").exits(1, "1 of 2 cases failed")
	same(t, junitCounts(t, path("r.xml")), "s: 2 1 1 0")

	paused := check("--against-prompt", path("down.json"), "--try", "1").exits(4, "1 of 1 cases of down.json with no verdict before the check paused")
	expect.Contains(t, paused.stdout, "Errors of down.json (1)")
	if strings.Contains(paused.stdout, "Lost") {
		t.Errorf("an error counts as a loss:\n%s", paused.stdout)
	}
}

// Each case passes, as the pass rate is 0. The second variant is behind only if its errors would have failed.
func TestAComparisonThatDependsOnErrorsDoesNotPass(t *testing.T) {
	t.Parallel()
	var turns atomic.Int32
	fake := llmtest.Start(t, llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		return []llmtest.Turn{Says(req.Last().Text), Says("no"), Says("no"), {Status: 401, Error: "a bad key"}}[(turns.Add(1)-1)%4]
	})
	e := env{"TOOLROOM_CONFIG": file(t, "config.yaml", fmt.Sprintf("providers: [{name: fake, kind: openai-chat, base_url: %q}]", fake.URL))}
	path := folder(t, "q.csv", questions(12), "echo.json", Asks("{{q}}"), "s.yaml", "name: s\nprompt: echo.json\nrepeat: 2\npass_rate: 0\n"+echoRows)
	e.run(t, "check", path("s.yaml"), "--against-model", "fake/other", "--concurrency", "1", "--junit", path("r.xml")).exits(4, "errors left the comparison of")
	expect.Contains(t, junitCounts(t, path("r.xml")), ": 13 0 1 0")
}

func TestAPassRateOfZeroLeavesOnlyTheComparisonToFail(t *testing.T) {
	t.Parallel()
	e, _ := echoing(t)
	path := folder(t, "q.csv", questions(8), "most.json", Asks("q1 q2 q3 q4 q5 q6"), "s.yaml", "name: s\nprompt: most.json\npass_rate: 0\n"+echoRows)
	expect.Contains(t, e.run(t, "check", path("s.yaml")).exits(0).stdout, "Failed within pass_rate (2)\n  row 8\n", "s: a rate of 75.0% on 8 of 8 cases")
	worse := e.run(t, "check", path("s.yaml"), "--against-model", "fake/mute", "--junit", path("r.xml")).exits(1, "mute did worse")
	expect.Contains(t, worse.stdout, "Lost by mute (6)\n  row 2\n    the answer lacks", "s / mute: a rate of 0.0% on 8 of 8 cases")
	same(t, junitCounts(t, path("r.xml")), "s / baseline: 8 0 0 0; s / mute: 9 1 0 0")
}

func TestALargeCheckHasAShortReport(t *testing.T) {
	t.Parallel()
	path := folder(t, "q.csv", questions(101), "s.yaml", "name: s\nprompt: {model: demo/scripted, messages: [{role: user, content: '{{q}}'}]}\n"+echoRows)
	out := env{}.run(t, "check", path("s.yaml"), "--junit", path("r.xml")).exits(1, "101 of 101 cases failed").stdout
	expect.Contains(t, out, "The pass rate is 0.0% on 101 cases", "Failed (101)\n  q1\n", "\n  q10\n", "and 91 more\n", "s: 0 of 101 cases passed")
	if strings.Contains(out, "q11") {
		t.Errorf("the report lists more than ten failures:\n%s", out)
	}
	same(t, junitCounts(t, path("r.xml")), "s: 101 101 0 0")
}

func TestUpdateKeepsTheNamesOfFilesAndWritesNoRow(t *testing.T) {
	t.Parallel()
	e, _ := echoing(t)
	const suite = `name: s
variants:
  - {name: today, prompt: echo.json}
  - {name: other, prompt: echo.json, model: fake/mute}
rows: {file: q.csv, expect: {answer: {equals: '{{want}}'}}}
cases:
  - name: written
    variables: {q: new}
    expect: {answer: {equals: old}}
`
	update := func(rows string) (outcome, string) {
		path := folder(t, "q.csv", "q,want\n"+rows, "echo.json", Asks("{{q}}"), "s.yaml", suite)
		return e.run(t, "check", path("s.yaml"), "--update"), textOf(t, path("s.yaml"))
	}
	done, text := update("a,a\n")
	done.exits(0, "Updated 1 of 2", "what today has done")
	same(t, text, strings.Replace(suite, "equals: old", "equals: new", 1))
	done, _ = update("down,down\nb,c\n")
	done.exits(1, `1 of 3 cases still fail, the first being "b"; it comes from a row of`)
	done, _ = update("down,down\n")
	done.exits(4, "Updated 1 of 2", "no verdict")

	path := folder(t, "q.csv", questions(1), "echo.json", Asks("{{q}}"), "s.yaml", "name: s\nprompt: echo.json\n"+echoRows)
	e.run(t, "check", path("s.yaml"), "--update").exits(2, "come from rows")
	e.run(t, "check", path("s.yaml"), "--update", "--against-model", "fake/x").exits(2, "--update: cannot go with --against")
}

func TestALiveMockGetsItsSecretAndItsEndpoint(t *testing.T) {
	t.Parallel()
	backend := StartBackend(t)
	notes := mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{{Name: "note"}}})
	fake := llmtest.Start(t, llmtest.OpenAIChat, llmtest.Turns(Calls(`find {}`, `pay {}`, `note {"n":1}`), Says("Done.")))
	keyed := func(name, secret string) string {
		return Tool(name, fmt.Sprintf(`"request": {"method": "get", "url": "%s/%s", "headers": {"X-Key": "{{secrets.%s}}"}}`, backend.URL, name, secret))
	}
	path := folder(t,
		"config.yaml", fmt.Sprintf("providers: [{name: fake, kind: openai-chat, base_url: %q}]\nmcpServers: {notes: {url: %q}}", fake.URL, notes.URL),
		"p.json", Prompt(Tools(keyed("pay", "PAY_KEY")), Bind("notes")),
		"s.json", fmt.Sprintf(`{"name": "s", "variants": [{"name": "v", "prompt": "p.json"}],
			"mocks": [{"tool": "pay", "result": "paid"}, {"tool": "note", "live": true}],
			"cases": [{"name": "a", %s, "mocks": [{"tool": "find", "live": true}],
				"expect": {"answer": {"cel": "calls.map(c, c.result) == ['GET /find', 'paid', '{\"n\":1}']"}}}]}`, Tools(keyed("find", "FIND_KEY"))))
	e := env{"TOOLROOM_CONFIG": path("config.yaml"), "FIND_KEY": "hush-hush-hush"}

	e.run(t, "check", path("s.json")).exits(2, "add --secret FIND_KEY")
	e.run(t, "check", path("s.json"), "--secret", "FIND_KEY", "--live").exits(2, "add --secret PAY_KEY")
	done := e.run(t, "check", path("s.json"), "--secret", "FIND_KEY").exits(0)
	same(t, done.stderr, "Calls of find and note are really sent, writes too, where a mock says live.\n")
	same(t, backend.Requests("/find")[0].Get("X-Key"), "hush-hush-hush")
	if len(backend.Requests("/pay")) > 0 {
		t.Error("a call that a mock answers was sent")
	}
}

func TestOnlyALiveMockHasAnEndpointAskedForItsTools(t *testing.T) {
	t.Parallel()
	var asked atomic.Bool
	notes := mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{{Name: "note"}}, Middleware: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			asked.Store(true)
			next.ServeHTTP(w, r)
		})
	}})
	path := folder(t,
		"config.json", fmt.Sprintf(`{"endpoints": [{"name": "orders", "kind": "http", "spec": %s}], "mcpServers": {"notes": {"url": %q}}}`, Spec(notes.URL), notes.URL),
		"orders.json", Asks("getOrder", Bind("orders")), "notes.json", Prompt(Bind("notes")),
		"s.yaml", "{name: s, model: demo/scripted, prompt: orders.json, mocks: [{tool: getOrder, result: sent}], cases: [{name: a, expect: {answer: {contains: [sent]}}}]}")
	e := env{"TOOLROOM_CONFIG": path("config.json")}

	e.run(t, "check", path("s.yaml")).exits(0)
	e.run(t, "check", path("s.yaml"), "--prompt", path("notes.json")).exits(2, `the tools of "notes" are not known yet`)
	if asked.Load() {
		t.Error("a check with no live mock has contacted an endpoint")
	}
}

func TestAFaultyPartOfASuiteIsRefusedByItsFileAndLine(t *testing.T) {
	t.Parallel()
	e, fake := echoing(t)
	const start = "name: s\nprompt: echo.json\ncases: [{name: a, variables: {q: a}}]\n"
	for _, c := range []struct{ want, more, flags string }{
		{"s.yaml: line 5: scores[0].cel", "scores:\n- {name: n, cel: anser}", ""},
		{"s.yaml: line 3: cases[0].variables", "scores:\n- {name: n, judge: {model: fake/m, question: 'Is it {{n}}?'}}", ""},
		{"s.yaml: line 5: mocks[0].tool", "mocks:\n- {tool: none, result: 1}", ""},
		{"s.yaml: line 6: variants[1].model", "variants:\n- name: a\n- {name: b, model: nobody/m}", ""},
		{"s.yaml: line 5: variants[0].prompt: open", "variants:\n- {name: a, prompt: missing.yaml}", ""},
		{"bad.yaml: line 2: model", "variants:\n- {name: a, prompt: bad.yaml}", ""},
		{"s.yaml: line 5: rows.file: open", "rows:\n  file: missing.csv", ""},
		{"s.yaml: line 4: rows: q.csv: line 3", "rows: {file: q.csv, types: {n: number}}", ""},
		{"s.yaml: line 7: rows.expect.answer.cel: q.csv: line 2", "rows:\n  file: q.csv\n  expect:\n    answer: {cel: anser}", ""},
		{"s.yaml: line 7: rows.mocks[0].tool: q.csv: line 2", "rows:\n  file: q.csv\n  mocks:\n  - {tool: none, result: 1}", ""},
		{"s.yaml: line 6: rows.user.model: q.csv: line 2", "rows:\n  file: q.csv\n  user: {model: nobody/m, goal: Win.}", ""},
		{"s.yaml: line 4: rows.file: ", "rows: {file: big.csv}", "--max-request-bytes 1024"},
		{"s.yaml: line 5: variants[0].model", "variants:\n- {name: a, model: nobody/m}", "--against-model fake/m"},
		{"bad.yaml: line 2: model", "", "--against-prompt ./bad.yaml"},
		{`no prompt "nothing", and no file`, "", "--against-prompt nothing"},
		{"--against-model: there is no provider", "", "--against-model nobody/m"},
		{"--against-model: must not be empty", "", "--against-model="},
		{"--markdown: must be a file, and not", "rows: {file: q.csv}", "--markdown ./q.csv"},
		{"--junit: must be a file, and not", "", "--against-prompt ./bad.yaml --junit ./bad.yaml"},
		{"--markdown: must not be the file of --junit", "", "--markdown ./r --junit ./r"},
	} {
		path := folder(t, "s.yaml", start+c.more, "echo.json", Asks("{{q}}"), "q.csv", "q,n\nb,1\nc,many\n", "big.csv", questions(200),
			"bad.yaml", "messages: [{role: user, content: Go}]\nmodel: nobody/m")
		args := []string{"check", path("s.yaml"), "--json"}
		for flag := range strings.FieldsSeq(c.flags) {
			if strings.HasPrefix(flag, "./") {
				flag = path(flag)
			}
			args = append(args, flag)
		}
		e.run(t, args...).exits(2, c.want).prints("")
	}
	if len(fake.Requests()) > 0 {
		t.Error("a faulty suite reached the model")
	}
}
