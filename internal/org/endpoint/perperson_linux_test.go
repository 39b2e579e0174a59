package endpoint_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
)

func TestAProgramsCallWaitsForItsRunsPerson(t *testing.T) {
	t.Parallel()
	runcodetest.Local(t, local.Options{}) // to skip on a machine that has none
	m := startKeyTeam(t, Start(t, func(o *app.Options) { o.Python = runcodetest.Python(t) }), mcpKind)
	m.Provider("coder", llmtest.OpenAIChat, llmtest.Turns(Calls(`run_code {"code": "print(tools.call('getOrder', {'id': 7}))"}`), Says("Done.")))
	ann := m.join("ann", "owner of default")
	prompt := Prompt(`"bindings": [{"endpoints": [{"endpoint": "Platform Tools"}]}, {"from_code": true, "endpoints": [{"endpoint": "e"}]}]`)
	waiting := ann.Do("POST /runs?wait=1m", `{"prompt": %s, "model": "coder/m"}`, prompt).Has("status", "waiting", "tool_calls.1.status", "needs_login")
	ann.use(waiting.Field("tool_calls.1.login_url"), `"secret": "key-of-ann"`)
	ann.Await(waiting.Path(), "status", "completed").Has("tool_calls.#.status", `["ok","ok"]`)
	m.wasCalledBy("ann")
}

func TestNobodyElseEditsAProgramThatHasAPersonsLogin(t *testing.T) {
	t.Parallel()
	runcodetest.Local(t, local.Options{})
	m := startKeyTeam(t, Start(t, func(o *app.Options) { o.Python = runcodetest.Python(t) }), mcpKind)
	m.Provider("coder", llmtest.OpenAIChat, llmtest.Turns(Calls(`run_code {"code": "1"}`), Says("Done.")))
	ann := m.join("ann", "owner of default")
	ann.giveKey("ann")
	prompt := Prompt(`"bindings": [{"endpoints": [{"endpoint": "Platform Tools", "approval": "all"}]}, {"from_code": true, "endpoints": [{"endpoint": "e"}]}]`)
	waiting := ann.Do("POST /runs?wait=1m", `{"prompt": %s, "model": "coder/m"}`, prompt).Has("tool_calls.0.status", "needs_approval")
	edit := fmt.Sprintf(`{"decisions": [{"call_id": %q, "approve": true, "arguments": {"code": "tools.call('getOrder', {})"}}]}`, waiting.CallID(0))
	m.admin.Send("POST "+waiting.Path()+"/decisions?wait=1m", edit).Refused(http.StatusForbidden, "another person's own login for e")
	ann.Send("POST "+waiting.Path()+"/decisions?wait=1m", edit).Has("status", "completed")
	m.wasCalledBy("ann")
}
