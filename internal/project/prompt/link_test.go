package prompt_test

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// startLinked returns an install whose prompt p links the tool find: at /old in
// version 1, and at /new in version 2. Its model says what the tool answered.
func startLinked(t *testing.T) *Install {
	in, backend := Start(t), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if req.Results() == nil {
			return Calls(`find {}`)
		}
		return Says(req.Last().Text)
	})
	for _, path := range []string{"/old", "/new"} {
		in.Do("POST /tools", HTTPTool("find", "get", backend.URL+path))
		in.Do("POST /prompts", Prompt(`"name": "p"`, Tools(`{"link": "find"}`)))
	}
	return in
}

func TestAVersionIsRestoredWithItsOwnCopyOfALinkedTool(t *testing.T) {
	t.Parallel()
	in := startLinked(t)
	const link = `[{"link":"find"}]`
	old := in.Get("/prompts/p@1").Has("document.tools", link, "standalone.tools.0.request.url", "~/old").Field("standalone")
	current := in.Get("/prompts/p@2").Has("document.tools", link, "standalone.tools.0.request.url", "~/new").Field("standalone")

	// A copy of the tool as it is now follows the project again.
	in.Do("POST /prompts", current).Has("document.tools", link)
	mustRestore := func() {
		in.Do("POST /prompts", old).Has("document", old, "standalone", Absent)
		in.Do("POST /runs?wait=1m", `{"prompt": "p"}`).Has("output", "GET /old")
	}
	mustRestore()
	in.Do("DELETE /tools/find", "")
	mustRestore()
}

func TestAPipelineIsRestoredWithItsOwnCopyOfALinkedTool(t *testing.T) {
	t.Parallel()
	in := startLinked(t)
	in.Do("POST /pipelines", Pipeline(Subtask("n", "end", LLMField("a", "long_text", Prompt(Tools(`{"link": "find"}`))))))
	in.Do("DELETE /tools/find", "")
	in.Do("POST /pipelines", in.Get("/pipelines/p").Field("standalone")).Has("version", "2")
	in.Upload("", "x")
	in.Get("/runs").Has("items.#.output", `["GET /new"]`)
}

func TestAForkHasItsOriginsCopyOfALinkedTool(t *testing.T) {
	t.Parallel()
	in := startLinked(t)
	first, second := in.Do("POST /runs?wait=1m", `{"prompt": "p@1"}`), in.Do("POST /runs?wait=1m", `{"prompt": "p@2"}`)
	in.Get(first.Path()+"/compare/"+second.Field("id")).Has("changed", `["prompt"]`)
	shown := in.Get(first.Path()+"/origin").Has("document.tools.0.link", "find", "document.tools.0.request.url", "~/old").Field("document")

	mustKeepTheCopy := func() {
		in.Do("POST "+first.Path()+"/fork?wait=1m", `{"tools": "live"}`).Has("output", "GET /old", "prompt_version", "1")
		in.Do("POST "+first.Path()+"/fork?wait=1m", `{"tools": "live", "prompt": %s}`, strings.Replace(shown, `"Go"`, `"Run"`, 1)).
			Has("output", "GET /old", "prompt_version", "0")
	}
	mustKeepTheCopy()
	in.Do("DELETE /tools/find", "")
	mustKeepTheCopy()
}

func TestACopyIsCheckedAsAnyToolIs(t *testing.T) {
	t.Parallel()
	in := startLinked(t)
	copyOf := func(name, members string) string {
		return Prompt(`"name": "p"`, Tools(Tool(name, `"link": "find", "request": {"method": "get", `+members+`}`)))
	}
	in.Send("POST /prompts", copyOf("other", `"url": "https://shop.example"`)).Refused(http.StatusUnprocessableEntity, "must be the name that the definition")
	in.Send("POST /prompts", copyOf("find", `"url": "shop"`)).Refused(http.StatusUnprocessableEntity, "tools[0].request.url")
	in.Do("POST /prompts", copyOf("find", `"url": "https://shop.example", "headers": {"X-API-Key": "hush"}`)).Lacks("hush")
}
