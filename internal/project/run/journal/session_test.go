package journal_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func TestASessionGroupsRunsAndTheirCalls(t *testing.T) {
	t.Parallel()
	in := Start(t)
	shop := in.WithToken("shop", "runner")
	const name = "chat/7 é?"
	query, path := "session="+url.QueryEscape(name), "/run-sessions/"+url.PathEscape(name)
	first := startWeather(in.Client, `"session": "`+name+`"`)
	second := startWeather(shop, `"session": "`+name+`"`)
	startWeather(in.Client, `"session": "another"`)
	in.Do("POST /runs/"+first+"/fork?wait=1m", `{}`).Lacks(`"session"`)
	fork := in.Do("POST /runs/"+first+"/fork?wait=1m", `{"session": "trial"}`).Field("id")

	wantRuns(in.Client, query, second, first)
	wantRuns(in.Client, "session=trial", fork)
	in.Get("/tool-calls?"+query).Has("items.#.run_id", `["`+second+`","`+first+`"]`, "items.0.session", name)
	in.Get(path).Has("session", name, "runs", "2", "unfinished", "0",
		"first_at", in.Get("/runs/"+first).Field("created_at"), "last_at", in.Get("/runs/"+second).Field("updated_at"))

	wantRuns(shop, query, second)
	shop.Get(path).Has("runs", "1")
	shop.Send("GET /run-sessions/another", "").Refused(http.StatusNotFound, "another")

	for _, bad := range []string{strings.Repeat("x", 257), `a\nb`, `a\u0000`, " a", ".."} {
		in.Send("POST /runs", `{"prompt": "weather", "session": "`+bad+`"}`).Refused(http.StatusUnprocessableEntity, "session")
		in.Send("POST /runs/"+first+"/fork", `{"session": "`+bad+`"}`).Refused(http.StatusUnprocessableEntity, "session")
	}
}

func TestASessionsCostIsKnownOnlyIfThatOfEachRunIs(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if req.Model == "broken" {
			return llmtest.Turn{Status: http.StatusBadRequest}
		}
		return Says("Hello")
	})
	in.Do("PATCH /providers/fake", `{"prices": {"priced": {"input": 20000, "output": 0}}}`) // two dollars a turn
	ask := func(model string) {
		in.Do("POST /runs?wait=1m", `{"session": "s", "model": "fake/%s", "prompt": %s}`, model, Prompt())
	}
	ask("priced")
	ask("broken") // which has had no turn, and so has cost nothing
	ask("priced")
	in.Get("/run-sessions/s").Has("runs", "3", "failed", "1", "usage.input_tokens", "200", "usage.output_tokens", "40", "cost_usd", "4")
	ask("unpriced")
	ask("priced")
	in.Get("/run-sessions/s").Has("runs", "5", "usage.output_tokens", "80", "cost_usd", "null")
}
