package cli_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/cli"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
)

const beToolroom = "TEST_BINARY_IS_TOOLROOM"

func TestMain(m *testing.M) {
	local.Main()
	if os.Getenv(beToolroom) != "" {
		os.Exit(cli.Exec())
	}
	os.Exit(m.Run())
}

// A process is a server in a process of its own, and a client of it.
type process struct {
	Client
	cmd *exec.Cmd
}

func (p process) kill() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}

// serveProcess starts a server, and reads from its output where it listens and,
// at its first start, its set-up link.
func serveProcess(t *testing.T, dir, token string, variables ...string) process {
	t.Helper()
	cmd := exec.Command(os.Args[0], "serve", "--addr", "127.0.0.1:0", "--data", dir)
	cmd.Env = append([]string{beToolroom + "=1"}, variables...)
	output, err := cmd.StderrPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("the server did not start", err)
	}
	t.Cleanup(process{cmd: cmd}.kill)

	client := Client{TB: t, Token: token}
	var setupToken string
	for lines := bufio.NewScanner(output); client.URL == "" && lines.Scan(); {
		switch word := lines.Text()[strings.LastIndex(lines.Text(), " ")+1:]; {
		case strings.Contains(word, "/setup#") && token == "":
			_, setupToken, _ = strings.Cut(word, "#")
		case strings.HasPrefix(word, "http://"):
			client.URL = word
		case !strings.Contains(lines.Text(), "out of reach"):
			t.Fatal(lines.Text())
		}
	}
	go io.Copy(t.Output(), output) //nolint:errcheck // it ends with the process
	if token == "" {
		admin := client.Enter("POST /setup", `{"token": %q, "email": "admin@example.com", "name": "Admin", "password": %q}`, setupToken, Password)
		client = admin.WithToken("test", "admin")
	}
	return process{client, cmd}
}

func TestKillInMidRound(t *testing.T) {
	t.Parallel()
	dir, backend := t.TempDir(), StartBackend(t)
	server := serveProcess(t, dir, "")
	fake := server.Model(Calls(`done {"n":1}`), Calls(`done {"n":2}`, `read {}`, `put {}`, `write {}`), Says("Finished."))
	path := server.Begin(Tools(
		HTTPTool("done", "post", backend.URL+"/done"),
		HTTPTool("read", "get", backend.URL+"/held/read"),
		HTTPTool("put", "put", backend.URL+"/held/put", `"idempotent": true`),
		HTTPTool("write", "post", backend.URL+"/held/write"),
	))
	for range 3 {
		<-backend.Held
	}
	stream := server.Open("GET "+path+"/events", "")
	for lines := bufio.NewScanner(stream.Body); lines.Scan() && !strings.Contains(lines.Text(), `POST /done {\"n\":2}`); {
		continue
	}
	stream.Body.Close()

	server.kill()
	backend.Release()
	server = serveProcess(t, dir, server.Token)

	run := server.Wait(path).Has("status", "waiting", "tool_calls.#.status", `["ok","ok","ok","ok","outcome_unknown"]`)
	server.Do("POST "+path+"/tool-results?wait=1m", `{"results": [{"call_id": %q, "content": "It went through."}]}`, run.CallID(4)).
		Has("status", "completed", "output", "Finished.")
	for path, want := range map[string]int{"/done": 2, "/held/read": 2, "/held/put": 2, "/held/write": 1} {
		if got := len(backend.Requests(path)); got != want {
			t.Errorf("%s was called %d times, want %d", path, got, want)
		}
	}
	for _, header := range backend.Requests("/held/put") {
		if header.Get("Idempotency-Key") != run.CallID(3) {
			t.Errorf("the repeated call had the key %q", header.Get("Idempotency-Key"))
		}
	}
	if n := len(fake.Requests()); n != 3 {
		t.Errorf("the model had %d requests, want 3", n)
	}
}

func TestKillInMidTurn(t *testing.T) {
	t.Parallel()
	dir, backend := t.TempDir(), StartBackend(t)
	server := serveProcess(t, dir, "")
	asked, turns := make(chan struct{}, 3), llmtest.Turns(Calls(`write {}`), llmtest.Turn{Text: "Half", Hang: true}, Says("Whole."))
	server.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		defer func() { asked <- struct{}{} }()
		return turns(req)
	})
	path := server.Begin(Tools(HTTPTool("write", "post", backend.URL+"/write")))
	<-asked
	<-asked

	server.kill()
	server = serveProcess(t, dir, server.Token)
	server.Wait(path).Has("status", "completed", "output", "Whole.", "turns.#", "2")
	if n := len(backend.Requests("/write")); n != 1 {
		t.Errorf("the write was sent %d times", n)
	}
}
