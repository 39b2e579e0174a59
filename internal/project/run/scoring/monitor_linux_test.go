package scoring_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
)

func TestAMonitorRunsPython(t *testing.T) {
	t.Parallel()
	runcodetest.Local(t, local.Options{}) // to skip on a machine that has none
	byCode := func(name, body string) string {
		return fmt.Sprintf(`{"name": %q, "code": %q}`, name, "def score(run, case): "+body)
	}
	scores := []string{byCode("fails", "return 1 / 0"), byCode("length", "return len(run['answer']), repr(case)")}
	m := startMonitored(t, saysYes, scores, func(o *app.Options) { o.Python = runcodetest.Python(t) })
	m.Await(scoresOf(runOf(m.Client, "p")), "items.#.[source,value]", `[["code",null],["code",2]]`).
		Has("items.0.error", "~ZeroDivisionError", "items.1.reason", "None")
	m.Send("POST /prompts", Prompt(`"name": "p"`, monitor(byCode("n", "return (")))).Refused(http.StatusUnprocessableEntity, "monitor.scores[0].code")
}

func TestSlowPythonKeepsNoOtherScoreWaiting(t *testing.T) {
	t.Parallel()
	runcodetest.Local(t, local.Options{})
	const endless = `{"name": "slow", "code": "import time\ndef score(run, case): time.sleep(3600)"}`
	m := startMonitored(t, saysYes, []string{endless, byCEL, byJudge}, func(o *app.Options) { o.Python = runcodetest.Python(t) })
	for range 2 { // the second waits for the slot
		m.Await(scoresOf(runOf(m.Client, "p")), "items.#.[name,value]", `[["length",2],["solved",1]]`)
	}
}
