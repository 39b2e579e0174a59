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

// selfCommand returns a command that starts this program in a role, even if its file has been
// replaced. The command inherits no environment, and has a session of its own, so that Ctrl-C
// in our terminal does not reach it.
func selfCommand(role string, args ...string) *exec.Cmd {
	return &exec.Cmd{
		Path:        "/proc/self/exe",
		Args:        append([]string{"sandbox", role}, args...),
		Env:         []string{},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
}
