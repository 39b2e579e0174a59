package testenv_test

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/testenv"
)

// A recorder notes how a test was ended.
type recorder struct {
	testing.TB
	ending string
}

func (r *recorder) end(how string) {
	r.ending = how
	runtime.Goexit()
}

func (r *recorder) Fatal(...any)         { r.end("failed") }
func (r *recorder) Skip(...any)          { r.end("skipped") }
func (r *recorder) Skipf(string, ...any) { r.end("skipped") }

func TestWhatIsMissingEndsTheTest(t *testing.T) {
	t.Setenv("TEST_NODE", "no-such-node")
	for name, tt := range map[string]struct {
		need func(testing.TB)
		inCI string
	}{
		"program":       {func(tb testing.TB) { testenv.Program(tb, "no-such-program") }, "failed"},
		"python module": {func(tb testing.TB) { testenv.Python(tb, "no_such_module") }, "failed"},
		"node":          {func(tb testing.TB) { testenv.Node(tb, 20) }, "failed"},
		"node module":   {func(tb testing.TB) { testenv.NodeModule(tb, "no-such-module") }, "failed"},
		"shared data":   {func(tb testing.TB) { testenv.SharedData(tb, "no-such-data") }, "skipped"},
	} {
		for ci, want := range map[string]string{"": "skipped", "true": tt.inCI} {
			t.Setenv("CI", ci)
			r := &recorder{TB: t}
			var test sync.WaitGroup
			test.Go(func() { tt.need(r) })
			test.Wait()
			if r.ending != want {
				t.Errorf("without its %s and with CI=%q, the test was %q, want %q", name, ci, r.ending, want)
			}
		}
	}
}

func TestRootHoldsThisPackage(t *testing.T) {
	if _, err := os.Stat(filepath.Join(testenv.Root(t), "internal", "base", "testenv", "testenv.go")); err != nil {
		t.Error(err)
	}
}

func TestLoopbackOnlyHasNoOtherAddress(t *testing.T) {
	if !testenv.LoopbackOnly(t) {
		return
	}
	addresses, err := net.InterfaceAddrs()
	if err != nil || len(addresses) == 0 {
		t.Fatalf("got the addresses %v and %v, want loopback", addresses, err)
	}
	for _, address := range addresses {
		if !address.(*net.IPNet).IP.IsLoopback() {
			t.Errorf("%s is not loopback", address)
		}
	}
}

func TestSmallDiskFillsUp(t *testing.T) {
	const size = 1 << 20
	dir, ok := testenv.SmallDisk(t, size)
	if !ok {
		return
	}
	file := filepath.Join(dir, "file")
	if err := os.WriteFile(file, make([]byte, size), 0o600); err != nil {
		t.Error(err)
	}
	if err := os.WriteFile(file, make([]byte, size+1), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("a byte too many got %v", err)
	}
}
