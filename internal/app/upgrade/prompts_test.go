package upgrade_test

import (
	"fmt"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// rewind replaces text in the database by what release 0.1 would have stored, and starts again with all upgrades due.
func rewind(in *Install, written, asItWas string) {
	in.TB.Helper()
	var found bool
	err := in.DB.Write(in.TB.Context(), db.InstallLock(), func(tx *db.Tx) error {
		for _, c := range [][2]string{{"document_versions", "document"}, {"journal", "entry"}} {
			n, err := tx.Exec(fmt.Sprintf(`UPDATE %s SET %s = replace(%[2]s, $1, $2) WHERE %[2]s <> replace(%[2]s, $1, $2)`, c[0], c[1]), written, asItWas)
			if found = found || n > 0; err != nil {
				return err
			}
		}
		_, err := tx.Exec(`DELETE FROM install WHERE name IN ('upgrade: linked_copies', 'upgrade: template_escapes')`)
		return err
	})
	if err != nil || !found {
		in.TB.Fatalf("replacing %q: found %t, %v", written, found, err)
	}
	in.Restart()
}

func TestAnOldVersionSendsWhatItDid(t *testing.T) {
	t.Parallel()
	in := Start(t)
	model := in.Model(Says("Sent"))
	in.Do("POST /prompts", Asks(`GREETING{{dir}}`, `"name": "p"`))
	rewind(in, "GREETING", `Dear {{Customer Name}}, see C:\\`)
	in.Get("/prompts/p").Has("variables", `["dir"]`)
	in.Restart()
	in.Do("POST /runs?wait=1m", `{"prompt": "p", "variables": {"dir": "tmp"}}`).Has("output", "Sent")
	if got := model.Requests()[0].Last().Text; got != `Dear {{Customer Name}}, see C:\tmp` {
		t.Errorf("the model got %q", got)
	}
}

func TestAnOldToolSendsWhatItDid(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Do("POST /tools", Tool("mail", fmt.Sprintf(`"request": {"method": "get", "url": "%s/mail", "headers": {"X-Subject": "GREETING"}}`, backend.URL)))
	rewind(in, "GREETING", `Dear {{Customer Name}} \\{{#each}}`)
	in.Do("POST /tool-trials", `{"tool": %s}`, Tool("mail", `"request": `+in.Get("/tools/mail").Field("request")))
	if got := backend.Requests("/mail")[0].Get("X-Subject"); got != `Dear {{Customer Name}} \{{#each}}` {
		t.Errorf("the header is %q", got)
	}
}

func TestAnOldRunGetsItsCopyOfALinkedTool(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn { return Says("Done") })
	in.Do("POST /tools", Tool("find", `"timeout_ms": 900, "read_only": true, "approval": true`,
		fmt.Sprintf(`"request": {"method": "post", "url": %q, "retry": {"maxAttempts": 2, "initialDelay": 5, "exponentialFactor": 3}}`, backend.URL)))
	origin := in.Run(Tools(`{"link": "find"}`)).Path() + "/origin"
	copied := in.Get(origin).Field("document.tools")
	in.Do("DELETE /tools/find", "")

	rewind(in, copied, `[{"link":"find"}]`)
	in.Get(origin).Has("document.tools", copied)
}
