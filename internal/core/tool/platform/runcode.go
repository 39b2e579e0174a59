package platform

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/e2b"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
)

// RunCodeOptions configure run_code.
type RunCodeOptions struct {
	Limits          runcode.Limits // of both sandboxes
	MaxInterpreters int
	Local           local.Options
	E2B             e2b.Options // its key is for the orgs that have none of their own
}

// runCode uses E2B where there is a key for it, and else the local sandbox.
type runCode struct {
	options RunCodeOptions
	manager *runcode.Manager
	remote  sync.Map // the opened E2B sandboxes, as runcode.Sandbox by API key

	mu    sync.Mutex
	local *local.Sandbox // nil until it has passed its self-test
}

func newRunCode(options RunCodeOptions) *runCode {
	options.Local.Limits = options.Limits
	options.E2B.Limits = options.Limits
	return &runCode{options: options, manager: runcode.NewManager(options.MaxInterpreters, runcode.DefaultIdle)}
}

func (r *runCode) describe(ctx context.Context, key string) (tool.Discovered, error) {
	r.remote.Delete(r.e2bKey(key)) // so that the key is tried again: it may have been revoked
	sandbox, err := r.sandbox(ctx, key)
	if unavailable, ok := errors.AsType[*runcode.UnavailableError](err); ok {
		err = &tool.StageError{Stage: tool.StageSandbox, Message: unavailable.Reason, Hint: unavailable.Remedy}
	}
	if err != nil {
		return tool.Discovered{}, err
	}
	return runcode.Describe(sandbox.Facts()), nil
}

func (r *runCode) prepare(t *tool.Tool, run Run) { r.manager.Prepare(t, run, r.options.Limits) }

func (r *runCode) call(ctx context.Context, key string, run Run, call tool.Call) (tool.Result, error) {
	sandbox, err := r.sandbox(ctx, key)
	if err != nil {
		return tool.Result{}, err
	}
	return r.manager.Backend(sandbox, run).Call(ctx, call)
}

func (r *runCode) park(runID string) { r.manager.Park(runID) }

func (r *runCode) release(runID string) { r.manager.Release(runID) }

func (r *runCode) close() error {
	r.manager.Close()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.local == nil {
		return nil
	}
	return r.local.Close()
}

// e2bKey returns the org's own key, or else the process's. It is empty if there is neither.
func (r *runCode) e2bKey(own string) string { return cmp.Or(own, r.options.E2B.APIKey) }

// sandbox returns the sandbox for an org's key, and opens it on first use. A failure to open
// is not remembered, as an admin may have applied its remedy since.
func (r *runCode) sandbox(ctx context.Context, key string) (runcode.Sandbox, error) {
	options := r.options.E2B
	options.APIKey = r.e2bKey(key)
	if options.APIKey == "" {
		return r.localSandbox(ctx)
	}
	if known, ok := r.remote.Load(options.APIKey); ok {
		return known.(runcode.Sandbox), nil
	}
	sandbox, err := e2b.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	r.remote.Store(options.APIKey, sandbox)
	return sandbox, nil
}

func (r *runCode) localSandbox(ctx context.Context) (runcode.Sandbox, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.local != nil {
		return r.local, nil
	}
	sandbox, err := local.Open(ctx, r.options.Local)
	if err != nil {
		return nil, err
	}
	r.local = sandbox
	return sandbox, nil
}
