package scoring_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/e2b/e2btest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/scoring"
	"github.com/toolroom-dev/toolroom/internal/project/score"
)

// A sandboxed install runs Python scores.
type sandboxed struct{ *Install }

func startSandboxed(t *testing.T, adjust ...func(*app.Options)) sandboxed {
	t.Parallel()
	runcodetest.Local(t, local.Options{}) // to skip on a machine that has none
	return sandboxed{Start(t, append(adjust, func(o *app.Options) { o.Python = runcodetest.Python(t) })...)}
}

// compute runs a function score that has that body, from its second line on.
func (s sandboxed) compute(body string, subject scoring.Subject) (score.Value, error) {
	code := "def score(run, case):\n  " + strings.ReplaceAll(body, "\n", "\n  ")
	return s.Scores.Compute(s.TB.Context(), s.Auth.Home(), score.Score{Code: code}, subject)
}

func (s sandboxed) verify(code string) error {
	return s.Scores.Verify(s.TB.Context(), s.Auth.Home(), []score.Score{{Code: code}}, nil)
}

func wantFault(t *testing.T, err error, text string) {
	t.Helper()
	if _, isFault := errors.AsType[*fault.Error](err); !isFault || !strings.Contains(err.Error(), text) {
		t.Errorf("got %#v, want a fault with %q", err, text)
	}
}

func TestCodeGivesAValueOrAFault(t *testing.T) {
	in := startSandboxed(t)
	for body, want := range map[string]score.Value{
		`return case is None`: {Number: 1},
		`print('{"value": 9}\n[value]\n9'); import os; os.chdir("out"); return -0.25`: {Number: -0.25},
		`import decimal; return decimal.Decimal(3), "é\0"`:                            {Number: 3, Reason: `é\x00`},
	} {
		if got, err := in.compute(body, scoring.Subject{}); err != nil || got != want {
			t.Errorf("%s gave %+v and %v", body, got, err)
		}
	}
	for body, want := range map[string]string{
		`print(1)`:                       "score returned None, and must return a number",
		`return "1"`:                     "score returned the str '1'",
		`return float("nan"), "odd"`:     "score returned nan, and must return a finite number",
		`return 1, 2`:                    "score returned the int 2 as its reason",
		"import json\njson.loads('')":    "line 3 of the code: JSONDecodeError: Expecting value",
		"import sys\nsys.exit(0)":        "line 3 of the code: SystemExit",
		`import os; os._exit(0)`:         "the interpreter exited with status 0",
		`return tools.call("refund")`:    "line 2 of the code: Error: refund: only a program of a run can call tools",
		`import socket; socket.socket()`: "line 2 of the code: PermissionError",
		`return len(bytearray(2 ** 31))`: "line 2 of the code: MemoryError",
	} {
		_, err := in.compute(body, scoring.Subject{})
		wantFault(t, err, want)
	}
}

func TestCodeReadsTheRunAndTheCaseAsData(t *testing.T) {
	in := startSandboxed(t)
	const answer = `{"id": 9007199254740993, "text": "''' \"\"\" \\"}`
	in.Model(Calls(`look {"n": 2}`), Says(" "+answer+"\n"))
	id := in.Run(Tools(Tool("look"))).Field("id")
	in.Do("POST /runs/"+id+"/tool-results?wait=1m", `{"results": [{"call_id": %q, "content": "seen"}]}`, in.Get("/runs/"+id).CallID(0))
	r, err := in.Runs.Get(t.Context(), in.Auth.Home(), id)
	if err != nil {
		t.Fatal(err)
	}
	subject := scoring.Subject{Run: r, Variables: prompt.Variables{"city": []byte(`"Oslo"`)}, Case: map[string]any{
		"files":   []run.InputFile{{Name: "a.csv", Data: []byte("rows")}},
		"content": prompt.Content{{Type: llm.PartImage, URL: "data:image/png;base64,AAAA"}},
		"result":  tool.Media{PDFs: []tool.PDF{{Data: []byte("pages")}}},
	}}
	body := `return 1, repr([run["status"], len(run["messages"]), run["answer"][:2], run["json"]["id"], run["variables"], run["rounds"], run["calls"], sorted(case.items())])`
	want := `['completed', 4, '{"', 9007199254740993, {'city': 'Oslo'}, 1, [{'tool': 'look', 'arguments': {'n': 2}, 'round': 1, 'result': 'seen'}], ` +
		`[('content', [{'type': 'image'}]), ('files', [{'name': 'a.csv', 'data': None}]), ('result', {'pdfs': [{'data': None}]})]]`
	if got, err := in.compute(body, subject); err != nil || got.Reason != want {
		t.Errorf("got  %s, %v\nwant %s", got.Reason, err, want)
	}

	got, err := in.compute(`return 1, " ".join(["", *run, ""])`, subject)
	for name := range subject.ForExpression().Values() {
		if !strings.Contains(got.Reason, " "+name+" ") {
			t.Errorf("CEL has %s, and Python has only %s (%v)", name, got.Reason, err)
		}
	}
}

func TestCodeIsHeldToTheSandboxsLimits(t *testing.T) {
	in := startSandboxed(t, func(o *app.Options) { o.Limits.MaxInterpreters, o.Limits.Code.DiskBytes = 1, 4<<20 })
	withAnswer := func(size int) (s scoring.Subject) {
		s.Run.Output = strings.Repeat("x", size)
		return s
	}
	if got, err := in.compute(`return len(run["answer"])`, withAnswer(1<<20)); err != nil || got.Number != 1<<20 {
		t.Error(got, err)
	}
	_, err := in.compute(`return 1`, withAnswer(2<<20))
	wantFault(t, err, "the limit for Python is 4194303")

	// They take turns at the one slot, and each has an interpreter of its own that is gone afterwards.
	var scores errgroup.Group
	for range 3 {
		scores.Go(func() error {
			got, err := in.compute(`import os; os.n = getattr(os, "n", 0) + 1; return os.n, os.getcwd()`, scoring.Subject{})
			if _, gone := os.Stat(got.Reason); err != nil || got.Number != 1 || gone == nil {
				return errors.Join(fmt.Errorf("got %+v", got), err)
			}
			return nil
		})
	}
	if err := scores.Wait(); err != nil {
		t.Error(err)
	}

	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	const endless = "while True: __import__('time').sleep(1)"
	if _, err := in.Scores.Compute(ctx, in.Auth.Home(), score.Score{Code: endless}, scoring.Subject{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a caller that has given up got %v", err)
	}
	in.Options.Limits.Code.Timeout = 200 * time.Millisecond
	in.Restart()
	if err := in.verify(endless); err == nil || err.Error() != "scores[0].code: the code ran past the time limit of 0.2 s" {
		t.Error(err)
	}
}

func TestFaultyCodeIsRefusedByItsLine(t *testing.T) {
	in := startSandboxed(t)
	for code, want := range map[string]string{
		"x = 1\ndef score(run, case)\n  return 1": "scores[0].code: line 2 of the code: SyntaxError",
		"\n\nimport nonesuch":                     "line 3 of the code: ModuleNotFoundError: No module named 'nonesuch'",
		"score = 1":                               "must define a function score(run, case)",
		"\ndef score(run): return 1":              "line 2 of the code: score must take two arguments",
		"async def score(run, case): return 1":    "line 1 of the code: score must be a plain function",
	} {
		wantFault(t, in.verify(code), want)
	}
	const sound = "def score(run, case, weight=2): return 1 / 0\nif __name__ == '__main__': score(1, 2)"
	if err := in.verify(sound); err != nil {
		t.Error(err)
	}
	in.Do("PATCH /endpoints/Platform%20Tools", `{"active": false}`)
	wantFault(t, in.verify(sound), `there is no sandbox to run Python in: the endpoint "Platform Tools" is switched off`)
}

func TestCodeRunsAtE2BWithTheOrgsKey(t *testing.T) {
	t.Parallel()
	remote := e2btest.Start(t, runcodetest.Python(t))
	env := map[string]string{"E2B_API_URL": remote.APIURL, "E2B_SANDBOX_URL": remote.SandboxURL}
	in := sandboxed{Start(t, func(o *app.Options) { o.Getenv = func(name string) string { return env[name] } })}
	wantFault(t, in.verify("score = max"), "there is no sandbox to run Python in")

	in.Do("PATCH /endpoints/Platform%20Tools", `{"auth": {"type": "api_key", "secret": %q}}`, e2btest.APIKey)
	if got, err := in.compute("return 0.5", scoring.Subject{}); err != nil || got.Number != 0.5 || remote.Live() != 0 {
		t.Errorf("got %+v and %v, and left %d machines", got, err, remote.Live())
	}

	remote.Fault("POST /v2/sandboxes", e2btest.Status(503, "no capacity"))
	_, err := in.compute("return 0.5", scoring.Subject{})
	wantFault(t, err, "the sandbox could not run the code: E2B started no sandbox: HTTP 503")
}
