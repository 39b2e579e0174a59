//go:build linux && (amd64 || arm64)

package local_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
)

// roleVariable is set for a copy of the test program that plays a part in a test.
const roleVariable = "SANDBOX_TEST_PART"

func TestMain(m *testing.M) {
	local.Main()
	os.Exit(m.Run())
}

// rerunCommand returns a command that runs a top-level test in another process.
func rerunCommand(t *testing.T, part string) *exec.Cmd {
	name, _, _ := strings.Cut(t.Name(), "/")
	cmd := exec.CommandContext(t.Context(), "/proc/self/exe", "-test.run=^"+name+"$")
	cmd.Env = append(os.Environ(), roleVariable+"="+part)
	return cmd
}

func newRun(t *testing.T, options local.Options) *runcodetest.Run {
	sandbox := runcodetest.Local(t, options)
	return runcodetest.NewRun(t, runcodetest.Manager(t), sandbox)
}

// printed returns what code prints.
func printed(r *runcodetest.Run, code string) string {
	return strings.TrimPrefix(r.OK(code).Text, "[stdout]\n")
}

// outside is the control: it runs code in the same Python without the sandbox.
func outside(t *testing.T, code string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), runcodetest.Python(t), "-I", "-c", code)
	cmd.Dir = t.TempDir()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("outside the sandbox,\n%s\nfailed: %v\n%s", code, err, out)
	}
	return strings.TrimSpace(string(out))
}

// openDir returns a folder whose permissions keep nobody out.
func openDir(t *testing.T) string {
	dir := t.TempDir()
	must(t, cmp.Or(os.Chmod(dir, 0o777), os.Chmod(filepath.Dir(dir), 0o755)))
	return dir
}

func write(t *testing.T, path, text string) {
	// A process that another test forked meanwhile would hold the file open, and keep it from running.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	t.Helper()
	must(t, cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o777), os.Chmod(path, 0o777)))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// state returns the letter that the kernel has for a process, or Z if it is gone.
func state(pid string) string {
	stat, err := os.ReadFile("/proc/" + pid + "/stat")
	if err != nil {
		return "Z"
	}
	return strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))[0]
}

// eventually waits for something that another process does, and gives no signal of.
func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}

// TestAsOrdinaryUser repeats the other tests where they have run as root.
func TestAsOrdinaryUser(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("the other tests have shown it")
	}
	t.Parallel()
	const user = 65532
	home := openDir(t)
	program, err := os.ReadFile("/proc/self/exe")
	must(t, err)
	write(t, filepath.Join(home, "test"), string(program))
	cmd := exec.CommandContext(t.Context(), filepath.Join(home, "test"))
	cmd.Dir, cmd.Env = home, append(os.Environ(), "HOME="+home, "TMPDIR="+home)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: user, Gid: user}}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
