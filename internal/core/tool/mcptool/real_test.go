package mcptool_test

import (
	"bufio"
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/base/testenv"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool"
)

var announcement = regexp.MustCompile(`on port (\d+)`)

// launch starts a program that has no variables but env, and returns its port
// once it has announced one.
func launch(t *testing.T, env string, command ...string) (port string, stop func()) {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = []string{env}
	output, err := cmd.StdoutPipe()
	if cmd.Stderr = cmd.Stdout; err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	stop = func() {
		_ = cmd.Process.Kill() // it may have been stopped already
		_ = cmd.Wait()
	}
	t.Cleanup(stop)
	for lines := bufio.NewScanner(output); lines.Scan(); t.Log(lines.Text()) {
		if match := announcement.FindStringSubmatch(lines.Text()); match != nil {
			go io.Copy(io.Discard, output) //nolint:errcheck // it ends with the process
			return match[1], stop
		}
	}
	t.Fatalf("%v ended before it listened", command)
	return "", nil
}

func everything(t *testing.T) (node, script string) {
	return testenv.Node(t, 20), testenv.NodeModule(t, "@modelcontextprotocol", "server-everything", "dist", "index.js")
}

func TestServerEverythingOverStdio(t *testing.T) {
	t.Parallel()
	node, script := everything(t)
	useEverything(t, mcptool.Server{Command: node, Args: []string{script, "stdio"}})
}

// Over HTTP it listens on every interface, and one of its tools fetches any URL.
func TestServerEverythingOverHTTP(t *testing.T) {
	t.Parallel()
	node, script := everything(t)
	if !testenv.LoopbackOnly(t) {
		return
	}
	const port = "3001" // the namespace is the test's own
	for mode, path := range map[string]string{"streamableHttp": "/mcp", "sse": "/sse"} {
		t.Run(mode, func(t *testing.T) {
			_, stop := launch(t, "PORT="+port, node, script, mode)
			client := useEverything(t, at("http://127.0.0.1:"+port+path))
			stop()
			launch(t, "PORT="+port, node, script, mode)
			expect.Equal(t, "after a restart", mustCall(t, client, "echo", `{"message":"again"}`), "Echo: again")
		})
	}
}

func useEverything(t *testing.T, server mcptool.Server) *mcptool.Client {
	client := connect(t, server)
	catalog := discover(t, client)
	expect.Equal(t, "echo is read-only", find(t, catalog, "echo").ReadOnly, true)
	for _, warning := range catalog.Warnings {
		expect.Equal(t, "warned of", warning.Location, "simulate-research-query")
	}

	for _, tt := range []struct{ name, arguments, text string }{
		{"get-sum", `{"a":2,"b":3}`, "is 5"},
		{"get-structured-content", `{"location":"Chicago"}`, `"temperature":`},
		{"get-resource-links", `{"count":1}`, "[link to resource demo://"},
		{"get-resource-reference", `{"resourceType":"Text"}`, "This is a plaintext resource"},
		{"get-resource-reference", `{"resourceType":"Blob"}`, "This is a base64 blob"},
	} {
		expect.Contains(t, mustCall(t, client, tt.name, tt.arguments), tt.text)
	}
	wantImage(t, client, "get-tiny-image")

	var reports int
	_, err := client.Call(t.Context(), find(t, catalog, "trigger-long-running-operation"), tool.Call{
		Arguments:  jsontext.Value(`{"duration":0.05,"steps":2}`),
		OnProgress: func(tool.Progress) { reports++ },
	})
	expect.Equal(t, "error", err, nil)
	expect.Equal(t, "reports of progress", reports, 2)

	_, err = call(t.Context(), client, "absent", "{}")
	wantFailure(t, err, tool.Refused, "not found")
	return client
}

func wantImage(t *testing.T, client *mcptool.Client, name string) {
	t.Helper()
	result, err := call(t.Context(), client, name, "{}")
	if err != nil || len(result.Images) != 1 || result.Images[0].MediaType != "image/png" {
		t.Errorf("got %d images and %v, want one PNG", len(result.Images), err)
	}
}

func TestTheFilesystemServerGivesEachFileOnce(t *testing.T) {
	t.Parallel()
	node, script := testenv.Node(t, 20), testenv.NodeModule(t, "@modelcontextprotocol", "server-filesystem", "dist", "index.js")
	dir, notes := t.TempDir(), strings.Repeat("Tromsø, \"north\"\n", 1650)
	var picture bytes.Buffer
	expect.Equal(t, "error", png.Encode(&picture, image.NewGray(image.Rect(0, 0, 300, 300))), nil)
	for name, data := range map[string]string{"notes.txt": notes, "map.png": picture.String(), "dump.bin": strings.Repeat("\x00\xff", 500)} {
		expect.Equal(t, "error", os.WriteFile(filepath.Join(dir, name), []byte(data), 0o600), nil)
	}
	client := mcptool.New(mcptool.Server{Command: node, Args: []string{script, dir}}, mcptool.Limits{MaxReplyBytes: 1 << 20})
	defer client.Close()
	read := func(tool, name string) string {
		return mustCall(t, client, tool, fmt.Sprintf(`{"path":%q}`, filepath.Join(dir, name)))
	}
	expect.Equal(t, "a text", read("read_text_file", "notes.txt"), notes)
	expect.Equal(t, "a picture", read("read_media_file", "map.png"), fmt.Sprintf("[image, image/png, %d bytes]", picture.Len()))
	expect.Equal(t, "other data", strings.HasSuffix(read("read_media_file", "dump.bin"), "1000 bytes, left out]"), true)
	expect.Equal(t, "a picture as text", strings.HasPrefix(read("read_text_file", "map.png"), "[binary data sent as text"), true)
}

func TestAServerOnThePythonSDK(t *testing.T) {
	t.Parallel()
	python := testenv.Python(t, "mcp")
	const script = "testdata/server.py"
	t.Run("stdio", func(t *testing.T) {
		t.Parallel()
		server := mcptool.Server{Command: python, Args: []string{script, "stdio"}, Env: map[string]string{"OTEL_SDK_DISABLED": "true"}}
		usePython(t, server)

		slow := connect(t, server) // as behind a launcher that first downloads it
		slow.Hurry(patient, brief/10)
		wantImage(t, slow, "radar")
	})
	for _, path := range []string{"mcp", "sse"} {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			port, stop := launch(t, "OTEL_SDK_DISABLED=true", python, script, "0")
			client := usePython(t, at("http://127.0.0.1:"+port+"/"+path))
			stop()
			launch(t, "OTEL_SDK_DISABLED=true", python, script, port)
			wantImage(t, client, "radar")
		})
	}
}

func usePython(t *testing.T, server mcptool.Server) *mcptool.Client {
	client := connect(t, server)
	catalog := discover(t, client)
	expect.Equal(t, "warnings", len(catalog.Warnings), 0)
	expect.Equal(t, "forecast is read-only", find(t, catalog, "forecast").ReadOnly, true)

	forecasts := mustCall(t, client, "forecast", `{"places":[{"city":"Tromsø"},{"city":"Bergen"}]}`)
	expect.Equal(t, "mentions of each place", strings.Count(forecasts, "Tromsø")*strings.Count(forecasts, "Bergen"), 1)
	_, declined := call(t.Context(), client, "ask", "{}")
	wantFailure(t, declined, tool.Refused, "licit")
	wantImage(t, client, "radar")
	wantProgressAndCancellation(t, client)

	_, err := call(t.Context(), client, "fail", "{}")
	wantFailure(t, err, tool.Refused, "the station is closed")
	return client
}
