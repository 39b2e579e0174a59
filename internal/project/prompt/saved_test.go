package prompt_test

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func greeting(text string) string {
	return fmt.Sprintf(`{"name": "hello there", "model": "fake/m", "messages": [{"role": "user", "content": %q}]}`, text)
}

func TestVersionsAndLabels(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn { return Says(req.Last().Text) })
	const path = "/prompts/hello%20there"
	id := in.Do("POST /prompts", greeting("one")).Has("version", "1", "labels", "{}").Field("id")
	in.Do("POST /prompts?base_version=1", greeting("two {{who}}")).Has("id", id, "version", "2", "variables", `["who"]`)
	in.Send("POST /prompts?base_version=1", greeting("lost")).Refused(http.StatusConflict, "is 2, not 1")
	in.Send("POST /prompts?base_version=0", greeting("lost")).Refused(http.StatusConflict, "exists already")
	in.Send("POST /prompts", Prompt()).Refused(http.StatusUnprocessableEntity, "name: is required")

	says := func(ref, want string) {
		t.Helper()
		in.Do("POST /runs?wait=1m", `{"prompt": %q, "variables": {"who": "you"}}`, ref).Has("output", want, "prompt", "hello there")
	}
	in.Do("PUT "+path+"/labels/production", `{"version": 1}`)
	says("hello there", "two you")
	says("hello there@latest", "two you")
	says(id+"@1", "one")
	says("hello there@production", "one")
	in.Do("PUT "+path+"/labels/production", `{"version": 2}`)
	says("hello there@production", "two you")

	in.Get(path+"@1").Has("document.messages.0.content", "one", "latest_version", "2", "labels", `{"production":2}`)
	in.Get(path+"/versions?limit=1").Has("items.#.version", "[2]", "next_cursor", "2")
	in.Get(path+"/versions?cursor=2").Has("items.#.version", "[1]")
	in.Get("/prompts").Has("items.#.name", `["hello there","weather"]`)

	in.Send("PUT "+path+"/labels/next", `{"version": 3}`).Refused(http.StatusUnprocessableEntity, "from 1 to 2")
	in.Send("PUT "+path+"/labels/3", `{"version": 1}`).Refused(http.StatusUnprocessableEntity, "start with a letter")
	in.Do("DELETE "+path+"/labels/production", "")
	for _, selector := range []string{"@production", "@3", "@0", "@", "@99999999999999999999"} {
		in.Send("POST /runs", `{"prompt": "hello there`+selector+`"}`).Refused(http.StatusNotFound, selector)
	}
	in.Do("DELETE "+path, "")
	in.Send("GET "+path, "").Refused(http.StatusNotFound, "no prompt")
	in.Get("/runs").Has("items.#", "5")
}

func TestVersionPinsItsProjectTools(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if len(req.Results()) == 0 {
			return Calls(`find {}`)
		}
		return Says(req.Last().Text)
	})
	link := Tools(`{"link": "find"}`)
	id := in.Do("POST /tools", HTTPTool("find", "get", backend.URL+"/old")).Field("id")
	in.Do("POST /prompts", Prompt(`"name": "p"`, link)).Has("document.tools", `[{"link":"find"}]`)
	in.Do("POST /tools", HTTPTool("find", "get", backend.URL+"/new")).Has("id", id)

	in.Run(link).Has("output", "GET /new")
	in.Do("DELETE /tools/find", "")
	in.Get("/tools").Has("items", "[]")
	in.Do("POST /runs?wait=1m", `{"prompt": "p"}`).Has("output", "GET /old")
}

func TestSeededPromptStaysDeleted(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Restart()
	in.Get("/prompts/weather").Has("latest_version", "1", "variables", `["city"]`)
	in.Do("DELETE /prompts/weather", "")
	in.Restart()
	in.Get("/prompts").Has("items", "[]")
}
