package redact_test

import (
	"fmt"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

func TestValueThatIsMarkedLaterLeavesOldVersionsOfToolsAndSuites(t *testing.T) {
	t.Parallel()
	const value = "hush-hush-tenant"
	in := Start(t)
	find := func(mark string) string {
		return Tool("find", fmt.Sprintf(`"request": {"method": "get", "url": "https://example.com/?t=%s", "marks": {"query.t": %q}}`, value, mark))
	}
	in.Do("POST /tools", find("plain"))
	in.Do("POST /suites", `{"name": "s", "prompt": %s, "cases": [{"name": "one", "recording": [{"tool": "find", "arguments": {}, "result": %q}]}]}`,
		Prompt(Tools(find("plain"))), "you sent "+value)
	in.Do("POST /tools", Tool("find"))
	in.Do("POST /suites", `{"name": "s", "prompt": %s, "cases": [{"name": "two"}]}`, Prompt())
	in.Get("/tools/find@1").Has("request.url", "~"+value)

	in.Do("POST /tools", find("secret"))
	in.Get("/tools/find@1").Has("request.url", "~{{secrets.FIND_T_").Lacks(value)
	in.Get("/suites/s@1").Has("document.cases.0.recording.0.result", "~you sent [redacted: FIND_T_").Lacks(value)
	in.Restart()
	in.MustNotHold(value)
}
