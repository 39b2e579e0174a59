// Package e2b is the sandbox at E2B: one virtual machine for each interpreter, with no way to
// or from the internet.
//
// machine.go creates, renews and deletes a machine through E2B's API. Code does not run in the
// machine's Jupyter kernel: the kernel only relays it to the same driver that the local
// sandbox runs (relay.go), so that code behaves alike in both.
package e2b

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/driver"
)

const (
	defaultDomain   = "e2b.app"
	defaultLifetime = 2 * time.Minute
	openTimeout     = time.Minute
)

// Options say how to reach E2B. Only the first three are needed.
type Options struct {
	APIKey string
	Client *http.Client
	Limits runcode.Limits

	Domain     string // of a self-hosted E2B
	APIURL     string // in place of https://api.{Domain}
	SandboxURL string // in place of each machine's own address
	// Lifetime is how long a machine outlives a process that could not delete it,
	// in whole seconds.
	Lifetime time.Duration
}

// FromEnvironment returns the options that the variables of E2B's own SDKs set.
func FromEnvironment(getenv func(string) string) Options {
	return Options{
		APIKey:     getenv("E2B_API_KEY"),
		Domain:     getenv("E2B_DOMAIN"),
		APIURL:     getenv("E2B_API_URL"),
		SandboxURL: getenv("E2B_SANDBOX_URL"),
	}
}

// A Sandbox starts interpreters at E2B. It is safe for concurrent use, and holds
// nothing that needs closing.
type Sandbox struct {
	options Options
	facts   runcode.Facts
}

// Open starts and deletes one machine, to try the key and learn the facts. Its
// error is a *runcode.UnavailableError.
func Open(ctx context.Context, options Options) (*Sandbox, error) {
	options.Domain = cmp.Or(options.Domain, defaultDomain)
	options.APIURL = cmp.Or(options.APIURL, "https://api."+options.Domain)
	options.Lifetime = cmp.Or(options.Lifetime, defaultLifetime)
	facts := runcode.Facts{Limits: options.Limits, Rules: "There is no network, pip or input().", MaxTransit: 500 * time.Millisecond}
	s := &Sandbox{options: options, facts: facts}

	ctx, cancel := context.WithTimeout(ctx, openTimeout)
	defer cancel()
	err := s.readFacts(ctx)
	if err == nil {
		return s, nil
	}
	remedy := "check the E2B key, and that its team may start a sandbox"
	if failure, ok := errors.AsType[*tool.Failure](err); ok && failure.Kind == tool.NotTaken {
		remedy = "check that E2B can be reached and has room, and try again"
	}
	return nil, &runcode.UnavailableError{Reason: err.Error(), Remedy: remedy}
}

// readFacts fills in s.facts from a machine that it starts and deletes.
func (s *Sandbox) readFacts(ctx context.Context) error {
	interpreter, err := s.Start(ctx)
	if err != nil {
		return err
	}
	readErr := driver.ReadFacts(ctx, interpreter, &s.facts)
	closeErr := interpreter.Close()
	return cmp.Or(readErr, closeErr)
}

// Facts implements runcode.Sandbox.
func (s *Sandbox) Facts() runcode.Facts { return s.facts }

// Start implements runcode.Sandbox.
func (s *Sandbox) Start(ctx context.Context) (runcode.Interpreter, error) {
	m, err := createMachine(ctx, s.options)
	if err != nil {
		return nil, err
	}
	if err := m.startDriver(ctx); err != nil {
		_ = m.Close() // if this fails too, the machine expires
		return nil, &tool.Failure{Kind: tool.NotTaken, Message: "the interpreter did not start: " + err.Error()}
	}
	return m, nil
}
