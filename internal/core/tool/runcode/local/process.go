//go:build linux && (amd64 || arm64)

package local

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"syscall"

	"github.com/go-json-experiment/json"
	"golang.org/x/sys/unix"

	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/driver"
)

const (
	maxOpenFiles = 128
	// threadBurst bounds the threads that code can start before the watch ends it.
	threadBurst = 2048
)

// A process is one interpreter. Between calls it is paused, so that threads which
// the code left behind can do nothing.
type process struct {
	limits runcode.Limits
	dir    string
	cmd    *exec.Cmd
	exited chan struct{}

	requests, replies, stdout, stderr *os.File
}

// Start implements runcode.Sandbox.
func (s *Sandbox) Start(ctx context.Context) (runcode.Interpreter, error) {
	dir, err := os.MkdirTemp(s.scratch.dir, "")
	if err != nil {
		return nil, fmt.Errorf("the interpreter did not start: %w", err)
	}
	p := &process{limits: s.facts.Limits, dir: dir}
	var out runcode.Output
	if err = p.start(s.python); err == nil {
		out, err = p.Run(ctx, "")
	}
	if err != nil {
		p.Close()
		if complaint := driver.LastLine(string(out.Stderr)); complaint != "" {
			return nil, fmt.Errorf("the interpreter did not start: %s", complaint)
		}
		return nil, fmt.Errorf("the interpreter did not start: %w", err)
	}
	return p, nil
}

func (p *process) start(python installation) error {
	cmd, err := p.command(python)
	if err != nil {
		return err
	}
	var theirs [4]*os.File
	for i, ours := range []**os.File{&p.stdout, &p.stderr, &p.requests, &p.replies} {
		if *ours, theirs[i], err = os.Pipe(); err != nil {
			return err
		}
		if ours == &p.requests {
			*ours, theirs[i] = theirs[i], *ours
		}
		defer theirs[i].Close()
	}
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = theirs[0], theirs[1], theirs[2:]

	started, exited := make(chan error), make(chan struct{})
	go func() {
		// The death signal comes when the thread that started the process ends.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(exited)
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait() // exitStatus has the outcome
		}
	}()
	if err := <-started; err != nil {
		return err
	}
	p.cmd, p.exited = cmd, exited
	return nil
}

func (p *process) command(python installation) (*exec.Cmd, error) {
	var machine unix.Sysinfo_t
	if err := unix.Sysinfo(&machine); err != nil {
		return nil, err
	}
	installationJSON, err := json.Marshal(python)
	if err != nil {
		return nil, err
	}
	cmd := self(launcherRole, string(installationJSON))
	cmd.Args = append(cmd.Args, driver.Arguments(p.limits, driver.Rlimits{
		"FSIZE":  p.limits.DiskBytes,
		"NOFILE": maxOpenFiles,
		"NPROC":  int(machine.Procs) + threadBurst, // it counts all of the user's threads
	})...)
	cmd.Args = append(cmd.Args, strconv.Itoa(requestsFD), strconv.Itoa(repliesFD))
	cmd.Env = append(driver.Environment(), "HOME="+p.dir, "TMPDIR="+p.dir)
	cmd.Dir = p.dir
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
	return cmd, nil
}

// signal has no error, as it fails only for a process that has ended.
func (p *process) signal(signal syscall.Signal) { _ = p.cmd.Process.Signal(signal) }

// exitStatus returns the status of an ended process, or its signal negated.
func (p *process) exitStatus() int {
	if status := p.cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return -int(status.Signal())
	}
	return p.cmd.ProcessState.ExitCode()
}

// Close implements runcode.Interpreter.
func (p *process) Close() error {
	if p.cmd != nil {
		p.signal(syscall.SIGKILL)
		<-p.exited
	}
	for _, pipe := range []*os.File{p.requests, p.replies, p.stdout, p.stderr} {
		pipe.Close()
	}
	return os.RemoveAll(p.dir)
}
