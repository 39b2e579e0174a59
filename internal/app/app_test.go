package app_test

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/egress"
)

func TestSharedInstallReachesOnlyTheSampleBackend(t *testing.T) {
	t.Parallel()
	in, backend := Start(t, func(o *app.Options) { o.Egress = egress.Policy{} }), StartBackend(t)
	in.Do("POST /runs?wait=1m", `{"prompt": "weather", "variables": {"city": "São Paulo"}}`).
		Has("status", "completed", "tool_calls.0.status", "ok", "tool_calls.0.result", `~"location":"São Paulo"`, "output", "~not an LLM")

	in.Do("POST /runs?wait=1m", `{"model": "demo/scripted", "prompt": %s}`, Prompt(Tools(HTTPTool("go", "get", backend.URL+"/")))).
		Has("status", "completed", "tool_calls.0.error", "~--allow-net 127.0.0.1")
	if len(backend.Requests("/")) > 0 {
		t.Error("the refused call was sent")
	}
}

func TestInstallOpensOnlyWithItsOwnKey(t *testing.T) {
	t.Parallel()
	in := Start(t, OnSQLite)
	in.Do("POST /secrets", `{"name": "S", "value": "a-value-0123456789", "origins": ["https://a.example"]}`)
	refused := func(key, want string) {
		t.Helper()
		opts := in.Options
		opts.Getenv = func(name string) string { return map[string]string{"TOOLROOM_SECRET_KEY": key}[name] }
		if _, err := app.Open(t.Context(), opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	refused("", "another Toolroom process")
	in.Stop()

	keyFile := filepath.Join(in.Options.DataDir, "secret.key")
	key, err := os.ReadFile(keyFile)
	if err != nil || os.Remove(keyFile) != nil {
		t.Fatal(err)
	}
	refused("", "restore "+keyFile)
	refused("short", "TOOLROOM_SECRET_KEY")
	refused(base64.StdEncoding.EncodeToString(make([]byte, 32)), "not the one")

	in.Options.Getenv = func(name string) string { return map[string]string{"TOOLROOM_SECRET_KEY": string(key)}[name] }
	in.Restart()
	in.Get("/secrets/S").Has("preview", "~6789")
}
