package cli_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/oauth/oauthtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

// withSecrets gives an install a secret of each sort, and returns a check that all are still sent.
func withSecrets(t *testing.T, in *Install) (check func()) {
	backend, issuer := StartBackend(t), oauthtest.Start(t, oauthtest.Options{})
	in.Do("POST /secrets", `{"name": "S", "value": "the-secret", "origins": [%q]}`, backend.URL)
	in.Do("POST /endpoints", `{"name": "orders", "kind": "http", "spec": %q, "auth": {"type": "bearer", "secret": "the-token"}}`, Spec(backend.URL))
	in.Do("POST /endpoints", `{"name": "notes", "kind": "mcp", "url": %q, "auth": {"type": "oauth"}}`,
		mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{{Name: "find"}}, Middleware: issuer.Guard}).URL)
	in.Do("GET /"+issuer.SignIn(t, in.Do("POST /endpoints/notes/oauth/start", "").Field("authorization_url")).RequestURI(), "")
	in.Do("POST /endpoints", `{"name": "mine", "kind": "http", "spec": %q, "auth": {"type": "bearer", "per_person": true}}`, Spec(backend.URL))
	member := in.Join("member@example.com", "admin")
	member.Do("PUT /connections/mine", `{"secret": "the-members-key"}`)
	fake := in.Provider("fake", llmtest.OpenAIChat, llmtest.Turns(Calls("own {}", "find {}", `getOrder {"id": 1}`), Says("Done.")))
	own := Tool("own", fmt.Sprintf(`"request": {"type": "http", "method": "get", "url": "%s/own", "headers": {"X-Key": "{{secrets.S}}"}}`, backend.URL))
	return func() {
		t.Helper()
		in.Do("POST /endpoints/orders/refresh", "")
		in.Run(Tools(own), `"bindings": [{"endpoints": [{"endpoint": "notes"}, {"endpoint": "orders"}]}]`).Has("tool_calls.#.status", `["ok","ok","ok"]`)
		sent := fmt.Sprintln(fake.Requests()[0].APIKey, backend.Requests("/own")[0].Get("X-Key"), backend.Requests("/orders/1")[0].Get("Authorization"))
		if sent != "key-of-fake-0123456789 the-secret Bearer the-token\n" {
			t.Errorf("the secrets are now %s", sent)
		}
		member.URL = in.URL
		member.Try("mine", "getOrder", `{"id": 2}`).Has("status", "ok")
		if key := backend.Requests("/orders/2")[0].Get("Authorization"); key != "Bearer the-members-key" {
			t.Errorf("the member's key is now %s", key)
		}
	}
}

func TestRotatingTheKeyFile(t *testing.T) {
	t.Parallel()
	in := Start(t, OnSQLite)
	check, dir := withSecrets(t, in), in.Options.DataDir
	path := filepath.Join(dir, "secret.key")
	old, _ := os.ReadFile(path)
	if (env{}).run(t, "rotate-key", "--data", dir).code == 0 {
		t.Fatal("the key of a running server was rotated")
	}
	env{}.run(t, "rotate-key", "--data", t.TempDir()).exits(2)

	in.Stop()
	env{}.run(t, "rotate-key", "--data", dir).exits(0, "encrypted with the new key")
	if next, _ := os.ReadFile(path); bytes.Equal(old, next) {
		t.Fatal("the key is the same")
	}
	// This is what a crash just before the last step leaves.
	if os.Rename(path, path+".next") != nil || os.WriteFile(path, old, 0o600) != nil {
		t.Fatal("the key files could not be arranged")
	}
	in.Restart()
	check()
}

func TestRotatingAKeyFromTheEnvironment(t *testing.T) {
	t.Parallel()
	key := func(b byte) string { return base64.StdEncoding.EncodeToString(bytes.Repeat([]byte{b}, 32)) }
	e := env{"TOOLROOM_SECRET_KEY": key(1)}
	in := Start(t, OnSQLite, func(o *app.Options) { o.Getenv = func(name string) string { return e[name] } })
	check, dir := withSecrets(t, in), in.Options.DataDir
	in.Stop()

	e.run(t, "rotate-key", "--data", dir).exits(2, "TOOLROOM_NEW_SECRET_KEY")
	e["TOOLROOM_NEW_SECRET_KEY"] = key(2)
	e.run(t, "rotate-key", "--data", dir).exits(0)
	e.run(t, "run", "weather", "--var", "city=Oslo", "--data", dir).exits(2, "key")
	e["TOOLROOM_SECRET_KEY"] = key(2)
	in.Restart()
	check()
}
