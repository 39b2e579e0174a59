// Package runcodetest helps tests and benchmarks to call run_code as the loop does.
package runcodetest

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/base/testenv"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
)

// Python returns $TEST_SANDBOX_PYTHON, or else the system's own Python.
func Python(tb testing.TB) string {
	tb.Helper()
	return testenv.Program(tb, cmp.Or(os.Getenv("TEST_SANDBOX_PYTHON"), "/usr/bin/python3"))
}

// Local opens the local sandbox for the length of the test, around Python unless
// the options name another. TestMain must have called local.Main.
func Local(tb testing.TB, options local.Options) runcode.Sandbox {
	tb.Helper()
	if options.Python == "" {
		options.Python = Python(tb)
	}
	options.Limits = cmp.Or(options.Limits, runcode.DefaultLimits())
	sandbox, err := local.Open(tb.Context(), options)
	if err != nil {
		// A machine that lacks Landlock or Python may skip the test. A failed self-test is a fault.
		if unavailable, ok := errors.AsType[*runcode.UnavailableError](err); ok && unavailable.SelfTestFailed {
			tb.Fatal(err)
		}
		testenv.Missing(tb, "%v", err)
	}
	tb.Cleanup(func() {
		if err := sandbox.Close(); err != nil {
			tb.Error(err)
		}
	})
	return sandbox
}

// Manager returns a Manager with the default bounds, for the length of the test.
func Manager(tb testing.TB) *runcode.Manager {
	manager := runcode.NewManager(runcode.DefaultMaxInterpreters, runcode.DefaultIdle)
	tb.Cleanup(manager.Close)
	return manager
}

// A Run makes the calls of one run, one after another.
type Run struct {
	runcode.Run
	Tool tool.Tool
	// Program, if set, goes with the next call, and then has the backend's report.
	Program *tool.Program

	tb      testing.TB
	follows string
}

// NewRun returns an interactive run that has made no call.
func NewRun(tb testing.TB, manager *runcode.Manager, sandbox runcode.Sandbox) *Run {
	r := &Run{Run: runcode.Run{ID: rand.Text(), Priority: pool.Interactive}, tb: tb}
	r.Use(manager, sandbox)
	return r
}

// Use sends the run's next calls to a Manager, as a worker that takes it up would.
func (r *Run) Use(manager *runcode.Manager, sandbox runcode.Sandbox) {
	manager.Prepare(&r.Tool, r.Run, sandbox.Facts().Limits)
	r.Tool.Backend = manager.Backend(sandbox, r.Run)
}

// Call makes one attempt at a new call.
func (r *Run) Call(ctx context.Context, code string) (tool.Result, error) {
	arguments, err := json.Marshal(map[string]string{"code": code})
	if err != nil {
		return tool.Result{}, err
	}
	release, err := r.Tool.Reserve(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	defer release()
	ctx, cancel := context.WithTimeout(ctx, r.Tool.Timeout())
	defer cancel()
	call := tool.Call{ID: rand.Text(), Arguments: arguments, Follows: r.follows, Program: r.Program}
	r.Program = nil
	r.follows = call.ID
	return r.Tool.Backend.Call(ctx, call)
}

// OK returns the result of code that must succeed.
func (r *Run) OK(code string) tool.Result {
	r.tb.Helper()
	result, err := r.Call(r.tb.Context(), code)
	if err != nil {
		r.tb.Fatalf("%.500s\nfailed: %.2000s", code, err)
	}
	return result
}

// Want checks the text that code gives.
func (r *Run) Want(code, text string) {
	r.tb.Helper()
	if got := r.OK(code).Text; got != text {
		r.tb.Errorf("%.500s\n got %.2000q\nwant %.2000q", code, got, text)
	}
}

// Fails returns what the model reads of code that must fail with all the phrases.
func (r *Run) Fails(code string, phrases ...string) string {
	r.tb.Helper()
	result, err := r.Call(r.tb.Context(), code)
	if err == nil {
		r.tb.Fatalf("%.500s\ndid not fail: %.2000s", code, result.Text)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			r.tb.Errorf("%.500s\nfailed without %q: %.2000s", code, phrase, err)
		}
	}
	return err.Error()
}
