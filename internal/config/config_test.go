package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/fault"
)

func read(t *testing.T, text string) (File, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "toolroom.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(filepath.Dir(path), "my key"), []byte("\uFEFFsaved ${KEY}\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	env := map[string]string{"KEY": `a"b\c ${KEY}`}
	return Read(path, DefaultLimits().Document(), func(name string) string { return env[name] })
}

func TestVariablesAndFilesStayText(t *testing.T) {
	for written, want := range map[string]string{
		"${KEY}":            `a"b\c ${KEY}`,
		"x-${env:KEY}":      `x-a"b\c ${KEY}`,
		"${UNSET:-default}": "default",
		`${UNSET:-"a"}`:     `"a"`,
		"x${UNSET:-}":       "x",
		"${file:my key}":    "saved ${KEY}",
		"$${file:my key}":   "${file:my key}",
		"$${KEY} $KEY":      "${KEY} $KEY",
	} {
		file, err := read(t, "providers:\n- name: a\n  kind: openai\n  api_key: "+written)
		if err != nil || file.Providers[0].APIKey != want {
			t.Errorf("%s: got %+v, %v", written, file, err)
		}
	}
}

func TestFaultsNameTheFileAndLine(t *testing.T) {
	const provider = "- {name: a, kind: openai, api_key: hush}\n"
	for text, want := range map[string]string{
		"provider: []":                         "line 1: provider: unknown field",
		"providers:\n" + provider + provider:   `line 3: providers[1].name: "a" is declared twice`,
		"providers:\n- name: a\n  kind: bard":  "line 3: providers[0].kind",
		"secrets:\n- {name: S, value: hush}":   "line 2: secrets[0].origins",
		`{"secrets": [{"value": "${UNSET}"}]}`: "line 1: secrets[0].value: the environment variable UNSET is not set",
		"secrets:\n- value: ${file:gone}":      "line 2: secrets[0].value: open ",
		"mcpServers: {}\nEndpoints: []":        "line 2: Endpoints: unknown field",
		"theme: dark":                          "line 1: theme: unknown field",
		"mcpServers:\n  a: {args: [x]}":        "line 2: mcpServers.a.command: is required",
		"endpoints:\n- {name: a, kind: mcp}":   "line 2: endpoints[0].url: is required",
	} {
		_, err := read(t, text)
		if !fault.Is(err, fault.KindInvalid) || !strings.Contains(err.Error(), "toolroom.yaml: "+want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestMCPServersAsOtherClientsWriteThem(t *testing.T) {
	file, err := read(t, `{"globalShortcut": "${UNSET}", "preferences": {}, "mcpServers": {
		"files":  {"command": "npx", "args": ["-y", "files"], "env": {"TOKEN": "${KEY}"}, "autoApprove": []},
		"off":    {"command": "${UNSET}", "disabled": true},
		"remote": {"type": "http", "url": "https://a.example/mcp", "headers": {"X-Key": "k"}},
		"surf":   {"serverUrl": "https://b.example/sse"}}}`)
	if err != nil || len(file.Endpoints) != 3 {
		t.Fatalf("%+v, %v", file, err)
	}
	files, remote, surf := file.Endpoints[0], file.Endpoints[1], file.Endpoints[2]
	if files.Command != "npx" || len(files.Args) != 2 || files.Env["TOKEN"] != `a"b\c ${KEY}` || remote.Headers["X-Key"] != "k" || surf.URL != "https://b.example/sse" {
		t.Errorf("%+v", file.Endpoints)
	}
}
