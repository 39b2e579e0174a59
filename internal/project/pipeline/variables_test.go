package pipeline_test

import (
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
