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
	// threadBurst bounds the threads that code can start before enforceLimits notices.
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
	err = p.start(s.python)
	if err == nil {
		out, err = p.Run(ctx, runcode.Request{}) // the reply shows that the driver is ready
	}
	if err != nil {
		p.Close()
		if reason := driver.LastLine(string(out.Stderr)); reason != "" {
			return nil, fmt.Errorf("the interpreter did not start: %s", reason)
		}
		return nil, fmt.Errorf("the interpreter did not start: %w", err)
	}
	return p, nil
}

// start creates the pipes and starts the launcher. After an error, the caller closes p.
func (p *process) start(python installation) error {
	cmd, err := p.command(python)
	if err != nil {
		return err
	}
	// These are the child's ends of the pipes. It has its own copies once it has started.
	var stdout, stderr, requests, replies *os.File
	defer func() { closeAll(stdout, stderr, requests, replies) }()
	if p.stdout, stdout, err = os.Pipe(); err != nil {
		return err
	}
	if p.stderr, stderr, err = os.Pipe(); err != nil {
		return err
	}
	if requests, p.requests, err = os.Pipe(); err != nil {
		return err
	}
	if p.replies, replies, err = os.Pipe(); err != nil {
		return err
	}
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	cmd.ExtraFiles = []*os.File{requests, replies} // requestsFD and repliesFD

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
	p.cmd = cmd
	p.exited = exited
	return nil
}

// command returns the launcher's command, with the arguments that it passes on to Python.
func (p *process) command(python installation) (*exec.Cmd, error) {
	var machine unix.Sysinfo_t
	if err := unix.Sysinfo(&machine); err != nil {
		return nil, err
	}
	installationJSON, err := json.Marshal(python)
	if err != nil {
		return nil, err
	}
	cmd := selfCommand(launcherRole, string(installationJSON))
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

// signal sends a signal. It returns no error, as that fails only for a process that has ended.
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
	closeAll(p.requests, p.replies, p.stdout, p.stderr)
	return os.RemoveAll(p.dir)
}

// closeAll closes pipes, any of which may be nil.
func closeAll(pipes ...*os.File) {
	for _, pipe := range pipes {
		pipe.Close()
	}
}
