//go:build linux && (amd64 || arm64)

package local

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// The roles are spelled as flags, so that a program which forgot to call Main
// refuses them instead of starting over.
const (
	launcherRole = "--sandbox-launcher"
	janitorRole  = "--sandbox-janitor"
)

// Main must be the first call in main, and in TestMain. It returns at once,
// unless this process was started to play a part in the sandbox.
func Main() {
	if len(os.Args) < 3 {
		return
	}
	var err error
	switch os.Args[1] {
	case launcherRole:
		err = launch(os.Args[2], os.Args[3:])
	case janitorRole:
		err = cleanUpAfterParent(os.Args[2])
	default:
		return
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// self returns a command for this program, even if its file has been replaced.
// It has none of our environment, and signals for our terminal miss it.
func self(role string, args ...string) *exec.Cmd {
	return &exec.Cmd{
		Path:        "/proc/self/exe",
		Args:        append([]string{"sandbox", role}, args...),
		Env:         []string{},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
}
