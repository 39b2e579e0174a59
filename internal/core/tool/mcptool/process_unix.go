//go:build unix

package mcptool

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives the command a process group, so that signals reach its children.
// They fail only if the group is already gone.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func interrupt(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGTERM) }

func kill(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }
