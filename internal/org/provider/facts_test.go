package provider_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
)

func factsOf(in *Install, model string) Reply {
	return in.Do("POST /checks/model", `{"model": %q}`, model)
}

func TestTheTableAppliesByKindAndAddress(t *testing.T) {
	t.Parallel()
	in := Start(t)
	for _, p := range []string{
		`"name": "maker", "kind": "openai", "api_key": "k"`,
		`"name": "gateway", "kind": "anthropic", "base_url": "https://gateway.example"`,
		`"name": "google", "kind": "gemini", "base_url": "https://gateway.example"`,
		`"name": "local", "kind": "openai-chat", "base_url": "http://localhost:11434/v1"`,
		`"name": "groq", "kind": "openai-chat", "base_url": "https://api.groq.com/openai/v1"`,
	} {
		in.Do("POST /providers", "{"+p+"}") // none of them is contacted
	}
	for model, want := range map[string]string{
		"maker/gpt-5-mini":         "[400000,0.25]",
		"maker/claude-haiku-4-5":   "[null]",
		"gateway/claude-haiku-4-5": "[200000,1]",
		"google/gemini-2.5-flash":  "[1048576,0.3]",
		"local/gpt-4o":             "[128000,2.5]",
		"local/qwen/qwen3-32b":     "[null]",
		"local/gpt-oss-120b":       "[null]",
		"groq/qwen/qwen3-32b":      "[131072,0.29]",
		"groq/gpt-4o":              "[null]",
		"demo/gpt-4o":              "[null]",
	} {
		factsOf(in, model).Has("[context_window,price.input]", want)
	}
	factsOf(in, "groq/qwen/qwen3-32b").Has("table", "~Groq, catwalk v", "sources", `{"context_window":"table","price":"table"}`)
}

func TestEachSettingWinsOverTheTableAndSaysWhereItIsFrom(t *testing.T) {
	t.Parallel()
	fake := llmtest.Start(t, llmtest.OpenAI, llmtest.Turns(Says("Hello."), Says("Hello.")))
	declared := provider.Params{Name: "fake", Kind: provider.OpenAI, BaseURL: fake.URL}
	declared.Models = map[string]provider.Capabilities{"fake/gpt-5.4": {ContextWindow: 9000}}
	in := Start(t, func(o *app.Options) { o.File.Providers = []provider.Params{declared} })
	hello := `{"model": "fake/gpt-5.4", "prompt": ` + Prompt() + `}`

	factsOf(in, "fake/gpt-5.4").Has("context_window", "9000", "images", "true", "long_context_above", "272000",
		"sources", `{"context_window":"config","images":"table","price":"table"}`)
	in.Do("POST /runs?wait=1m", hello).Has("cost_usd", "0.00046") // 60 tokens at $2.50, 40 cached at $0.25 and 20 at $15

	in.Send("PATCH /providers/fake", `{"models": {}}`).Refused(http.StatusConflict, "models.fake/gpt-5.4 of fake is set by the config file")
	in.Do("PATCH /providers/fake", `{"prices": {"gpt-5.4": {"input": 1, "output": 2}},
		"models": {"fake/gpt-5.4": {"context_window": 9000}, "own": {"images": false}}}`)
	in.Restart()
	factsOf(in, "fake/gpt-5.4").Has("price", `{"input":1,"cached":1,"cache_write":1,"output":2}`, "sources.price", "provider").Lacks("long_context")
	in.Do("POST /runs?wait=1m", hello).Has("cost_usd", "0.00014")
	in.Get("/providers/fake/known-models").Has(`items.#(id=="own").sources`, `{"images":"provider"}`,
		`items.#(id=="gpt-5.4")#.context_window`, "[9000]", `items.#(id=="o3").price.output`, "8")
	in.Get("/providers/demo/known-models").Has("items", "[]")
}

func TestCostsAndSavingsWithACache(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Do("POST /providers", `{"name": "o", "kind": "openai", "api_key": "k"}`)
	in.Do("POST /providers", `{"name": "a", "kind": "anthropic", "api_key": "k", "prices": {
		"claude-next": {"input": 10, "output": 50},
		"claude-deal": {"input": 10, "cached": 0, "cache_write": 20, "output": 50},
		"other":       {"input": 10, "output": 50}}}`)
	mixed := llm.Usage{Input: 100_000, Cached: 60_000, CacheWrite: 30_000, Output: 2000}
	for _, tt := range []struct {
		model       string
		usage       llm.Usage
		cost, saved float64
	}{
		{"a/claude-sonnet-5", mixed, 0.02 + 0.012 + 0.075 + 0.02, 0.108 - 0.015},
		{"a/claude-next", mixed, 0.1 + 0.06 + 0.375 + 0.1, 0.54 - 0.075},
		{"a/claude-next", llm.Usage{Input: 100_000, CacheWrite: 100_000}, 1.25, -0.25},
		{"a/claude-deal", mixed, 0.1 + 0.6 + 0.1, 0.6 - 0.3},
		{"a/other", mixed, 1 + 0.1, 0},
		{"o/gpt-5.5-pro", mixed, 3 + 0.36, 0},
		{"o/gpt-5.5", llm.Usage{Input: 272_000, Cached: 200_000, Output: 1000}, 0.36 + 0.1 + 0.03, 0.9},
		{"o/gpt-5.5", llm.Usage{Input: 300_000, Cached: 200_000, Output: 1000}, 1 + 0.2 + 0.045, 1.8},
	} {
		model := modelOf(t, in, tt.model)
		cost, saved := *model.Cost(llm.Reply{Usage: tt.usage}), *model.Saved(tt.usage)
		if math.Abs(cost-tt.cost) > 1e-9 || math.Abs(saved-tt.saved) > 1e-9 {
			t.Errorf("%s, %+v: it costs %v and saves %v, want %v and %v", tt.model, tt.usage, cost, saved, tt.cost, tt.saved)
		}
	}
	unknown := modelOf(t, in, "o/gpt-5-pro")
	if unknown.Priced() || unknown.Cost(llm.Reply{Usage: mixed}) != nil || unknown.Saved(mixed) != nil || unknown.ContextWindow() != 0 {
		t.Errorf("a model that is not in the table has %+v", unknown.Facts())
	}
}

func modelOf(t *testing.T, in *Install, name string) *provider.Model {
	t.Helper()
	model, err := in.Providers.Model(t.Context(), in.Auth.Home().OrgID, name)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestAModelThatTakesNoImagesIsSentNone(t *testing.T) {
	t.Parallel()
	in := Start(t)
	fake := in.Provider("fake", llmtest.OpenAI, func(llmtest.Request) llmtest.Turn { return Says("Seen.") })
	var pixel bytes.Buffer
	if err := png.Encode(&pixel, image.NewGray(image.Rect(0, 0, 1, 1))); err != nil {
		t.Fatal(err)
	}
	content := `"content": [{"type": "image", "url": "data:image/png;base64,` + base64.StdEncoding.EncodeToString(pixel.Bytes()) + `"}]`
	fromUser := `{"role": "user", ` + content + `}`
	fromTool := `{"role": "user", "content": "Draw."},
		{"role": "assistant", "tool_calls": [{"id": "a", "name": "draw", "arguments": {}}]},
		{"role": "tool", "tool_call_id": "a", ` + content + `}`
	start := func(id, messages string) Reply {
		return in.Send("POST /runs?wait=1m", `{"prompt": {"name": "p", "model": "fake/`+id+`", "messages": [`+messages+`]}}`)
	}
	wantSent := func(id, messages string, want bool) {
		t.Helper()
		run := start(id, messages).Has("status", "completed")
		requests := fake.Requests()
		sent := strings.Contains(requests[len(requests)-1].Body, "base64")
		shown := in.Get(run.Path() + "/turns/1/request").Field("body")
		if sent != want || strings.Contains(shown, "base64") != want {
			t.Errorf("%s: the image was sent: %v, want %v; the request is shown as %s", id, sent, want, shown)
		}
	}

	wantSent("o3-mini", fromTool, false)
	start("o3-mini", fromUser).Refused(http.StatusUnprocessableEntity, "the built-in table says that o3-mini takes no images")
	wantSent("unknown", fromUser, true)

	in.Do("PATCH /providers/fake", `{"models": {"o3-mini": {"images": true}, "gpt-4o": {"images": false}}}`)
	wantSent("o3-mini", fromTool, true)
	wantSent("o3-mini", fromUser, true)
	wantSent("gpt-4o", fromTool, false)
	start("gpt-4o", fromUser).Refused(http.StatusUnprocessableEntity, "the provider's settings say that gpt-4o takes no images")
}
