package pipeline_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func TestWordsBetweenBracesAreFilledInOrRefused(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn { return Says(req.Last().Text) })
	letter := Pipeline(Subtask("n", "end", LLMField("a", "long_text", Asks(`Dear {{Customer Name}}: {{Line Items[1].sku}} \{{Sender}} {{#each}}`))))
	in.Send("POST /pipelines", letter).Refused(http.StatusUnprocessableEntity, "{{Customer Name}} needs an input or an earlier field named customer_name")

	in.Do("POST /pipelines", strings.Replace(letter, `["q"]`, `["customer_name", {"name": "line_items", "type": "json"}]`, 1))
	in.Do("POST /pipelines/p/tasks?wait=1m", `[{"Customer Name": "Ann", "Line Items": [{}, {"sku": "007"}]}]`)
	in.Get("/runs").Has("items.#.output", `["Dear Ann: 007 {{Sender}} {{#each}}"]`)
}

func TestAnInputThatNothingReadsGetsAWarning(t *testing.T) {
	t.Parallel()
	in := Start(t)
	asks := func(text, next string) string { return Subtask("n", next, LLMField("a", "long_text", Asks(text))) }
	for document, want := range map[string]string{
		Pipeline(asks("Where is order", "end")):                                                                    `["nothing in the pipeline reads the input \"q\""]`,
		Pipeline(asks("Where is order {{q}}", "end")):                                                              Absent,
		Pipeline(asks("Go", "look"), Review("look")):                                                               Absent,
		Pipeline(asks("Go", "g"), `{"id": "g", "kind": "gate", "branches": [{"when": "q == ''", "next": "end"}]}`): Absent,
	} {
		in.Do("POST /checks/pipeline", document).Has("warnings", want)
		in.Do("POST /pipelines", document).Has("warnings", want)
	}
}

func TestPublishingPinsPrompts(t *testing.T) {
	in, _ := start(t, shout, Pipeline(answers("end")))
	in.Do("POST /prompts", Asks("one {{q}}", `"name": "saved"`))
	in.Do("POST /pipelines?base_version=1", Pipeline(Subtask("n", "end", LLMField("answer", "long_text", `"saved"`)))).
		Has("version", "2", "document.nodes.0.fields.0.prompt", "saved@1")
	in.Send("POST /pipelines?base_version=1", Pipeline(answers("end"))).Refused(409, "someone else")
	in.Do("POST /prompts", Asks("two {{q}}", `"name": "saved"`))
	in.Do("DELETE /prompts/saved", "")
	in.Restart()

	in.Upload("", "x")
	in.Do("POST /pipelines/p@1/tasks?wait=1m", `[{"q": "y"}]`)
	in.Get(tasks).Has("items.#.fields.answer", `["ONE X","Y"]`, "items.#.version", "[2,1]")
	in.Get("/pipelines/p/versions").Has("items.#.version", "[2,1]")
	in.Send("GET /pipelines/p@3", "").Refused(404, "p@3")
}

func TestValidatingADocumentAndPreviewingItsField(t *testing.T) {
	in, _ := start(t, shout, Pipeline(answers("end")))
	faulty := Pipeline(Subtask("n", "nowhere", LLMField("a", "long_text", `"unsaved"`), LLMField("b", "long_text", Asks("x", Bind("nothing")))), Review("lost"))
	in.Do("POST /checks/pipeline", faulty).Has("faults.#.location",
		`["nodes[0].next","nodes[1].id","nodes[0].fields[0].prompt","nodes[0].fields[1].prompt.bindings[0].endpoints[0].endpoint"]`)
	in.Send("POST /pipelines", "name: p\ninputs: [q]\nnodes:\n- id: r\n  kind: review\n  next: nowhere\n", "Content-Type: application/yaml").Refused(422, "line 6: nodes[0].next")

	const key = "made-up-key-0123456789"
	tool := Tool("t", fmt.Sprintf(`"request": {"method": "get", "url": "https://a.example", "headers": {"Authorization": "Bearer %s"}}`, key))
	valid := Pipeline(Subtask("n", "end", LLMField("a", "long_text", Asks("{{q}}", Tools(tool)))))
	in.Do("POST /checks/pipeline", valid).Has("faults", "[]").Lacks(key)
	in.Do("POST /field-trials?wait=1m", `{"pipeline": %s, "field": "a", "values": {"q": "sample"}}`, valid).Has("output", "SAMPLE", "priority", "interactive")
	in.Send("POST /field-trials", `{"pipeline": `+valid+`, "field": "a", "values": [1]}`).Refused(422, "values")
	in.Get("/pipelines/p").Has("version", "1")
	in.Do("POST /pipelines", valid).Lacks(key)
	in.MustNotHold(key)
}
