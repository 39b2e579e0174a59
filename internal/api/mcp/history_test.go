package mcp_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/app/backup"
	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

// This file has the gateway's calls meet the work on all that an install has stored.

func TestKeyThatIsMarkedLaterLeavesAToolset(t *testing.T) {
	t.Parallel()
	const value = "hush-hush-tenant"
	in, backend := Start(t), StartBackend(t)
	find := func(name, mark string) string {
		return Tool(name, fmt.Sprintf(`"request": {"method": "get", "url": "%s/find?t=%s", "marks": {"query.t": %q}}`, backend.URL, value, mark))
	}
	in.Toolset("shop", Tools(find("find", "plain")))
	agent := in.Connect("shop@1")
	before := RunOf(agent.Call("find", `{}`).Has("content.0.text", "~"+value))

	in.Toolset("shop", Tools(find("find", "secret")))
	in.Get("/toolsets/shop@1").Has("document.tools.0.request.url", "~{{secrets.FIND_T_").Lacks(value)
	in.Get(before).Has("tool_calls.0.result", "~[redacted: FIND_T_").Lacks(value)
	agent.Call("find", `{}`).Has("isError", Absent).Lacks(value)
	in.Restart()
	in.MustNotHold(value)
}

func TestKeyThatIsMarkedLaterLeavesANativeResult(t *testing.T) {
	t.Parallel()
	const value = "90210902109021090210"
	for name, result := range map[string]*sdk.CallToolResult{
		"in a string": {StructuredContent: json.RawMessage(`{"tenant": "` + value + `"}`)},
		"as a number": {StructuredContent: json.RawMessage(`{"tenant": ` + value + `}`)},
		"in a file":   {Content: []sdk.Content{&sdk.EmbeddedResource{Resource: &sdk.ResourceContents{URI: "file://env", Blob: []byte("t=" + value)}}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in := Start(t, briefly)
			server := mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{{Name: "whose", Handler: mcptest.Reply(result)}}})
			in.Do("POST /endpoints", `{"name": "m", "kind": "mcp", "url": "%s?t=%s", "marks": {"query.t": "plain"}}`, server.URL, value)
			in.Toolset("shop", Bind("m", `"approval": "all"`))
			s := shop{Install: in, agent: in.Connect("shop")}
			waiting := s.agent.Call("whose", `{}`)
			s.answer(`{"action": "approve"}`)
			s.Wait(RunOf(waiting)).Has("tool_calls.0.result", "~"+value)

			s.Do("PATCH /endpoints/m", `{"marks": {"query.t": "secret"}}`)
			s.agent.Call("whose", `{}`).Has("isError", Absent, "content.0.text", "~redacted").Lacks(value)
			s.Restart()
			s.MustNotHold(value)
		})
	}
}

func TestRestoredBackupDoesNotSendAWriteAgain(t *testing.T) {
	t.Parallel()
	s := openShop(t, OnSQLite, briefly)
	s.agent.Call("refund", `{}`).Has("_meta.toolroom/status", "needs_approval")
	inFlight := s.agent.BeginCall("ship", `{}`)
	<-s.backend.Held
	file := filepath.Join(t.TempDir(), "backup")
	if err := backup.Write(t.Context(), s.Options.DataDir, file, nil); err != nil {
		t.Fatal(err)
	}
	s.backend.Release()
	<-inFlight.Answered
	s.Stop()

	_, err := backup.Restore{Path: file, Dir: s.Options.DataDir, Replace: true}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	s.Restart()
	s.agent.URL = s.URL
	s.age()
	for _, name := range []string{"ship", "refund"} {
		s.agent.Call(name, `{}`).Has("isError", "true", "_meta.toolroom/status", "outcome_unknown")
	}
	s.Get("/runs").Has("items.#", "2")
	s.hasHad("/held/ship", 1)
}

func TestRoutesOfRunsTakeOneWithNoModel(t *testing.T) {
	t.Parallel()
	s := openShop(t, briefly)
	s.backend.Release()
	s.Model(Says("Hello."))
	other := s.Run()
	done, waits := s.Get(RunOf(s.agent.Call("look", `{}`))), s.Get(RunOf(s.agent.Call("refund", `{}`)))
	open := "/inbox/" + s.Get("/inbox").Field("items.0.id")

	for _, path := range []string{
		done.Path() + "/origin", done.Path() + "/scores", done.Path() + "/calls/" + done.CallID(0) + "/result", open, "/inbox/summary",
		"/tool-calls/export", "/run-sessions/" + s.agent.Session,
	} {
		expect.Equal(t, path, s.Send("GET "+path, "").Status, http.StatusOK)
	}
	s.Do("POST "+open+"/preview", `{"arguments": {"n": 2}}`)
	s.Do("POST "+done.Path()+"/scores", `{"name": "good", "value": true}`)
	const refusal = "is one call of the toolset shop"
	s.Send("GET "+done.Path()+"/compare/"+other.Field("id"), "").Refused(http.StatusConflict, refusal)
	s.Send("GET "+other.Path()+"/compare/"+done.Field("id"), "").Refused(http.StatusConflict, refusal)
	s.Send("POST /suite-recordings", fmt.Sprintf(`{"name": "s", "runs": [%q]}`, done.Field("id"))).Refused(http.StatusConflict, refusal)
	s.Do("POST "+waits.Path()+"/cancel", "").Has("status", "cancelled")
}
