package upgrade_test

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/app/upgrade"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Every made-up key in testdata/keys.sql is a word and then this.
const keyEnding = "Zq81LmW0pXc7RtY2bN"

// startOnKeys starts an install on a database that release 0.1 wrote. Its tools and
// its endpoint have keys in clear, which their backend has echoed to runs, tasks and suites.
// The statements change it further.
func startOnKeys(t *testing.T, backend *Backend, statements ...string) *Install {
	baseline, baselineErr := os.ReadFile("../../../compat/testdata/0.1/sqlite.sql")
	rows, err := os.ReadFile("testdata/keys.sql")
	if err := errors.Join(baselineErr, err); err != nil {
		t.Fatal(err)
	}
	schema, _, _ := strings.Cut(string(baseline), "INSERT INTO ")
	dir := t.TempDir()
	conn, err := sql.Open("sqlite", db.File(dir))
	if err != nil {
		t.Fatal(err)
	}
	_, err = conn.ExecContext(t.Context(), "BEGIN;\n"+schema+strings.ReplaceAll(string(rows), "http://backend.example", backend.URL)+strings.Join(append(statements, "COMMIT;"), ";"))
	if err := errors.Join(err, conn.Close()); err != nil {
		t.Fatal(err)
	}
	return Start(t, OnSQLite, func(o *app.Options) {
		o.DataDir, o.Getenv = dir, func(name string) string { return map[string]string{app.KeyVariable: SecretKey}[name] }
	})
}

func TestUpgradeHidesTheKeysThatWereStoredInClear(t *testing.T) {
	t.Parallel()
	backend := StartBackend(t)
	in := startOnKeys(t, backend)
	in.MustNotHold(keyEnding)
	in.MustNotHold(strings.ToLower(keyEnding))
	in.Get("/secrets").Has("items.#.guessed", "[true,true,true,true,true,true]")
	in.Get("/runs?prompt=unsaved").Has("items.0.output", "~find returned /hooks/[redacted: FIND_PATH_2_")
	in.Get("/pipelines/p/tasks").Has("items.0.fields.own", "Corrected", "items.0.fields.linked", "~[redacted: SHARED_X_USERTOKEN_")
	in.Do("POST /suite-checks?wait=1m", `{"suite": "recorded"}`).Has("status", "passed")

	// A saved version sends the key that it was saved with.
	in.Do("POST /runs?wait=1m", `{"prompt": "linking", "variables": {"q": "it"}}`).Has("status", "completed")
	if got := backend.Requests("/shared")[0].Get("X-UserToken"); got != "linked1"+keyEnding {
		t.Errorf("the linked tool sent %q", got)
	}

	// Runs that were waiting go on. The endpoint's sealed URL has to follow the backend's new port.
	in.Do("PATCH /endpoints/shop", `{"url": "%s/server%s"}`, backend.URL, keyEnding)
	for prompt, want := range map[string][2]string{
		"waiting":       {"/hooks/path" + keyEnding, "GET /hooks/[redacted]?code=[redacted]"},
		"bound-waiting": {"/server" + keyEnding + "/orders", "GET /[redacted]/orders"},
	} {
		run := in.Get("/runs/" + in.Get("/runs?prompt="+prompt).Field("items.0.id"))
		in.Do("POST "+run.Path()+"/decisions?wait=1m", `{"decisions": [{"call_id": %q, "approve": true}]}`, run.CallID(0)).
			Has("status", "completed", "tool_calls.0.result", want[1])
		if len(backend.Requests(want[0])) != 1 {
			t.Errorf("the call of %s did not reach %s", prompt, want[0])
		}
	}
	in.MustNotHold(keyEnding)

	// An owner can undo it, though the header's name says that it is a key.
	request := in.Get("/tools/shared").Field("request")
	in.Do("POST /tools", `{"name": "shared", "description": "Finds it.", "request": {"marks": {"headers.X-UserToken": "plain"}, %s}`, request[1:]).
		Has("request.headers.X-UserToken", "linked2"+keyEnding)
}

func TestUpgradeHidesTheKeysOfBaseURLs(t *testing.T) {
	t.Parallel()
	in := startOnKeys(t, StartBackend(t),
		`UPDATE providers SET name = 'gateway', kind = 'openai-chat', source = 'api', base_url = 'http://gateway.example/now`+keyEnding+`/v1'`,
		`UPDATE journal SET entry = replace(entry, '"role":"assistant"', '"role":"assistant","native":{"origin":"chat gateway.example/then`+keyEnding+`/v1 m"}')
		WHERE seq > 1`)
	in.Get("/providers/gateway").Has("base_url", "http://gateway.example/[redacted]/v1")
	in.MustNotHold(keyEnding)
	turns, err := in.DB.Read(t.Context()).Strings(`SELECT run_id FROM journal WHERE entry LIKE '%"origin":"chat gateway.example/[redacted]/v1 m"%'`)
	if len(turns) == 0 || err != nil {
		t.Errorf("no turn has kept its origin: %v", err)
	}
}

func TestUpgradeLetsASecretGoToTheHostThatItWentTo(t *testing.T) {
	t.Parallel()
	backend := StartBackend(t)
	in := Start(t)
	in.Do("POST /secrets", `{"name": "KEY", "value": "hush", "origins": [%q]}`, backend.URL)
	request := fmt.Sprintf(`"request": {"method": "get", "url": %q, "headers": {"Host": "shop.example", "X-Key": "{{secrets.KEY}}"}}`, backend.URL)
	in.Do("POST /prompts", "%s", Prompt(`"name": "find"`, Tools(Tool("find", request))))
	in.Write(func(tx *db.Tx) error {
		_, err := upgrade.HideKeys(tx, in.Vault, in.Endpoints.Records, in.Providers)
		return err
	})
	in.Do("POST /runs?wait=1m", `{"prompt": "find", "model": "demo/scripted"}`).Has("tool_calls.0.status", "ok")
}
