//go:build linux && (amd64 || arm64)

package local

import (
	"cmp"
	"context"
	"fmt"
	"time"

	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"

	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
)

const (
	openTimeout = time.Minute
	// minLandlock is the oldest version that will do. Earlier ones let a file be truncated.
	minLandlock = 3
)

// A Sandbox starts confined interpreters. It is safe for concurrent use.
type Sandbox struct {
	python  installation
	scratch *scratch
	facts   runcode.Facts
}

// Open returns the sandbox once a self-test has shown that it confines. Its
// error is a *runcode.UnavailableError. The program must have called Main.
func Open(ctx context.Context, options Options) (*Sandbox, error) {
	ctx, cancel := context.WithTimeout(ctx, openTimeout)
	defer cancel()
	if err := requireLandlock(); err != nil {
		return nil, err
	}
	python, err := locate(ctx, cmp.Or(options.Python, "python3"))
	if err != nil {
		return nil, &runcode.UnavailableError{
			Reason: err.Error(),
			Remedy: "install Python 3.8 or later, name one with --python, or " + useE2B,
		}
	}
	scratch, err := newScratch(options.TempDir)
	if err != nil {
		return nil, &runcode.UnavailableError{
			Reason: "the sandbox has no scratch folder: " + err.Error(),
			Remedy: "set TMPDIR to a folder that Toolroom may write to, and have /proc mounted",
		}
	}
	s := &Sandbox{python: python, scratch: scratch, facts: runcode.Facts{
		Limits:      options.Limits,
		MaxTransit:  50 * time.Millisecond,
		FolderBytes: options.Limits.DiskBytes,
		Rules: fmt.Sprintf("There is no network, subprocess, pip or input(). Files go in the working directory, which holds %s.",
			runcode.Size(options.Limits.DiskBytes)),
	}}
	if err := s.selfTest(ctx, options.Private); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// requireLandlock returns a *runcode.UnavailableError unless the kernel has minLandlock or
// later.
func requireLandlock() error {
	version, err := ll.LandlockGetABIVersion()
	if err == nil && version >= minLandlock {
		return nil
	}
	reason := fmt.Sprintf("this kernel has version %d of Landlock, and the sandbox needs %d", version, minLandlock)
	if err != nil {
		reason = fmt.Sprintf("this kernel or container offers no Landlock (%v)", err)
	}
	return &runcode.UnavailableError{
		Reason: reason,
		Remedy: "use Linux 6.2 or later with landlock in its lsm= list, or " + useE2B,
	}
}

// Facts implements runcode.Sandbox.
func (s *Sandbox) Facts() runcode.Facts { return s.facts }

// Close deletes the sandbox's folder. The caller closes its interpreters first.
func (s *Sandbox) Close() error { return s.scratch.close() }
