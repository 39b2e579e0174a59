package provider_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
)

func TestMaxToolsDecidesWhetherToolsAreSearched(t *testing.T) {
	t.Parallel()
	in := Start(t)
	fake := in.Provider("fake", llmtest.Gemini, func(llmtest.Request) llmtest.Turn { return Says("Hello.") })
	tools := make([]string, 200)
	for i := range tools {
		tools[i] = Tool(fmt.Sprint("tool_", i))
	}
	for i, c := range []struct{ maxTools, offered int }{{0, 200}, {199, 1}, {200, 200}} {
		in.Do("PATCH /providers/fake", `{"max_tools": %d}`, c.maxTools)
		in.Run(Tools(tools...)).Has("status", "completed")
		if offered := len(fake.Requests()[i].Tools); offered != c.offered {
			t.Errorf("with max_tools %d, %d tools are offered, want %d", c.maxTools, offered, c.offered)
		}
	}
}

func TestAPriceMayHaveTheModelsWholeName(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Model(Says("Hello."))
	in.Do("PATCH /providers/fake", `{"prices": {"fake/m": {"input": 1, "output": 2}}}`)
	in.Run().Has("cost_usd", "0.00014")
}

func TestRatesOutlastARestartUnlessTheConfigFileSetsThem(t *testing.T) {
	t.Parallel()
	file := []provider.Params{{Name: "local", Kind: provider.OpenAIChat, BaseURL: llmtest.Start(t, llmtest.OpenAIChat, llmtest.Turns()).URL}}
	file[0].Rates = provider.Rates{MaxConcurrency: 8, Prices: map[string]provider.Price{"a": {Input: 1, Output: 2}}}
	in := Start(t, func(o *app.Options) { o.File.Providers = file })
	const rates = "{max_concurrency,max_tools,prices}"

	in.Send("PATCH /providers/local", `{"max_concurrency": 4}`).Refused(http.StatusConflict, "max_concurrency of local is set by the config file")
	in.Send("PATCH /providers/local", `{"prices": {}}`).Refused(http.StatusConflict, "prices.a of local")
	in.Do("PATCH /providers/local", `{"max_tools": 9, "prices": {"a": {"input": 1, "output": 2}, "b": {"input": 3, "output": 4}}}`)
	in.Restart()
	in.Get("/providers/local").Has("[max_concurrency,max_tools,prices.a.input,prices.b.input]", "[8,9,1,3]")

	file[0].Rates = provider.Rates{MaxTools: 20}
	in.Restart()
	in.Get("/providers/local").Has(rates, `{"max_tools":20,"prices":{"b":{"input":3,"output":4}}}`)
}
