package cli_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/cli"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

func TestHelpShowsASwitchWithNoValue(t *testing.T) {
	t.Parallel()
	lines := [][]string{{"--help"}, {"help", "run"}, {"completion", "bash", "--help"}}
	for _, cmd := range cli.Commands(cli.Process{}).Commands() {
		lines = append(lines, []string{cmd.Name(), "--help"})
	}
	for _, args := range lines {
		if help := (env{}).run(t, args...).exits(0).stdout; !strings.Contains(help, "-h, --help  ") || strings.Contains(help, "[=") || strings.Contains(help, "false") {
			t.Errorf("%v:\n%s", args, help)
		}
	}
}

func TestAFlagThatWouldHaveNoEffectIsRefused(t *testing.T) {
	t.Parallel()
	remote := env{"TOOLROOM_SERVER": StartBackend(t).URL, "TOOLROOM_TOKEN": Token}
	remote.run(t, "run", "weather", "--config", "mcp.json").exits(2, "--config: has no effect with --server")
	remote.run(t, "batch", "p.yaml", "r.csv", "--max-tool-calls", "1").exits(2, "--max-tool-calls: has no effect with --server")
	remote.run(t, "check", "s.yaml", "--data", "d").exits(2, "--data: has no effect with --server")
	remote.run(t, "doctor", "--database-url", "postgres://").exits(2, "--database-url: has no effect with --server")
	env{}.run(t, "run", "weather", "--token", Token).exits(2, "--token: has no effect without --server")
	env{}.run(t, "run", "weather", "--config", "a.yaml", "--config", "b.json").exits(2, "--config", "can be given only once")
	env{}.run(t, "run", "weather", "--var", "city=Oslo", "--var", "city=Lima").exits(2, "--var city: is given twice")
}

func TestAMisspeltVariableIsNamed(t *testing.T) {
	t.Parallel()
	var stdout, stderr bytes.Buffer
	cli.Main(t.Context(), cli.Process{Args: []string{"version"}, Stdout: &stdout, Stderr: &stderr, Getenv: func(string) string { return "" }, Environ: []string{
		"TOOLROOM_MAX_TOOLCALLS=1", "TOOLROOM_MAX_TOOL_CALLS=1", "TOOLROOM_SECRET_KEY=k", "TOOLROOM_PORT=tcp://10.0.0.1:80", "TOOLROOM_INPUT_KEY=k", "HOME=/",
	}})
	if said := stderr.String(); !strings.HasPrefix(said, "toolroom: TOOLROOM_MAX_TOOLCALLS is not a setting") || strings.Count(said, "\n") != 1 {
		t.Error(said)
	}
}

func TestTheRestrictionsOfAnMCPServersEntryHold(t *testing.T) {
	t.Parallel()
	notes := mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{{Name: "find"}, {Name: "drop_all"}}})
	prompt := file(t, "prompt.json", Prompt(Bind("notes")))
	for keys, want := range map[string]struct {
		code   int
		status string
	}{
		`"autoApprove": []`:             {0, "ok"},
		`"approval": "writes"`:          {3, "needs_approval"},
		`"disabledTools": ["drop_all"]`: {0, "invalid"},
		`"excludeTools": ["drop_*"]`:    {0, "invalid"},
		`"includeTools": ["find"]`:      {0, "invalid"},
	} {
		fake := llmtest.Start(t, llmtest.OpenAIChat, llmtest.Turns(Calls(`drop_all {}`), Says("Done.")))
		config := file(t, "mcp.json", fmt.Sprintf(`{"providers": [{"name": "fake", "kind": "openai-chat", "base_url": %q}],
			"mcpServers": {"notes": {"url": %q, %s}}}`, fake.URL, notes.URL, keys))
		run := env{}.run(t, "run", prompt, "--config", config, "--json").exits(want.code).stdout
		if got := gjson.Get(run, "tool_calls.0.status").Str; got != want.status {
			t.Errorf("%s: the call is %s", keys, got)
		}
	}
}

func TestAMisspeltToolInAFilterIsReported(t *testing.T) {
	t.Parallel()
	notes := mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{{Name: "find"}, {Name: "drop_all"}}})
	config := file(t, "mcp.json", fmt.Sprintf(`{"excludeTools": ["run_shell_command"], "mcpServers": {"notes": {"url": %q, "disabledTools": ["dropall"]}}}`, notes.URL))
	const warning = `no tool "dropall", which the config file excludes`
	prompt, data := file(t, "prompt.json", Prompt(Bind("notes"))), t.TempDir()
	for range 2 { // the second time, the tools are known already
		ran := env{}.run(t, "run", prompt, "--model", "demo/scripted", "--config", config, "--data", data).exits(0, warning)
		if strings.Contains(ran.stderr, "run_shell_command") {
			t.Errorf("a name that all servers share is reported: %s", ran.stderr)
		}
	}
	env{}.doctor(t, 1, "--config", config, "--data", data).finds("endpoint notes", "ok", warning)
}
