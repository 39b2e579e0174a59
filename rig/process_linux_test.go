package rig

import (
	"bufio"
	"context"
	"fmt"
	"os"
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

	mu      sync.Mutex
	log     []string
	doomed  bool            // the rig expects it to exit
	awake   context.Context // ends when it is frozen
	doze    context.CancelFunc
	freezes []time.Time
}

// spawn starts a process that does not outlive the test.
func (r *rig) spawn(name string, cmd *exec.Cmd) *process {
	p := &process{name: name, cmd: cmd, exited: make(chan struct{})}
	p.awake, p.doze = context.WithCancel(r.ctx)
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
		if !p.doomed {
			r.fail("%s has ended by itself: %v", name, err)
		}
	}()
	r.spawned = append(r.spawned, p)
	return p
}

// said returns what follows some words in the process's output.
func (p *process) said(words string) (rest string, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, line := range p.log {
		if _, rest, ok = strings.Cut(line, words); ok {
			break
		}
	}
	return rest, ok
}

func (p *process) lastWords() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return strings.Join(p.log[max(0, len(p.log)-60):], "\n")
}

func (p *process) gone() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

func (p *process) doom() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.doomed = true
}

// end sends a signal of which the process should die.
func (p *process) end(signal syscall.Signal) {
	p.doom()
	_ = p.cmd.Process.Signal(signal) // it fails if the process has ended
}

func (p *process) freeze() {
	p.mu.Lock()
	defer p.mu.Unlock()
	_ = p.cmd.Process.Signal(syscall.SIGSTOP)
	p.freezes = append(p.freezes, time.Now())
	p.doze()
}

func (p *process) wake(ctx context.Context) {
	p.mu.Lock()
	defer p.mu.Unlock()
	_ = p.cmd.Process.Signal(syscall.SIGCONT)
	p.awake, p.doze = context.WithCancel(ctx)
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

// owner returns the one of some processes that has a connection from one loopback
// port to another. It is nil if that end has been closed.
func owner(processes []*process, from, to int) *process {
	table, _ := os.ReadFile("/proc/net/tcp")
	_, row, _ := strings.Cut(string(table), fmt.Sprintf(":%04X 0100007F:%04X 01 ", from, to))
	row, _, _ = strings.Cut(row, "\n")
	const inode = 5 // the column, counted from the one after the state
	columns := strings.Fields(row)
	if len(columns) <= inode {
		return nil
	}
	for _, p := range processes {
		dir := fmt.Sprintf("/proc/%d/fd/", p.cmd.Process.Pid)
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			if link, _ := os.Readlink(dir + file.Name()); link == "socket:["+columns[inode]+"]" {
				return p
			}
		}
	}
	return nil
}
