package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

// readClientFile reads a file at name in a project that also has a .env. In the
// endpoints that it returns, as JSON, PROJECT stands for that folder.
func readClientFile(t *testing.T, name, text string) (endpoints string, warnings []string, err error) {
	t.Helper()
	project := filepath.Join(t.TempDir(), "shop")
	for name, text := range map[string]string{
		name:      text,
		".env":    "\uFEFF# keys\r\nexport FROM_FILE=\"a b\"\r\nPASSWORD=pa$SWORD$1\r\nDSN=db/${FROM_FILE}/${TOKEN}\r\n",
		"bad.env": "KEY=\"hush\n",
	} {
		path := filepath.Join(project, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	env := map[string]string{"TOKEN": "t0", "HOME": "/home/me", "TOOLROOM_INPUT_API_KEY": "k1"}
	file, err := Read(filepath.Join(project, name), DefaultLimits(), func(name string) string { return env[name] })
	encoded, _ := json.Marshal(file.Endpoints, json.Deterministic(true))
	return strings.ReplaceAll(strings.ReplaceAll(string(encoded), project, "PROJECT"), `"kind":"mcp",`, ""), file.Warnings, err
}

func TestAServerCanTakeAKeyForEachPerson(t *testing.T) {
	got, _, err := readClientFile(t, "toolroom.yaml", "mcpServers:\n  a: {url: 'https://a.example', auth: {type: bearer, per_person: true}}")
	if want := `[{"name":"a","url":"https://a.example","auth":{"type":"bearer","per_person":true}}]`; got != want || err != nil {
		t.Errorf("got %s, want %s (%v)", got, want, err)
	}
}

func TestFilesOfOtherClients(t *testing.T) {
	for _, test := range []struct {
		client, name, text, want string
		warnings                 []string
	}{
		{
			"Claude Desktop", "claude_desktop_config.json",
			`{"globalShortcut": "${UNSET}", "preferences": {}, "mcpServers": {"remote": {"command": "npx",
				"args": ["--header", "Authorization:${AUTH_HEADER}", 3334], "env": {"AUTH_HEADER": "Bearer ${TOKEN}", "TOKEN": "${TOKEN}", "P": "pa$SWORD $5"}}}}`,
			`[{"name":"remote","command":"npx","args":["--header","Authorization:Bearer t0","3334"],"env":{"AUTH_HEADER":"Bearer t0","P":"pa$SWORD $5","TOKEN":"t0"}}]`, nil,
		},
		{
			"Cursor", ".cursor/mcp.json",
			`{"mcpServers": {
				"local": {"type": "stdio", "command": "${userHome}${/}bin", "args": ["${workspaceFolderBasename}"], "envFile": ".env", "env": {"FROM_FILE": "${FROM_FILE}!"}},
				"login": {"url": "https://a.example", "auth": {"CLIENT_ID": "id", "CLIENT_SECRET": "${env:TOKEN}", "scopes": ["r", "w"]}}}}`,
			`[{"name":"local","command":"/home/me/bin","args":["shop"],"env":{"DSN":"db/a b!/t0","FROM_FILE":"a b!","PASSWORD":"pa$SWORD$1"},"cwd":"PROJECT"},` +
				`{"name":"login","url":"https://a.example","auth":{"type":"oauth","client_id":"id","scope":"r w","secret":"t0"}}]`, nil,
		},
		{
			"VS Code", ".vscode/mcp.json",
			"/* Shared. */ {\r\n" + `"inputs": [{"type": "promptString", "id": "api-key", "password": true}, {"id": "zone", "default": "eu"},], // asked for
			"servers": {
				"io.github.acme/files": {"command": "files", "args": ["${workspaceFolder}/docs"], "cwd": "tools", "env": {"PORT": 80, "GONE": null}, "gallery": true, "version": "1"},
				"web": {"type": "http", "url": "https://${input:zone}.example", "headers": {"X-Key": "${input:api-key} ${FROM_FILE}"}, "envFile": "${workspaceFolder}/.env"},
			}} // the end`,
			`[{"name":"io.github.acme-files","command":"files","args":["PROJECT/docs"],"env":{"PORT":"80"},"cwd":"PROJECT/tools"},` +
				`{"name":"web","url":"https://eu.example","headers":{"X-Key":"k1 a b"}}]`,
			[]string{`servers.io.github.acme/files: its endpoint is named "io.github.acme-files"`},
		},
		{
			"VS Code's settings", "settings.json", `{"editor.tabSize": 2, "mcp": {"servers": {"a": {"command": "a"}}}}`,
			`[{"name":"a","command":"a"}]`, []string{"editor.tabSize: Toolroom reads only"},
		},
		{
			"Cline", "cline_mcp_settings.json",
			`{"mcpServers": {
				"a": {"command": "a", "autoApprove": [], "disabled": false, "timeout": 60, "transportType": "stdio"},
				"b": {"url": "https://b.example", "args": [], "env": {}, "autoApprove": ["find"], "timeout": 3600, "disabledTools": ["drop"]},
				"off": {"command": "${UNSET}", "disabled": true}}}`,
			`[{"name":"a","timeout_ms":60000,"command":"a"},{"name":"b","url":"https://b.example","timeout_ms":600000,"exclude_tools":["drop"]}]`,
			[]string{"mcpServers.b.timeout: is cut to 10m0s", "mcpServers.b.autoApprove: the server's other tools are called unasked too"},
		},
		{
			"Gemini CLI", "settings.json",
			`{"mcp": {"excluded": ["b"]}, "tools": {"exclude": ["a__pay","mcp_a_send"], "sandbox": true}, "mcpServers": {
				"a": {"httpUrl": "https://a.example", "headers": {"Authorization": "Bearer $TOKEN"}, "timeout": 500, "trust": false, "includeTools": ["find"], "excludeTools": ["drop"]},
				"b": {"command": "$UNSET"},
				"c": {"command": "sh", "args": ["-c", "echo $TOKEN", "$$TOKEN"], "env": {"KEY": "$TOKEN"}, "timeout": 30000, "includeTools": []},
				"d": {"url": "https://d.example", "oauth": {"enabled": true, "clientId": "id"}, "description": "${notes}"}}}`,
			`[{"name":"a","url":"https://a.example","headers":{"Authorization":"Bearer t0"},"timeout_ms":500,"include_tools":["find"],"exclude_tools":["drop","pay","send"]},` +
				`{"name":"c","timeout_ms":30000,"command":"sh","args":["-c","echo $TOKEN","$TOKEN"],"env":{"KEY":"t0"},"include_tools":[],"exclude_if_any":["a__pay","mcp_a_send"]},` +
				`{"name":"d","url":"https://d.example","auth":{"type":"oauth","client_id":"id"},"exclude_if_any":["a__pay","mcp_a_send"]}]`, nil,
		},
		{
			"an endpoint's own keys", "toolroom.yaml",
			"mcpServers:\n  a: {serverUrl: 'https://a.example', approval: writes, projects: [default], max_concurrency: 2, auth: {type: bearer, secret: s}}",
			`[{"name":"a","url":"https://a.example","auth":{"type":"bearer","secret":"s"},"projects":["default"],"approval":"writes","max_concurrency":2}]`, nil,
		},
	} {
		got, warnings, err := readClientFile(t, test.name, test.text)
		if err != nil || got != test.want || !slices.EqualFunc(warnings, test.warnings, strings.HasPrefix) {
			t.Errorf("%s: got\n%s, %q, %v; want\n%s", test.client, got, warnings, err, test.want)
		}
	}
}

func TestWhatCannotBeObeyedIsRefusedByName(t *testing.T) {
	for entry, want := range map[string]string{
		`"command": "a", "blockedTools": ["x"]`:                      "line 2: mcpServers.a.blockedTools: unknown field",
		`"command": "a", "sandboxEnabled": true`:                     "mcpServers.a.sandboxEnabled: cannot be obeyed",
		`"command": "a", "approval": "some"`:                         "mcpServers.a.approval: must be none, writes or all",
		`"command": "a", "approval": "all", "alwaysAllow": ["x"]`:    "mcpServers.a.alwaysAllow: cannot exempt",
		`"command": "a", "tools": ["x"], "includeTools": ["y"]`:      "more than one of includeTools",
		`"command": "a", "args": ["${input:db-url}"]`:                "args[0]: ${input:db-url} is for a person to fill in; set the environment variable TOOLROOM_INPUT_DB_URL",
		`"command": "${command:python.path}"`:                        "command: ${command:python.path} cannot be filled in",
		`"command": "a", "env": {"KEY": "$UNSET"}`:                   "env.KEY: the environment variable UNSET is not set",
		`"command": "a", "env": {"A": "${B}", "B": "${A}"}`:          "env.A: the environment variable A is not set",
		`"command": "a", "envFile": "gone.env"`:                      "mcpServers.a.envFile: open ",
		`"command": "a", "envFile": "bad.env"`:                       "bad.env has a line that is not NAME=VALUE",
		`"url": "https://a.example", "env": {"KEY": "hush"}`:         "env.KEY: reaches no server at a URL",
		`"url": "https://a.example", "envFile": ".env"`:              "envFile: reaches no server at a URL",
		`"url": "https://a.example", "httpUrl": "https://b.example"`: "more than one of url",
		`"url": "https://a.example", "authProviderType": "google"`:   "authProviderType: must be dynamic_discovery",
		`"url": "https://a.example", "oauth": {"audiences": ["x"]}`:  "oauth.audiences: unknown field",
		`"command": hush`: "line 2: not valid JSON: a value is not in double quotes",
	} {
		_, _, err := readClientFile(t, "mcp.json", "{\"mcpServers\": { // mine\n\"a\": {"+entry+"}}}")
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v, want %s", entry, err, want)
		}
	}
}

func TestTheHomeFolderIsNoWorkspace(t *testing.T) {
	current, _ := os.Getwd()
	if w := workspaceOf("/home/me/.cursor", func(string) string { return "/home/me" }); w.root != current {
		t.Errorf("got %+v", w)
	}
}
