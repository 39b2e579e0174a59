package mcptool_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

const (
	roleVariable = "MCPTOOL_TEST_ROLE"
	promptExit   = "atexit_sleep_ms=0" // or the race detector lingers for a second
)

// stdio returns a server that is this binary in a role: a revision to speak, or
// a way to misbehave.
func stdio(role string, args ...string) mcptool.Server {
	self, _ := os.Executable()
	return mcptool.Server{Command: self, Args: args, Env: map[string]string{roleVariable: role, "GORACE": promptExit}}
}

func play(role string) {
	switch role {
	case "misconfigured":
		fmt.Fprintln(os.Stderr, strings.Repeat("starting\n", 1000)+"API_KEY is not set")
		os.Exit(3)
	case "noisy":
		for range 2 * limits.MaxReplyBytes {
			fmt.Println("y")
		}
	case "stubborn":
		signal.Ignore(syscall.SIGTERM)
		fmt.Println("Press any key")
		time.Sleep(patient)
	case "fragile":
		input := bufio.NewReader(os.Stdin)
		if first, _ := input.ReadString('\n'); !strings.Contains(first, "server/discover") {
			serveStdio("2025-11-25", io.MultiReader(strings.NewReader(first), input))
		}
	case "launcher":
		child := exec.Command(os.Args[0], os.Args[1:]...)
		child.Env = append(os.Environ(), roleVariable+"=child")
		if child.Start() == nil {
			serveStdio("2025-11-25", os.Stdin)
		}
	case "child":
		if conn, err := net.Dial("tcp", os.Args[1]); err == nil {
			_, _ = conn.Read(make([]byte, 1)) // until the test hangs up
		}
	default:
		fmt.Println("A banner, which is not JSON")
		serveStdio(role, os.Stdin)
	}
}

func serveStdio(revision string, input io.Reader) {
	tools := append(sampleTools(),
		mcptest.Tool{Name: "pid", Handler: mcptest.Reply(mcptest.Text(fmt.Sprint(os.Getpid())))},
		mcptest.Tool{Name: "environment", Handler: mcptest.Reply(mcptest.Text(strings.Join(os.Environ(), "\n")))},
		mcptest.Tool{Name: "crash", Handler: func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			fmt.Fprintln(os.Stderr, "out of memory")
			os.Exit(7)
			return nil, nil
		}},
	)
	server := mcptest.NewSDK(mcptest.Options{Tools: tools, Revision: revision})
	_ = server.Run(context.Background(), &mcp.IOTransport{Reader: io.NopCloser(input), Writer: os.Stdout}) // it ends with its input
}

func TestAProcessGetsOnlyItsOwnVariables(t *testing.T) {
	t.Setenv("TOOLROOM_SECRET_KEY", "hunter2")
	t.Setenv("HOME", t.TempDir())
	var names []string
	for line := range strings.Lines(mustCall(t, connect(t, stdio("2025-11-25")), "environment", "{}")) {
		name, _, _ := strings.Cut(line, "=")
		names = append(names, name)
	}
	slices.Sort(names)
	expect.Equal(t, "variables", strings.Join(names, " "), "GORACE HOME "+roleVariable+" PATH")
}

func TestAProcessIsKeptUntilItFails(t *testing.T) {
	for name, text := range map[string]string{"crash": "exit status 7); its last output was:\nA banner", "flood": "--max-tool-reply-bytes"} {
		t.Run(name, func(t *testing.T) {
			client := connect(t, stdio("2025-11-25"))
			first := mustCall(t, client, "pid", "{}")
			expect.Equal(t, "pid", mustCall(t, client, "pid", "{}"), first)
			_, err := call(t.Context(), client, name, "{}")
			wantFailure(t, err, tool.Unanswered, text)
			if mustCall(t, client, "pid", "{}") == first {
				t.Error("the process was not replaced")
			}
		})
	}
}

func TestAProcessThatDiesOfTheProbeIsStartedWithoutIt(t *testing.T) {
	expect.Equal(t, "echo", mustCall(t, connect(t, stdio("fragile")), "echo", "{}"), "{}")
}

func TestAProcessMayStartTooSlowlyForTheProbe(t *testing.T) {
	for _, revision := range []string{"2025-11-25", mcptest.Stateless} {
		client := connect(t, stdio(revision))
		client.Hurry(patient, time.Millisecond)
		expect.Equal(t, "echo", mustCall(t, client, "echo", "{}"), "{}")
	}
}

func TestACommandThatIsNoServerIsNamed(t *testing.T) {
	wantStage(t, connect(t, mcptool.Server{Command: "no-such-command"}), tool.StageAddress, "could not be started", "no-such-command")
	wantStage(t, connect(t, stdio("misconfigured")), tool.StageProtocol, "exit status 3", "API_KEY is not set")
	wantStage(t, connect(t, stdio("noisy")), tool.StageProtocol, "does not speak MCP")

	client := connect(t, stdio("stubborn"))
	client.Hurry(brief, brief/2)
	wantStage(t, client, tool.StageProtocol, "did not answer in time")
}

func TestCloseStopsWhatTheProcessStarted(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there are no process groups")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	client := connect(t, stdio("launcher", listener.Addr().String()))
	mustCall(t, client, "echo", "{}")
	child, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer child.Close()

	client.Close()
	_ = child.SetDeadline(time.Now().Add(patient))
	_, err = child.Read(make([]byte, 1))
	expect.Equal(t, "the child's connection", err, io.EOF)
}
