package impact_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

func takes(name, parameter, schema string) mcptest.Tool {
	return mcptest.Tool{Name: name, Schema: fmt.Sprintf(`{"type": "object", "properties": {%q: %s}}`, parameter, schema)}
}

func TestAReportSaysCannotRunJustWhenARunIsRefused(t *testing.T) {
	t.Parallel()
	const text, number = `{"type": "string"}`, `{"type": "integer"}`
	before := []mcptest.Tool{takes("list", "folder", `{"enum": ["home", "work"]}`), takes("get", "id", text)}
	narrowed := []mcptest.Tool{takes("list", "folder", `{"enum": ["home"]}`), before[1]}
	withNew := func(t mcptest.Tool) []mcptest.Tool { return []mcptest.Tool{before[0], before[1], t} }
	many := withNew(takes("more", "id", text))
	for len(many) <= 128 {
		many = append(many, takes(fmt.Sprint("more", len(many)), "id", text))
	}

	for name, c := range map[string]struct {
		prompt         string
		after          []mcptest.Tool
		effect, reason string
	}{
		"the enum loses a fixed value":   {Bind("mail", `"fixed": {"folder": "work"}`), narrowed, "breaks", "fixed.folder"},
		"the enum keeps a fixed value":   {Bind("mail", `"fixed": {"folder": "home"}`), narrowed, "changes", ""},
		"a variable may fit":             {Bind("mail", `"fixed": {"folder": "{{folder}}"}`), narrowed, "changes", ""},
		"a new tool takes another type":  {Bind("mail", `"fixed": {"id": "A1"}`), withNew(takes("pay", "id", number)), "breaks", "for pay"},
		"a new tool takes the same type": {Bind("mail", `"fixed": {"id": "A1"}`), withNew(takes("pay", "id", text)), "gains", ""},
		"a forced tool goes":             {Bind("mail") + `, "tool_choice": {"name": "get"}`, before[:1], "breaks", "tool_choice"},
		"too many tools are searched":    {Bind("mail"), many, "gains", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in := Start(t)
			in.Provider("fake", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn { return Says("Done") })
			server := in.MCP("mail", before...)
			in.Do("PATCH /endpoints/mail", `{"hold_changes": true}`)
			in.Do("POST /prompts", Prompt(`"name": "p"`, c.prompt))
			in.Do("POST /pipelines", strings.Replace(Pipeline(Subtask("n", "end", LLMField("a", "long_text", `"p"`))), `"q"`, `"folder"`, 1))
			server.SetTools(c.after...)
			change := "/endpoints/mail/changes/" + in.Do("POST /endpoints/mail/refresh", "").Field("latest_change.id")

			reason := in.Get(change).Has("status", "held", "items.0.prompts.0.effect", c.effect, "items.0.pipeline_fields.0.effect", c.effect).
				Field("items.0.prompts.0.reason")
			in.Do("POST "+change+"/accept", "")
			in.Get(change).Has("items.0.prompts.0.effect", c.effect)

			const run = `{"prompt": "p", "variables": {"folder": "home"}}`
			if c.effect != "breaks" {
				if reason != "" {
					t.Errorf("the prompt does not break, and the report gives the reason %q", reason)
				}
				in.Do("POST /runs", run)
				return
			}
			in.Send("POST /runs", run).Refused(http.StatusUnprocessableEntity, c.reason)
			if !strings.Contains(reason, c.reason) {
				t.Errorf("the report's reason is %q, which lacks %q", reason, c.reason)
			}
		})
	}
}

func TestAFixedVariableIsTriedWithTheValuesOfTheLatestRuns(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn { return Says("Done") })
	get := takes("get", "id", `{"type": "string"}`)
	server := in.MCP("shop", get)
	in.Do("POST /prompts", Prompt(`"name": "p"`, Bind("shop", `"fixed": {"id": "{{q}}"}`)))
	in.Do("POST /pipelines", Pipeline(Subtask("n", "end", LLMField("a", "long_text", `"p"`))))
	in.Upload("", "A1")
	server.SetTools(get, takes("pay", "id", `{"type": "integer"}`))
	change := "/endpoints/shop/changes/" + in.Do("POST /endpoints/shop/refresh", "").Field("latest_change.id")

	in.Get(change).Has("items.0.prompts.0.effect", "breaks", "items.0.pipeline_fields.0.effect", "breaks")
	in.Send("POST /runs", `{"prompt": "p", "variables": {"q": "A1"}}`).Refused(http.StatusUnprocessableEntity, "for pay")
	in.Do("POST /runs", `{"prompt": "p", "variables": {"q": "7"}}`)
	in.Get(change).Has("items.0.prompts.0.effect", "gains", "items.0.pipeline_fields.0.effect", "breaks")
}
