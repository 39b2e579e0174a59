package prompt_test

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

func TestARunWarnsOfWhatItPassesOver(t *testing.T) {
	t.Parallel()
	in := Start(t)
	for _, c := range []struct{ text, variables, want string }{
		{"Where is order", `{"number": 17}`, `nothing in the prompt reads the variable "number"`},
		{`\{{number}}`, `{"number": 17}`, `nothing in the prompt reads the variable "number"`},
		{"{{order.lines[0]}} {{a.b}} {{Full Name}}", `{"order": {"lines": [1]}, "a.b": 2, "Full Name": 3}`, ""},
		{"{{secrets.KEY}}", `{}`, "the model gets {{secrets.KEY}} as text: only a tool's request can hold a secret"},
	} {
		run := in.Do("POST /runs", `{"prompt": %s, "model": "demo/scripted", "variables": %s}`, Asks(c.text), c.variables)
		want := Absent
		if c.want != "" {
			want = fmt.Sprintf("[%q]", c.want)
		}
		run.Has("warnings", want)
		in.Wait(run.Path()).Has("warnings", want)
	}
}

func TestBracesInWhatAToolIsSent(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	withHeader := func(value string) string {
		return Tool("mail", fmt.Sprintf(`"request": {"method": "get", "url": "%s/mail", "headers": {"X-Subject": %q}}`, backend.URL, value))
	}
	in.Send("POST /tools", withHeader("Hi {{First Name}}")).Refused(http.StatusUnprocessableEntity, "no variables")
	in.Do("POST /tool-trials", `{"tool": %s}`, withHeader(`Hi \{{First Name}}`))
	if got := backend.Requests("/mail")[0].Get("X-Subject"); got != "Hi {{First Name}}" {
		t.Errorf("the header is %q", got)
	}

	in.MCP("mail", mcptest.Tool{Name: "send", Schema: `{"type": "object", "properties": {"body": {"enum": ["{{name}}"]}}}`})
	fixing := func(value string) string {
		return Prompt(`"name": "p"`, Bind("mail", fmt.Sprintf(`"fixed": {"body": %q}`, value)))
	}
	in.Do("POST /prompts", fixing(`\{{name}}`)).Has("variables", "[]")
	in.Send("POST /prompts", fixing(`\{{other}}`)).Refused(http.StatusUnprocessableEntity, "fixed.body")
	in.Send("POST /prompts", fixing("{{secrets.KEY}}")).Refused(http.StatusUnprocessableEntity, "cannot hold a secret")
}
