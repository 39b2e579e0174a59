package testenv

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"testing"
	"time"
)

// LoopbackOnly lets a test start programs that listen on every interface, by confining it to a network
// namespace that has only loopback. Called outside one, it runs the test again inside one, reports that
// run's result, and returns false: the caller must then return at once. Inside, it returns true. It is for
// top-level tests, and needs Linux with unshare and ip.
func LoopbackOnly(t *testing.T) bool {
	t.Helper()
	const variable = "TESTENV_LOOPBACK_ONLY"
	if os.Getenv(variable) != "" {
		return true
	}
	runAgain(t, "--net", []string{variable + "=1", "IP=" + Program(t, "ip")}, `"$IP" link set lo up`)
	return false
}

// SmallDisk returns a folder that is a file system of its own, with room for so many
// bytes, which no other process sees. Like LoopbackOnly, it first runs the test again
// in a namespace, and then returns false. It needs Linux with unshare and mount.
func SmallDisk(t *testing.T, size int) (dir string, ok bool) {
	t.Helper()
	const variable = "TESTENV_SMALL_DISK"
	if dir := os.Getenv(variable); dir != "" {
		return dir, true
	}
	runAgain(t, "--mount", []string{variable + "=" + t.TempDir()}, fmt.Sprintf(`mount -t tmpfs -o size=%d tmpfs "$%s"`, size, variable))
	return "", false
}

// runAgain runs the current test in a new process, inside a new namespace that the shell command prepare
// has set up. It fails t unless the test passes there. namespace is a flag of unshare.
func runAgain(t *testing.T, namespace string, env []string, prepare string) {
	t.Helper()
	unshare := Program(t, "unshare")
	within := func(program ...string) ([]byte, error) {
		enter := []string{"--map-root-user", namespace, "sh", "-c", prepare + ` && exec "$@"`, "sh"}
		cmd := exec.CommandContext(t.Context(), unshare, slices.Concat(enter, program)...)
		cmd.Env = append(os.Environ(), env...)
		return cmd.CombinedOutput()
	}
	if out, err := within("true"); err != nil {
		Missing(t, "unshare %s is of no use here: %v\n%s", namespace, err, out)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	var timeout time.Duration
	if deadline, ok := t.Deadline(); ok {
		timeout = time.Until(deadline) * 9 / 10 // so that it can still say where it hung
	}
	out, err := within(self, "-test.v", "-test.timeout="+timeout.String(), "-test.run=^"+regexp.QuoteMeta(t.Name())+"$")
	t.Logf("under unshare %s:\n%s", namespace, out)
	switch {
	case err != nil:
		t.Fatal(err)
	case !bytes.Contains(out, []byte("--- PASS: "+t.Name()+" ")):
		Missing(t, "the test did not run there")
	}
}
