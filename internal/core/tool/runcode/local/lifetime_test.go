//go:build linux && (amd64 || arm64)

package local_test

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
)

const printPIDAndDir = "import os\nos.makedirs('a/b')\nprint(os.getpid(), os.getcwd())"

func TestNothingOutlivesItsRun(t *testing.T) {
	t.Parallel()
	temp := openDir(t)
	t.Cleanup(func() {
		if left, _ := os.ReadDir(temp); len(left) > 0 {
			t.Errorf("the sandbox left %v", left)
		}
	})
	sandbox, manager := runcodetest.Local(t, local.Options{TempDir: temp}), runcodetest.Manager(t)
	r := runcodetest.NewRun(t, manager, sandbox)
	pid, dir, _ := strings.Cut(printed(r, printPIDAndDir), " ")
	if state(pid) == "Z" || !exists(dir) {
		t.Fatalf("process %s or %s is gone too soon", pid, dir)
	}
	manager.Release(r.ID)
	if exists("/proc/"+pid) || exists(dir) {
		t.Errorf("process %s or %s is still there", pid, dir)
	}
}

func TestThreadsPauseBetweenCalls(t *testing.T) {
	t.Parallel()
	r := newRun(t, local.Options{})
	pid := printed(r, "import os, threading\ndef spin():\n  while True: pass\nthread = threading.Thread(target=spin)\nthread.start()\nprint(os.getpid())")
	eventually(t, "the interpreter paused", func() bool { return state(pid) == "T" })
	r.Want("thread.is_alive()", "[value]\nTrue")
}

// serveUntilKilled plays a server with one idle interpreter and one at work.
func serveUntilKilled(t *testing.T, temp string) {
	sandbox, manager := runcodetest.Local(t, local.Options{TempDir: temp}), runcodetest.Manager(t)
	idle, working := runcodetest.NewRun(t, manager, sandbox), runcodetest.NewRun(t, manager, sandbox)
	fmt.Println(printed(idle, printPIDAndDir), printed(working, printPIDAndDir))
	working.OK("import itertools\nfor n in itertools.count(): open(str(n % 50), 'w').close()")
}

func TestNothingOutlivesAKilledServer(t *testing.T) {
	if temp := os.Getenv(roleVariable); temp != "" {
		serveUntilKilled(t, temp)
		return
	}
	t.Parallel()
	runcodetest.Local(t, local.Options{})
	for _, janitorToo := range []bool{false, true} {
		temp := openDir(t)
		server := rerunCommand(t, temp)
		out, err := server.StdoutPipe()
		must(t, err)
		must(t, server.Start())
		line, _ := bufio.NewReader(out).ReadString('\n')
		var idle, working, idleDir, workingDir string
		if _, err := fmt.Sscan(line, &idle, &idleDir, &working, &workingDir); err != nil {
			t.Fatalf("the server said %q", line)
		}
		eventually(t, "the code was at work", func() bool { return exists(filepath.Join(workingDir, "49")) })
		scratch := filepath.Dir(idleDir)
		runcodetest.Local(t, local.Options{TempDir: temp})
		if !exists(idleDir) {
			t.Fatal("a new sandbox swept away the folder of a live one")
		}

		janitor := janitorOf(t, server.Process.Pid)
		if janitorToo {
			must(t, syscall.Kill(janitor, syscall.SIGKILL))
		}
		must(t, server.Process.Kill())
		_ = server.Wait() // it was killed
		eventually(t, "its processes ended", func() bool { return state(idle)+state(working)+state(strconv.Itoa(janitor)) == "ZZZ" })
		if exists(scratch) != janitorToo {
			t.Errorf("with the janitor killed: %t, the folder is left: %t", janitorToo, exists(scratch))
		}
		runcodetest.Local(t, local.Options{TempDir: temp})
		if exists(scratch) {
			t.Error("the next start left the folder")
		}
	}
}

func janitorOf(t *testing.T, server int) int {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		status, _ := os.ReadFile(process + "/status")
		if !strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", server)) {
			continue
		}
		if args, _ := os.ReadFile(process + "/cmdline"); strings.Contains(string(args), "--sandbox-janitor") {
			pid, err := strconv.Atoi(filepath.Base(process))
			must(t, err)
			return pid
		}
	}
	t.Fatal("the server has no janitor")
	return 0
}
