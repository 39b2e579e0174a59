//go:build linux && (amd64 || arm64)

package local_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/toolroom-dev/toolroom/internal/base/testenv"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
)

// venv makes a virtual environment in a folder that only its owner may enter.
func venv(t *testing.T) (prefix, sitePackages string) {
	prefix = filepath.Join(t.TempDir(), "my project")
	outside(t, fmt.Sprintf("import os, venv\nvenv.create(%[1]q, symlinks=True)\nos.chmod(%[1]q, 0o700)", prefix))
	found, _ := filepath.Glob(filepath.Join(prefix, "lib", "python*", "site-packages"))
	return prefix, found[0]
}

func TestVirtualEnvironment(t *testing.T) {
	t.Parallel()
	prefix, sitePackages := venv(t)
	write(t, filepath.Join(sitePackages, "madeup.py"), "answer = 42")
	write(t, filepath.Join(sitePackages, "madeup-1.5.dist-info", "METADATA"), "Name: MadeUp\nVersion: 1.5\n")
	write(t, filepath.Join(sitePackages, "editable.pth"), prefix)
	write(t, filepath.Join(prefix, ".env"), "SECRET=hush")

	sandbox := runcodetest.Local(t, local.Options{Python: filepath.Join(prefix, "bin", "python")})
	if got := sandbox.Facts().Libraries; !slices.Equal(got, []string{"madeup 1.5"}) {
		t.Errorf("the libraries are %q", got)
	}
	r := runcodetest.NewRun(t, runcodetest.Manager(t), sandbox)
	r.Want("import madeup, sys\nmadeup.answer", "[value]\n42")
	r.Fails("open(sys.prefix + '/.env')", "PermissionError")
	r.Fails("open(madeup.__file__, 'a')", "PermissionError")
}

// As with pyenv, a script picks by its environment a Python in a closed home.
func TestPythonBehindAShim(t *testing.T) {
	home := t.TempDir()
	prefix := filepath.Join(home, "versions", "chosen")
	outside(t, fmt.Sprintf(`import os, shutil, sys
home, prefix, lib = %q, %q, os.path.dirname(os.__file__)
os.chmod(home, 0o700)
os.makedirs(prefix + '/bin')
shutil.copy(sys.executable, prefix + '/bin/python3')
shutil.copytree(lib, f'{prefix}/lib/{os.path.basename(lib)}', ignore=shutil.ignore_patterns('test', 'config-*', '*-packages'))`, home, prefix))
	write(t, filepath.Join(home, "shims", "python3"), "#!/bin/sh\nexec \"${0%/*}/../versions/$CHOICE/bin/python3\" \"$@\"\n")
	write(t, filepath.Join(home, "key"), "hush")
	t.Setenv("CHOICE", "chosen")
	t.Setenv("PATH", filepath.Join(home, "shims"))

	r := newRun(t, local.Options{Python: "python3"})
	r.Want(fmt.Sprintf("import os, decimal\nos.path.realpath(decimal.__file__).startswith(%q)", prefix), "[value]\nTrue")
	r.Fails(fmt.Sprintf("open(%q)", filepath.Join(home, "key")), "PermissionError")
}

func TestConda(t *testing.T) {
	t.Parallel()
	python := os.Getenv("TEST_CONDA_PYTHON")
	if python == "" {
		testenv.Missing(t, "set TEST_CONDA_PYTHON to the Python of a conda environment with pandas and matplotlib-base")
	}
	r := newRun(t, local.Options{Python: python})
	if result := r.OK("import pandas as pd\n_ = pd.Series([1, 2], pd.date_range('2026', periods=2, tz='Europe/Oslo')).plot()"); result.Text != "[images]\n1 attached" {
		t.Errorf("got %s", result.Text)
	}
	r.Fails("import os, sys\nos.listdir(sys.prefix)", "PermissionError")
}

func wantUnavailable(t *testing.T, options local.Options, reason, remedy string) {
	t.Helper()
	sandbox, err := local.Open(t.Context(), options)
	if err == nil {
		sandbox.Close()
	}
	e, ok := errors.AsType[*runcode.UnavailableError](err)
	if !ok {
		t.Fatalf("got %v, want an UnavailableError with %q", err, reason)
	}
	if !strings.Contains(e.Reason, reason) || !strings.Contains(e.Remedy, remedy) {
		t.Errorf("got %v, want the reason %q and the remedy %q", err, reason, remedy)
	}
	if e.SelfTestFailed != strings.Contains(e.Reason, "self-test") {
		t.Errorf("SelfTestFailed is %t for %v", e.SelfTestFailed, err)
	}
}

func TestUnavailable(t *testing.T) {
	t.Parallel()
	runcodetest.Local(t, local.Options{})
	prefix, lib := venv(t)
	python, limits, temp := filepath.Join(prefix, "bin", "python"), runcode.DefaultLimits(), t.TempDir()
	tiny := limits
	tiny.MemoryBytes = 1 << 20
	for _, tt := range []struct {
		options        local.Options
		reason, remedy string
	}{
		{local.Options{Python: "no-such-python"}, "no-such-python cannot be used", "--python"},
		{local.Options{Python: testenv.Program(t, "true")}, "does not answer as Python does", "--python"},
		{local.Options{Python: python, Limits: limits, TempDir: filepath.Join(temp, "absent")}, "no scratch folder", "TMPDIR"},
		{local.Options{Python: python, Limits: tiny, TempDir: temp}, "self-test failed", "--code-memory-bytes"},
		{local.Options{Python: python, Limits: limits, TempDir: lib}, "could read a file outside its folder", "TMPDIR"},
		{local.Options{Python: python, Limits: limits, TempDir: temp, Private: []string{prefix, lib}}, "could read " + lib, "data folder"},
	} {
		wantUnavailable(t, tt.options, tt.reason, tt.remedy)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("%v was left behind", left)
	}
}

// Each case is a process in which one system call fails, as on another kernel,
// or claims a success that it did not have.
func TestCodeNeverRunsUnconfined(t *testing.T) {
	cases := []struct {
		call           uint32
		errno          unix.Errno
		reason, remedy string
	}{
		{unix.SYS_LANDLOCK_CREATE_RULESET, unix.ENOSYS, "offers no Landlock", "Linux 6.2"},
		{unix.SYS_LANDLOCK_RESTRICT_SELF, unix.EPERM, "applying Landlock", "E2B"},
		{unix.SYS_LANDLOCK_RESTRICT_SELF, 0, "could read a file outside its folder", "E2B"},
		{unix.SYS_SECCOMP, unix.EINVAL, "applying seccomp", "E2B"},
		{unix.SYS_SECCOMP, 0, "could open a network socket and open a Unix socket and start a process", "E2B"},
	}
	if i, err := strconv.Atoi(os.Getenv(roleVariable)); err == nil {
		override(t, cases[i].call, cases[i].errno)
		wantUnavailable(t, local.Options{Python: runcodetest.Python(t), Limits: runcode.DefaultLimits()}, cases[i].reason, cases[i].remedy)
		return
	}
	t.Parallel()
	runcodetest.Local(t, local.Options{})
	for i := range cases {
		if out, err := rerunCommand(t, strconv.Itoa(i)).CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
	}
}

// override has a system call return errno, in this process and its children.
func override(t *testing.T, call uint32, errno unix.Errno) {
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS},
		{Code: unix.BPF_JMP | unix.BPF_JEQ, K: call, Jf: 1},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(errno)},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	must(t, unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program))); errno != 0 {
		t.Fatal(errno)
	}
}
