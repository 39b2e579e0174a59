package cli_test

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

const (
	kib = 1 << 10
	mib = 1 << 20
	gib = 1 << 30

	// The caps of one server. The time only catches a hang.
	memoryCap = 2 * gib
	timeCap   = 30 * time.Minute
)

// A capped is a server in a process of its own, with the default limits. It is
// killed when it passes a cap.
type capped struct {
	Client
	pid   int
	names *atomic.Int64
}

func startCapped(t *testing.T) capped {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0], "serve", "--addr", "127.0.0.1:0", "--data", t.TempDir())
	s := capped{Client: Client{TB: t, Token: strings.Repeat("token", 8)}, names: new(atomic.Int64)}
	cmd.Env = []string{beToolroom + "=1", "TOOLROOM_ADMIN_TOKEN=" + s.Token}
	if allLimits {
		cmd.Env = append(cmd.Env, "PATH="+os.Getenv("PATH")) // for Python
	}
	output, err := cmd.StderrPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("the server did not start", err)
	}
	for lines := bufio.NewScanner(output); s.URL == "" && lines.Scan(); {
		s.URL = regexp.MustCompile(`http://[\d.:]+$`).FindString(lines.Text())
	}
	s.pid = cmd.Process.Pid
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		go s.enforceCaps(t, cmd.Process, ended)
		_, _ = io.Copy(t.Output(), output)
		_ = cmd.Wait()
	}()
	t.Cleanup(func() { <-ended })
	return s
}

func (s capped) enforceCaps(t *testing.T, process *os.Process, ended <-chan struct{}) {
	for deadline, ticks := time.Now().Add(timeCap), time.Tick(20*time.Millisecond); ; {
		select {
		case <-ended:
			return
		case now := <-ticks:
			if peak := s.peak(); peak > memoryCap || now.After(deadline) {
				t.Errorf("the server was killed with %d MiB and %v of CPU time", peak/mib, s.cpu())
				_ = process.Kill()
				return
			}
		}
	}
}

// peak returns the most memory that the process has had, or 0 once it has ended.
func (s capped) peak() int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var size int
	_, _ = fmt.Sscan(rest, &size)
	return size * kib
}

// cpu returns the time that the process has worked, which other work on the
// machine hardly changes.
func (s capped) cpu() (total time.Duration) {
	const userTime, systemTime, tick = 13, 14, 10 * time.Millisecond
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.pid))
	for i, field := range strings.Fields(string(stat)) {
		if ticks, _ := strconv.Atoi(field); i == userTime || i == systemTime {
			total += time.Duration(ticks) * tick
		}
	}
	return total
}

func (s capped) newName() string { return fmt.Sprint("n", s.names.Add(1)) }

// refusal sends a request, and returns the problem's detail, or "" for a success.
func (s capped) refusal(request, body string, headers ...string) string {
	s.TB.Helper()
	reply := s.Send(request, body, headers...)
	if reply.Status < http.StatusBadRequest {
		return ""
	}
	return fmt.Sprint(reply.Status, " ", reply.Field("detail"))
}

// run starts a run whose model gives the replies, and then says "done". It returns
// the run once it has stopped, or the problem.
func (s capped) run(replies []payload, members ...string) Reply {
	s.TB.Helper()
	name := s.newName()
	s.Do("POST /providers", `{"name": %q, "kind": "openai-chat", "base_url": %q}`, name, s.serve(append(replies, says("done"))...))
	run := s.Send("POST /runs", `{"prompt": `+strings.Replace(Prompt(members...), "fake/", name+"/", 1)+`}`)
	for run.Field("status") == "queued" || run.Field("status") == "running" {
		run = s.Wait(run.Path())
	}
	return run
}

// trouble returns what a run's last call, or else the run, has against it.
func trouble(run Reply) string {
	return cmp.Or(run.Field("detail"), run.Field("error"), run.Field("tool_calls|@reverse|0.error"))
}

// A payload is the body of a reply, in gzip.
type payload struct {
	mediaType string
	gzipped   []byte
}

func pack(mediaType string, parts ...string) payload {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	for _, part := range parts {
		_, _ = io.WriteString(w, part)
	}
	w.Close()
	return payload{mediaType, out.Bytes()}
}

// bomb is start, and then filler for 4 GiB. A gzip stream may have many members,
// so one of 1 MiB is packed and repeated.
func bomb(mediaType, start, filler string) payload {
	member := pack("", strings.Repeat(filler, mib/len(filler))).gzipped
	return payload{mediaType, append(pack("", start).gzipped, bytes.Repeat(member, 4*kib)...)}
}

func (p payload) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", p.mediaType)
	w.Header().Set("Content-Encoding", "gzip")
	_, _ = w.Write(p.gzipped)
}

// serve returns the URL of a server that gives the replies in turn, and repeats the last.
func (s capped) serve(replies ...payload) string {
	var served atomic.Int64
	return s.listen(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		replies[min(int(served.Add(1)), len(replies))-1].ServeHTTP(w, r)
	})
}

func (s capped) listen(handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	s.TB.Cleanup(server.Close)
	return server.URL
}
