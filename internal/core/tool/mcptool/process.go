package mcptool

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A process is a connection to a stdio server. Unlike the SDK's, it bears with
// a banner on stdout, gives up on a server that has stopped reading, and stops
// what the server has started, as launchers such as npx require.
type process struct {
	cmd      *exec.Cmd
	stdin    io.WriteCloser
	stdout   *os.File
	lines    *bufio.Scanner
	output   *tail
	maxBytes int

	writing chan struct{} // held while a message is written
	exited  chan struct{}
	stop    func()
}

func startProcess(server Server, maxBytes int, exitTimeout time.Duration, output *tail) (mcp.Connection, error) {
	cmd := exec.Command(server.Command, server.Args...)
	cmd.Dir, cmd.Env = server.Dir, environment(server.Env)
	cmd.Stderr, cmd.WaitDelay = output, exitTimeout
	isolate(cmd)
	p := &process{cmd: cmd, output: output, maxBytes: maxBytes, writing: make(chan struct{}, 1), exited: make(chan struct{})}
	p.stop = sync.OnceFunc(func() { p.terminate(exitTimeout) })

	output.reset()
	if err := p.start(); err != nil {
		return nil, &startError{fmt.Errorf("the command could not be started: %w", err)}
	}
	p.lines = bufio.NewScanner(p.stdout)
	p.lines.Buffer(nil, maxBytes)
	go func() {
		_ = cmd.Wait() // ProcessState says how it ended
		kill(cmd.Process)
		close(p.exited)
	}()
	return p, nil
}

func (p *process) start() error {
	// Wait would close a pipe from StdoutPipe, and lose the last messages.
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirs.Close()
	p.stdout, p.cmd.Stdout = stdout, theirs
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		stdout.Close()
	}
	return err
}

// environment is never nil, which would hand the process all of ours.
func environment(declared map[string]string) []string {
	env := []string{}
	for _, name := range []string{"PATH", "HOME"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	for name, value := range declared {
		env = append(env, name+"="+value) // the last of a name wins
	}
	return env
}

// Read implements mcp.Connection.
func (p *process) Read(context.Context) (jsonrpc.Message, error) {
	message, err := p.nextMessage()
	if err != nil {
		p.stdout.Close() // or a process that is still writing could not end by itself
	}
	return message, err
}

// nextMessage adds the lines that are not messages to the tail.
func (p *process) nextMessage() (jsonrpc.Message, error) {
	for stray := 0; p.lines.Scan(); {
		line := p.lines.Bytes()
		if bytes.Contains(line, []byte(`"jsonrpc"`)) { // decoding is dear, even when it fails
			if message, _ := decodeMessage(bytes.Clone(line)); message != nil {
				return message, nil
			}
		}
		fmt.Fprintf(p.output, "%s\n", line)
		if stray += len(line) + 1; stray > p.maxBytes {
			return nil, notMCPError("it fills its output with text that is not JSON-RPC")
		}
	}
	if errors.Is(p.lines.Err(), bufio.ErrTooLong) {
		return nil, tooLargeError{limit: p.maxBytes, shared: true}
	}
	return nil, p.obituary()
}

// Write implements mcp.Connection. A message that has been begun is written to
// its end even if ctx is done, or the next one would be garbled.
func (p *process) Write(ctx context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case p.writing <- struct{}{}:
	}
	var written int
	done := make(chan struct{})
	go func() {
		written, _ = p.stdin.Write(append(line, '\n'))
		<-p.writing
		close(done)
	}()

	sent := true
	select {
	case <-ctx.Done():
		err = ctx.Err()
	case <-done:
		if sent = written > 0; written <= len(line) {
			err = p.obituary()
		}
	}
	if x := exchangeOf(ctx); x != nil {
		x.sent.Store(sent)
	}
	return err
}

// obituary makes sure that the process has ended, and says how.
func (p *process) obituary() error {
	p.stop()
	return &exitError{state: p.cmd.ProcessState.String(), output: p.output.String()}
}

// Close implements mcp.Connection.
func (p *process) Close() error {
	p.stop()
	return nil
}

// SessionID implements mcp.Connection.
func (p *process) SessionID() string { return "" }

func (p *process) terminate(patience time.Duration) {
	p.stdin.Close()
	for _, insist := range []func(*os.Process){interrupt, kill} {
		select {
		case <-p.exited:
		case <-time.After(patience):
			insist(p.cmd.Process)
		}
	}
	<-p.exited
	p.stdout.Close()
}

const maxTailBytes = 2048

// A tail keeps the last lines written to it. It keeps no part of a line, as
// half of a secret would escape redaction.
type tail struct {
	mu       sync.Mutex
	text     []byte
	skipping bool // the start of the present line has been dropped
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	for len(t.text) > maxTailBytes || t.skipping && len(t.text) > 0 {
		_, rest, whole := bytes.Cut(t.text, []byte("\n"))
		t.text, t.skipping = rest, !whole
	}
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.ToValidUTF8(string(bytes.TrimSpace(t.text)), "\uFFFD")
}

func (t *tail) reset() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text, t.skipping = nil, false
}
