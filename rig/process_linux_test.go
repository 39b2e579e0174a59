package rig

import (
	"bufio"
	"context"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// A process is one life of a server: Toolroom or PostgreSQL.
type process struct {
	name   string
	cmd    *exec.Cmd
	exited chan struct{}

	mu           sync.Mutex
	log          []string
	exitExpected bool            // the rig expects it to exit
	awake        context.Context // ends when it is frozen
	markFrozen   context.CancelFunc
	freezes      []time.Time
}

// spawn starts a process that does not outlive the test.
func (r *rig) spawn(name string, cmd *exec.Cmd) *process {
	p := &process{name: name, cmd: cmd, exited: make(chan struct{})}
	p.awake, p.markFrozen = context.WithCancel(r.ctx)
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
	output, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		r.t.Fatal(err)
	}
	go func() {
		defer close(p.exited)
		lines := bufio.NewScanner(output)
		for lines.Buffer(nil, 1<<24); lines.Scan(); {
			p.mu.Lock()
			p.log = append(p.log, lines.Text())
			p.mu.Unlock()
		}
		err := cmd.Wait()
		p.mu.Lock()
		defer p.mu.Unlock()
		if !p.exitExpected {
			r.fail("%s has ended by itself: %v", name, err)
		}
	}()
	r.spawned = append(r.spawned, p)
	return p
}

// logAfter returns what follows some words in the process's output.
func (p *process) logAfter(words string) (rest string, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, line := range p.log {
		if _, rest, ok = strings.Cut(line, words); ok {
			break
		}
	}
	return rest, ok
}

func (p *process) logTail() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return strings.Join(p.log[max(0, len(p.log)-25):], "\n")
}

func (p *process) gone() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

func (p *process) expectExit() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.exitExpected = true
}

// end sends a signal of which the process should die.
func (p *process) end(signal syscall.Signal) {
	p.expectExit()
	_ = p.cmd.Process.Signal(signal) // it fails if the process has ended
}

func (p *process) freeze() {
	p.mu.Lock()
	defer p.mu.Unlock()
	_ = p.cmd.Process.Signal(syscall.SIGSTOP)
	p.freezes = append(p.freezes, time.Now())
	p.markFrozen()
}

func (p *process) wake(ctx context.Context) {
	p.mu.Lock()
	defer p.mu.Unlock()
	_ = p.cmd.Process.Signal(syscall.SIGCONT)
	p.awake, p.markFrozen = context.WithCancel(ctx)
}

func (p *process) whileAwake() context.Context {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.awake
}

func (p *process) frozenBetween(from, to time.Time) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.ContainsFunc(p.freezes, func(at time.Time) bool { return at.After(from) && at.Before(to) })
}
