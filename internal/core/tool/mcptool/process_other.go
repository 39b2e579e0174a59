//go:build !unix

package mcptool

import (
	"os"
	"os/exec"
)

// Without process groups, a server's children learn of the end only from their
// closed input.
func isolate(*exec.Cmd) {}

func interrupt(p *os.Process) { kill(p) }

func kill(p *os.Process) { _ = p.Kill() } // it fails only if the process is already gone
