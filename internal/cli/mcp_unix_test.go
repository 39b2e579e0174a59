//go:build unix

package cli_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
)

func TestMCPEndsCleanly(t *testing.T) {
	t.Parallel()
	const ping = `{"jsonrpc": "2.0", "id": 1, "method": "ping"}`
	for name, end := range map[string]func(*exec.Cmd, stdio){
		"SIGTERM":       func(cmd *exec.Cmd, _ stdio) { _ = cmd.Process.Signal(syscall.SIGTERM) },
		"closed stdout": func(_ *exec.Cmd, s stdio) { s.stdout.Close(); s.send(ping) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			temporary := t.TempDir()
			cmd := exec.CommandContext(t.Context(), os.Args[0], "mcp", file(t, "shop.yaml", "tools: []"))
			cmd.Env, cmd.Stderr = []string{beToolroom + "=1", "TMPDIR=" + temporary}, t.Output()
			stdin, _ := cmd.StdinPipe() // Start has the error too
			stdout, _ := cmd.StdoutPipe()
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			s := stdio{t: t, stdin: stdin, stdout: stdout, lines: bufio.NewReader(stdout)}
			s.send(ping).gets(`"result":{}`)
			end(cmd, s)
			rest, _ := io.ReadAll(s.lines)
			expect.Equal(t, "the rest of stdout", string(rest), "")
			expect.Equal(t, "its end", cmd.Wait(), nil)
			left, _ := os.ReadDir(temporary)
			expect.Equal(t, "folders left", len(left), 0)
		})
	}
}
