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
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A process is a connection to a server on its standard streams. Unlike the SDK's, it
// tolerates a banner on stdout, gives up on a server that has stopped reading, and stops the
// server's children too, which a launcher such as npx needs.
type process struct {
	cmd      *exec.Cmd
	stdin    io.WriteCloser
	stdout   *os.File
	lines    *bufio.Scanner
	output   *tail
	maxBytes int

	writing chan struct{} // held while a message is written
	exited  chan struct{} // closed once the process and its children have ended
	stop    func()        // ends the process and waits for that; it may be called any number of times
}

// startProcess starts a server's command. What it writes that is not MCP goes to output.
// exitTimeout is how long it gets to obey each request to stop.
func startProcess(server Server, maxBytes int, exitTimeout time.Duration, output *tail) (mcp.Connection, error) {
	cmd := exec.Command(server.Command, server.Args...)
	cmd.Dir = server.Dir
	cmd.Env = environment(server.Env)
	cmd.Stderr = output
	cmd.WaitDelay = exitTimeout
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
	p.stdout = stdout
	p.cmd.Stdout = theirs
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		stdout.Close()
	}
	return err
}

// environment returns the declared variables with PATH and HOME. It is never nil, which
// would give the process all of Toolroom's own variables.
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

// nextMessage returns the next JSON-RPC message on stdout. The lines that are not messages
// go to p.output.
func (p *process) nextMessage() (jsonrpc.Message, error) {
	for stray := 0; p.lines.Scan(); {
		line := p.lines.Bytes()
		if bytes.Contains(line, []byte(`"jsonrpc"`)) { // decoding is costly, even when it fails
			if message, _ := decodeMessage(bytes.Clone(line)); message != nil {
				return message, nil
			}
		}
		fmt.Fprintf(p.output, "%s\n", line)
		stray += len(line) + 1
		if stray > p.maxBytes {
			return nil, notMCPError("it fills its output with text that is not JSON-RPC")
		}
	}
	if errors.Is(p.lines.Err(), bufio.ErrTooLong) {
		return nil, tooLargeError{limit: p.maxBytes, shared: true}
	}
	return nil, p.stopAndExplain()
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
		sent = written > 0
		if written < len(line)+1 { // with its newline
			err = p.stopAndExplain()
		}
	}
	if r := requestOf(ctx); r != nil {
		r.sent.Store(sent)
	}
	return err
}

// stopAndExplain makes sure that the process has ended, and returns an error that says how.
func (p *process) stopAndExplain() error {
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

// terminate closes the process's input, then interrupts it, and then kills it. After each
// step it waits up to timeout for the process to end.
func (p *process) terminate(timeout time.Duration) {
	p.stdin.Close()
	for _, signal := range []func(*os.Process){interrupt, kill} {
		select {
		case <-p.exited:
		case <-time.After(timeout):
			signal(p.cmd.Process)
		}
	}
	<-p.exited
	p.stdout.Close()
}
