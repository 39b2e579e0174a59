package cli_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolroom-dev/toolroom/internal/base/testenv"
)

// TestLiveModelReadsAFileLargerThanItsWindow is for a server with a window of a few thousand
// tokens, such as llama-server -c 4096. Toolroom learns that from a refusal, and is then told.
func TestLiveModelReadsAFileLargerThanItsWindow(t *testing.T) {
	model := os.Getenv("LIVE_MODEL")
	if model == "" {
		t.Skip("set LIVE_MODEL and LIVE_BASE_URL, for an OpenAI-compatible server with a small window")
	}
	var log strings.Builder
	for day := 1; log.Len() < 28_000; day++ {
		fmt.Fprintf(&log, "On day %d the keeper of the lighthouse cleaned the lamp, and counted %d ships.\n", day, day*7%31)
	}
	dir, err := os.MkdirTemp("", "") //nolint:usetesting // a small model cannot copy a long path
	path := filepath.Join(dir, "log.txt")
	if err := errors.Join(err, os.WriteFile(path, []byte(log.String()), 0o600)); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	prompt := file(t, "prompt.json", fmt.Sprintf(`{"model": "live/%s", "settings": {"temperature": 0, "max_tokens": 300},
		"messages": [{"role": "user", "content": "Read the file %s, and tell me in one sentence what it is about."}],
		"bindings": [{"endpoints": [{"endpoint": "files"}]}]}`, model, path))

	for name, models := range map[string]string{"learnt": `{}`, "declared": fmt.Sprintf(`{%q: {"context_window": 4096}}`, model)} {
		t.Run(name, func(t *testing.T) {
			config := file(t, "config.json", fmt.Sprintf(`{"providers": [{"name": "live", "kind": "openai-chat", "base_url": %q, "models": %s}],
				"mcpServers": {"files": {"command": %q, "args": [%q, %q]}}}`, os.Getenv("LIVE_BASE_URL"), models,
				testenv.Node(t, 20), testenv.NodeModule(t, "@modelcontextprotocol", "server-filesystem", "dist", "index.js"), dir))
			run := gjson.Parse(env{"TOOLROOM_CONFIG": config}.run(t, "run", prompt, "--json").exits(0).stdout)
			t.Logf("calls %s\nwindows %s\n%s", run.Get("tool_calls.#.[name,arguments,result_bytes]|@ugly"), run.Get("turns.#.window|@ugly"), run.Get("output"))
			if !run.Get("tool_calls.#(result_bytes>=28000)").Exists() || len(run.Get("turns.#.window.cut").Array()) == 0 || run.Get("output").Str == "" {
				t.Error("the file was not read whole and then cut to fit, or there is no answer")
			}
		})
	}
}
