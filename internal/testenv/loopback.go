package testenv

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"testing"
)

const isolatedVariable = "TESTENV_LOOPBACK_ONLY"

// LoopbackOnly reports whether the test is in a network namespace that has only
// loopback, where it can start programs that listen on every interface. If not,
// it has run the test again in one, and the caller just returns. It is for
// top-level tests, and needs Linux with unshare and ip.
func LoopbackOnly(t *testing.T) bool {
	t.Helper()
	if os.Getenv(isolatedVariable) != "" {
		return true
	}
	unshare := Program(t, "unshare")
	enter := []string{"--map-root-user", "--net", "sh", "-c", `"$0" link set lo up && exec "$@"`, Program(t, "ip")}
	if out, err := exec.CommandContext(t.Context(), unshare, append(enter, "true")...).CombinedOutput(); err != nil {
		Missing(t, "no network namespace can be made: %v\n%s", err, out)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	test := []string{self, "-test.v", "-test.timeout=5m", "-test.run=^" + regexp.QuoteMeta(t.Name()) + "$"}
	cmd := exec.CommandContext(t.Context(), unshare, slices.Concat(enter, test)...)
	cmd.Env = append(os.Environ(), isolatedVariable+"=1")
	out, err := cmd.CombinedOutput()
	t.Logf("with only loopback:\n%s", out)
	switch {
	case err != nil:
		t.Fatal(err)
	case !bytes.Contains(out, []byte("--- PASS: "+t.Name()+" ")):
		Missing(t, "the test did not run there")
	}
	return false
}
