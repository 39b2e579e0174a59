package endpoint_test

import (
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

const platformPath = "/endpoints/Platform Tools"

func TestEveryOrgHasPlatformTools(t *testing.T) {
	t.Parallel()
	in := Start(t)
	id := in.Get(platformPath).Has("kind", "platform", "url", "platform://run_code", "source", "built-in", "active", "true").Field("id")
	if in.OtherOrg().Get("/endpoints").Has("items.#.name", `["Platform Tools"]`).Field("items.0.id") == id {
		t.Error("two orgs share the endpoint")
	}

	in.Send("DELETE "+platformPath, "").Refused(409, "switched off, but not deleted")
	in.Send("PATCH "+platformPath, `{"name": "Mine"}`).Refused(409, "built in")
	in.Send("PATCH "+platformPath, `{"url": "http://127.0.0.1:1"}`).Refused(409, "built in")
	in.Send("PATCH "+platformPath, `{"auth": {"type": "bearer", "secret": "s"}}`).Refused(422, "E2B key")
	in.Send("PATCH "+platformPath, `{"timeout_ms": 5}`).Refused(422, "--code-timeout")
	in.Do("PATCH "+platformPath, `{"active": false, "approval": "all"}`)
	in.Restart()
	in.Get(platformPath).Has("id", id, "active", "false", "approval", "all")
}

func TestWithoutASandboxNoCodeRuns(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Model()
	in.Get(platformPath).Has("tool_count", "0", "error", "~E2B_API_KEY")
	in.Do("POST "+platformPath+"/test", "").Has("ok", "false", "stage", "sandbox", "hint", "~E2B_API_KEY")
	in.Send("POST /runs", `{"prompt": `+Prompt(Bind("Platform Tools"))+`}`).Refused(422, "E2B_API_KEY")
	if !strings.Contains(in.Logged(), "Platform Tools") {
		t.Error("the start did not warn")
	}
}
