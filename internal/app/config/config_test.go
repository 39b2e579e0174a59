package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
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
	env := map[string]string{"KEY": `a"b\c ${KEY}`, "N": "4"}
	return Read(path, DefaultLimits(), func(name string) string { return env[name] })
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
		"provider: []":                                "line 1: provider: unknown field",
		"providers:\n" + provider + provider:          `line 3: providers[1].name: "a" is declared twice`,
		"providers:\n- name: a\n  kind: bard":         "line 3: providers[0].kind",
		"secrets:\n- {name: S, value: hush}":          "line 2: secrets[0].origins",
		`{"secrets": [{"value": "${UNSET}"}]}`:        "line 1: secrets[0].value: the environment variable UNSET is not set",
		"secrets:\n- value: ${file:gone}":             "line 2: secrets[0].value: open ",
		"mcpServers: {}\nEndpoints: []":               "line 2: Endpoints: unknown field",
		"providers:\n- max_tools: ${KEY}":             "line 2: providers[0].max_tools: must be a whole number, not text",
		"providers:\n- api_key: ${input:key}":         "line 2: providers[0].api_key: ${input:key} cannot be filled in",
		"mcpServers: {}\nsecrets: []\nretention: 30d": "line 3: retention: unknown field",
		"mcpServers: {}\napproval: writes":            "line 2: approval: unknown field",
		"theme: dark":                                 "line 1: theme: unknown field",
		"mcpServers:\n  a: {args: [x]}":               "line 2: mcpServers.a.command: is required",
		"endpoints:\n- {name: a, kind: mcp}":          "line 2: endpoints[0].url: is required",
	} {
		_, err := read(t, text)
		if !fault.Is(err, fault.KindInvalid) || !strings.Contains(err.Error(), "toolroom.yaml: "+want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestAVariableCanBeANumberOrASwitch(t *testing.T) {
	file, err := read(t, `
providers:
- name: a
  kind: openai
  api_key: ${N}
  max_concurrency: ${N}
  prices: {m: {input: "${UNSET:-0.25}", output: "${N}"}}
mcpServers:
  a: {url: "https://a.example", hold_changes: "${UNSET:-true}", timeout_ms: "${N}000"}
  b: {url: "${UNSET}", disabled: "${UNSET:-true}"}`)
	if err != nil {
		t.Fatal(err)
	}
	p, e := file.Providers[0], file.Endpoints
	if p.APIKey != "4" || p.MaxConcurrency != 4 || p.Prices["m"].Input != 0.25 || len(e) != 1 || !e[0].HoldChanges || e[0].TimeoutMS != 4000 {
		t.Errorf("got %+v", file)
	}
}

func TestADocumentKeepsItsOwnPlaceholders(t *testing.T) {
	file, err := read(t, `endpoints: [{name: a, kind: http, spec: {openapi: "${api.version} ${N}"}}]`)
	if err != nil || file.Endpoints[0].Spec != `{"openapi":"${api.version} 4"}` {
		t.Errorf("got %+v, %v", file, err)
	}
}
