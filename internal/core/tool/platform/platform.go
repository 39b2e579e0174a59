// Package platform owns the tools that are built into Toolroom. Each is one file
// here, and one line in New.
package platform

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
)

// Options configure the tools of one process.
type Options struct {
	RunCode RunCodeOptions
}

// A Run identifies the run that calls a tool.
type Run = runcode.Run

// A builtIn is one tool, for all orgs. A key is the secret that an org's admin
// has put on the endpoint, and may be empty.
type builtIn interface {
	// describe verifies that the tool works, and returns it as the model is to see it.
	// Its error is a *tool.StageError.
	describe(ctx context.Context, key string) (tool.Discovered, error)
	// prepare, call, park, release and close do for this tool what the methods
	// of Tools with those names do for all.
	prepare(t *tool.Tool, run Run)
	call(ctx context.Context, key string, run Run, call tool.Call) (tool.Result, error)
	park(runID string)
	release(runID string)
	close() error
}

// Tools are the built-in tools of one process. They are safe for concurrent use.
type Tools struct {
	byName map[string]builtIn
}

// New returns the tools. None starts anything before its first use.
func New(options Options) *Tools {
	return &Tools{byName: map[string]builtIn{
		runcode.Name: newRunCode(options.RunCode),
	}}
}

// Discover describes the tools as an org with that key gets them. Its error is a
// *tool.StageError.
func (p *Tools) Discover(ctx context.Context, key string) (catalog tool.Catalog, err error) {
	for _, name := range slices.Sorted(maps.Keys(p.byName)) {
		described, err := p.byName[name].describe(ctx, key)
		if err != nil {
			return tool.Catalog{}, err
		}
		catalog.Tools = append(catalog.Tools, described)
	}
	return catalog, nil
}

// Prepare sets what the named tool requires of a run's calls on t: their order, what they wait
// for and their timeout. It does nothing for an unknown name, which Call refuses.
func (p *Tools) Prepare(t *tool.Tool, name string, run Run) {
	if b, ok := p.byName[name]; ok {
		b.prepare(t, run)
	}
}

// Call makes one attempt, as tool.Backend does.
func (p *Tools) Call(ctx context.Context, key, name string, run Run, call tool.Call) (tool.Result, error) {
	b, ok := p.byName[name]
	if !ok {
		return tool.Result{}, fmt.Errorf("this release of Toolroom has no tool %q", name)
	}
	return b.call(ctx, key, run, call)
}

// Park says that a run has lost its worker but may go on. What the tools hold
// for it stays for a while.
func (p *Tools) Park(runID string) {
	for _, b := range p.byName {
		b.park(runID)
	}
}

// Release frees what the tools hold for a run that has ended, and returns once it is gone.
func (p *Tools) Release(runID string) {
	for _, b := range p.byName {
		b.release(runID)
	}
}

// Close releases every run, as the process stops. Calls fail from then on.
func (p *Tools) Close() (err error) {
	for _, b := range p.byName {
		err = errors.Join(err, b.close())
	}
	return err
}
