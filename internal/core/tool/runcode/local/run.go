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

// watchInterval is how often running code has its files and threads counted.
const watchInterval = 50 * time.Millisecond

// Run implements runcode.Interpreter.
func (p *process) Run(ctx context.Context, code string) (out runcode.Output, err error) {
	request := driver.NewRequest(code)
	p.signal(syscall.SIGCONT)
	go p.requests.Write(request.Line()) //nolint:errcheck // it fails only if the process has ended, which await reports

	stdout, stderr := newTap(p.stdout, &out.Stdout), newTap(p.stderr, &out.Stderr)
	reply, err := p.await(ctx, &out, stdout, stderr)
	p.signal(syscall.SIGSTOP)
	// What was printed before the reply, or before the end, is in the pipes by now.
	for more := true; more && driver.CheckPrinted(out, p.limits) == nil; {
		more = read(0, stdout, stderr)
	}
	if err := cmp.Or(err, driver.CheckPrinted(out, p.limits), p.watch()); err != nil {
		return out, err
	}
	err = request.ReadReply(reply, &out)
	return out, err
}

// await returns the line that the driver replies with, unless the code ends the
// process or passes a limit first.
func (p *process) await(ctx context.Context, out *runcode.Output, stdout, stderr *tap) ([]byte, error) {
	var reply []byte
	replies := newTap(p.replies, &reply)
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	for {
		wait := watchInterval
		if replies.ended() {
			wait = time.Millisecond // the process is most likely about to exit
		}
		seen := len(reply)
		read(wait, stdout, stderr, replies)
		if bytes.Contains(reply[seen:], []byte("\n")) {
			return reply, nil
		}
		if len(reply) > driver.MaxReplyBytes {
			return nil, driver.ErrGarbled
		}
		err := driver.CheckPrinted(*out, p.limits)
		select {
		case <-ctx.Done():
			err = context.Cause(ctx)
		case <-p.exited:
			err = driver.Exited(p.exitStatus(), p.limits)
		case <-ticker.C:
			err = cmp.Or(err, p.watch())
		default:
		}
		if err != nil {
			return nil, err
		}
	}
}

// A tap collects what comes through a pipe.
type tap struct {
	fd   int // negative once the pipe has ended, which poll passes over
	into *[]byte
}

func newTap(pipe *os.File, into *[]byte) *tap { return &tap{int(pipe.Fd()), into} }

func (t *tap) ended() bool { return t.fd < 0 }

// read waits for any of the taps, reads once from each that is ready, and
// reports whether there may be more.
func read(wait time.Duration, taps ...*tap) bool {
	polled := make([]unix.PollFd, len(taps))
	for i, t := range taps {
		polled[i] = unix.PollFd{Fd: int32(t.fd), Events: unix.POLLIN}
	}
	ready, err := unix.Poll(polled, int(wait.Milliseconds()))
	for i, t := range taps {
		if polled[i].Revents == 0 {
			continue
		}
		data := slices.Grow(*t.into, 4<<10)
		if n, err := unix.Read(t.fd, data[len(data):cap(data)]); n > 0 {
			*t.into = data[:len(data)+n]
		} else if !errors.Is(err, unix.EINTR) {
			t.fd = -1
		}
	}
	return ready > 0 || errors.Is(err, unix.EINTR)
}
