//go:build linux && (amd64 || arm64)

package local

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/driver"
)

// limitsInterval is how often running code has its files and threads counted.
const limitsInterval = 50 * time.Millisecond

// Run implements runcode.Interpreter.
func (p *process) Run(ctx context.Context, asked runcode.Request) (out runcode.Output, err error) {
	request := driver.NewRequest(asked)
	p.signal(syscall.SIGCONT)
	go p.requests.Write(request.Line()) //nolint:errcheck // it fails only if the process has ended, which awaitReply reports

	stdout, stderr := newPipeReader(p.stdout, &out.Stdout), newPipeReader(p.stderr, &out.Stderr)
	reply, err := p.awaitReply(ctx, &out, stdout, stderr)
	p.signal(syscall.SIGSTOP)
	// What was printed before the reply, or before the end, is in the pipes by now.
	for out.EnforceLimit(p.limits) == nil {
		if more := readPipes(0, stdout, stderr); !more {
			break
		}
	}
	if err := cmp.Or(err, out.EnforceLimit(p.limits), p.enforceLimits()); err != nil {
		return out, err
	}
	err = request.ReadReply(reply, &out)
	return out, err
}

// awaitReply returns the line that the driver replies with, unless the code ends the
// process or passes a limit first.
func (p *process) awaitReply(ctx context.Context, out *runcode.Output, stdout, stderr *pipeReader) ([]byte, error) {
	var reply []byte
	replies := newPipeReader(p.replies, &reply)
	ticker := time.NewTicker(limitsInterval)
	defer ticker.Stop()
	for {
		wait := limitsInterval
		if replies.ended() {
			wait = time.Millisecond // the process is most likely about to exit
		}
		seen := len(reply)
		readPipes(wait, stdout, stderr, replies)
		if bytes.Contains(reply[seen:], []byte("\n")) {
			return reply, nil
		}
		if len(reply) > driver.MaxReplyBytes {
			return nil, driver.ErrBadReply
		}
		err := out.EnforceLimit(p.limits)
		select {
		case <-ctx.Done():
			err = context.Cause(ctx)
		case <-p.exited:
			err = driver.ExitError(p.exitStatus(), p.limits)
		case <-ticker.C:
			err = cmp.Or(err, p.enforceLimits())
		default:
		}
		if err != nil {
			return nil, err
		}
	}
}

// A pipeReader appends what comes through a pipe to a buffer.
type pipeReader struct {
	fd   int // negative once the pipe has ended, which poll passes over
	into *[]byte
}

func newPipeReader(pipe *os.File, into *[]byte) *pipeReader { return &pipeReader{int(pipe.Fd()), into} }

func (r *pipeReader) ended() bool { return r.fd < 0 }

// readPipes waits for any of the pipes, reads once from each that is ready, and
// reports whether there may be more.
func readPipes(wait time.Duration, pipes ...*pipeReader) bool {
	polled := make([]unix.PollFd, len(pipes))
	for i, r := range pipes {
		polled[i] = unix.PollFd{Fd: int32(r.fd), Events: unix.POLLIN}
	}
	ready, err := unix.Poll(polled, int(wait.Milliseconds()))
	for i, r := range pipes {
		if polled[i].Revents == 0 {
			continue
		}
		data := slices.Grow(*r.into, 4<<10)
		if n, err := unix.Read(r.fd, data[len(data):cap(data)]); n > 0 {
			*r.into = data[:len(data)+n]
		} else if !errors.Is(err, unix.EINTR) {
			r.fd = -1
		}
	}
	return ready > 0 || errors.Is(err, unix.EINTR)
}
