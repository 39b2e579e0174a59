package llmtest_test

import (
	"fmt"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func effort(level string) llm.Settings {
	return llm.Settings{Reasoning: llm.Reasoning{Effort: level}}
}

func budget(tokens int) llm.Settings {
	return llm.Settings{Reasoning: llm.Reasoning{BudgetTokens: tokens}}
}

func TestSettingsInEachAPIsWords(t *testing.T) {
	const (
		schema = `{"type":"object","properties":{"n":{"type":"integer","minimum":1}}}`
		closed = `{"type":"object","properties":{"n":{"type":"integer","description":"{\"minimum\":1}"}},"additionalProperties":false}`
	)
	sampled := llm.Settings{Temperature: new(0.0), TopP: new(0.5), MaxTokens: 100}
	exact := llm.Settings{Stop: []string{"END"}, Seed: new(int64(7))}
	shaped := llm.Settings{Format: llm.Format{Type: llm.FormatSchema, Name: "my answer", Schema: []byte(schema)}}
	anyJSON := llm.Settings{Format: llm.Format{Type: llm.FormatJSON}}
	cramped := effort("high")
	cramped.MaxTokens = 4000

	for i, tt := range []struct {
		kind     llmtest.Kind
		model    string
		settings llm.Settings
		want     members
	}{
		{llmtest.OpenAI, "gpt-4.1", sampled, members{"temperature": "0", "top_p": "0.5", "max_output_tokens": "100", "tools.0.strict": "false"}},
		{llmtest.OpenAI, "gpt-4.1", effort("none"), members{"reasoning": "", "include": ""}},
		{llmtest.OpenAI, "gpt-5", llm.Settings{}, members{"reasoning": "", "text": "", "include": `["reasoning.encrypted_content"]`}},
		{llmtest.OpenAI, "gpt-5.4", effort("none"), members{"reasoning": `{"effort":"none"}`}},
		{llmtest.OpenAI, "deployment", effort("high"), members{"reasoning": `{"effort":"high","summary":"auto"}`, "include.0": `"reasoning.encrypted_content"`}},
		{llmtest.OpenAI, "gpt-5", shaped, members{"text.format": `{"type":"json_schema","name":"answer","schema":` + schema + `,"strict":false}`}},
		{llmtest.OpenAI, "gpt-5", anyJSON, members{"text.format": `{"type":"json_object"}`}},

		{llmtest.OpenAIChat, "qwen3", sampled, members{"temperature": "0", "top_p": "0.5", "max_tokens": "100"}},
		{llmtest.OpenAIChat, "qwen3", exact, members{"stop": `["END"]`, "seed": "7"}},
		{llmtest.OpenAIChat, "qwen3", effort("low"), members{"reasoning_effort": `"low"`}},
		{llmtest.OpenAIChat, "qwen3", shaped, members{"response_format.json_schema": `{"name":"answer","schema":` + schema + `}`}},
		{llmtest.OpenAIChat, "qwen3", anyJSON, members{"response_format": `{"type":"json_object"}`}},
		{llmtest.OpenAIChat, "gpt-5.4", sampled, members{"max_completion_tokens": "100"}},
		{llmtest.OpenAIChat, "gpt-5.4", llm.Settings{}, members{"reasoning_effort": ""}},
		{llmtest.OpenAIChat, "gpt-5.6", llm.Settings{}, members{"reasoning_effort": `"none"`}},
		{llmtest.OpenAIChat, "gemini-3.6-flash", effort("none"), members{"reasoning_effort": `"minimal"`}},
		{llmtest.OpenAIChat, "mistral-small-latest", exact, members{"random_seed": "7"}},
		{llmtest.OpenAIChat, "deepseek-v4-pro", effort("none"), members{"thinking": `{"type":"disabled"}`, "reasoning_effort": ""}},

		{llmtest.Anthropic, "claude-sonnet-4-20250514", sampled, members{"temperature": "0", "top_p": "0.5", "max_tokens": "100"}},
		{llmtest.Anthropic, "claude-haiku-4-5", llm.Settings{Stop: exact.Stop}, members{"stop_sequences": `["END"]`, "max_tokens": "8192", "thinking": ""}},
		{llmtest.Anthropic, "claude-haiku-4-5", shaped, members{"output_config.format": `{"type":"json_schema","schema":` + closed + `}`}},
		{llmtest.Anthropic, "claude-haiku-4-5", effort("low"), members{"thinking": `{"type":"enabled","budget_tokens":2048}`, "max_tokens": "10240"}},
		{llmtest.Anthropic, "claude-sonnet-4-20250514", cramped, members{"thinking.budget_tokens": "2000", "max_tokens": "4000"}},
		{llmtest.Anthropic, "claude-sonnet-4-6", budget(3000), members{"thinking": `{"type":"enabled","budget_tokens":3000}`}},
		{llmtest.Anthropic, "claude-opus-5", effort("minimal"), members{"thinking": `{"type":"adaptive","display":"summarized"}`, "output_config.effort": `"low"`}},
		{llmtest.Anthropic, "claude-opus-5", effort("none"), members{"thinking": `{"type":"disabled"}`, "max_tokens": "32000"}},
		{llmtest.Anthropic, "claude-sonnet-5-5", effort("none"), members{"thinking": `{"type":"between_tools"}`}},
		{llmtest.Anthropic, "claude-opus-5-5", llm.Settings{}, members{"thinking": `{"type":"adaptive","block_binding":{"prefix_mismatch_behavior":"drop_block"}}`}},

		{llmtest.Gemini, "gemini-3-flash", llm.Settings{}, members{"generationConfig": ""}},
		{llmtest.Gemini, "gemini-3-flash", sampled, members{"generationConfig": `{"temperature":0,"topP":0.5,"maxOutputTokens":100}`}},
		{llmtest.Gemini, "gemini-3-flash", exact, members{"generationConfig": `{"stopSequences":["END"],"seed":7}`}},
		{llmtest.Gemini, "gemini-3-flash", shaped, members{"generationConfig": `{"responseMimeType":"application/json","responseJsonSchema":` + schema + `}`}},
		{llmtest.Gemini, "gemini-3-flash", anyJSON, members{"generationConfig": `{"responseMimeType":"application/json"}`}},
		{llmtest.Gemini, "gemini-3-flash", effort("max"), members{"generationConfig.thinkingConfig": `{"includeThoughts":true,"thinkingLevel":"HIGH"}`}},
		{llmtest.Gemini, "gemini-3-flash", budget(500), members{"generationConfig.thinkingConfig.thinkingBudget": "500"}},
		{llmtest.Gemini, "gemini-3.6-flash", effort("none"), members{"generationConfig.thinkingConfig": `{"thinkingLevel":"MINIMAL"}`}},
		{llmtest.Gemini, "gemini-2.5-flash", effort("low"), members{"generationConfig.thinkingConfig": `{"includeThoughts":true,"thinkingBudget":2048}`}},
		{llmtest.Gemini, "gemini-2.5-flash", effort("none"), members{"generationConfig.thinkingConfig": `{"thinkingBudget":0}`}},
	} {
		t.Run(fmt.Sprintf("%d/%s", i, tt.model), func(t *testing.T) {
			c := streaming(tt.kind, tt.model).start(t, says("{}"))
			c.Settings = tt.settings
			c.turn()
			c.wants(tt.want)
		})
	}
}

func TestCheckNamesWhatAModelLacks(t *testing.T) {
	with := func(s llm.Settings) func(*llm.Request) { return func(r *llm.Request) { r.Settings = s } }
	forced := func(s llm.Settings) func(*llm.Request) {
		return func(r *llm.Request) { r.Settings, r.ToolChoice.Mode = s, llm.ToolsRequired }
	}
	tools := func(n int) func(*llm.Request) { return func(r *llm.Request) { r.Tools = make([]llm.Tool, n) } }
	linkedPDF := func(r *llm.Request) {
		r.Messages[0].Parts = []llm.Part{{Type: llm.PartPDF, URL: "https://papers.example/a.pdf"}}
	}
	seeded, anyJSON := llm.Settings{Seed: new(int64(1 << 40))}, llm.Settings{Format: llm.Format{Type: llm.FormatJSON}}
	low, cool := effort("low").Reasoning, llm.Settings{Temperature: new(0.2)}

	for i, tt := range []struct {
		kind   llmtest.Kind
		model  string
		change func(*llm.Request)
		field  string // empty if the model lacks nothing
	}{
		{llmtest.OpenAI, "gpt-5", tools(128), ""},
		{llmtest.OpenAI, "gpt-5", tools(129), "tools"},
		{llmtest.OpenAI, "gpt-5", with(seeded), "settings.seed"},
		{llmtest.OpenAI, "gpt-5", with(llm.Settings{Stop: []string{"END"}}), "settings.stop"},
		{llmtest.OpenAI, "gpt-5", with(llm.Settings{MaxTokens: 15}), "settings.max_tokens"},
		{llmtest.OpenAI, "gpt-5", with(budget(2000)), "settings.reasoning"},
		{llmtest.OpenAI, "gpt-4o", with(effort("low")), "settings.reasoning"},
		{llmtest.OpenAI, "gpt-5-mini", with(effort("none")), "settings.reasoning"},
		{llmtest.OpenAI, "gpt-5-mini", with(effort("minimal")), ""},
		{llmtest.OpenAI, "gpt-5.6", with(effort("minimal")), "settings.reasoning"},
		{llmtest.OpenAIChat, "o3", with(effort("none")), "settings.reasoning"},
		{llmtest.OpenAI, "gpt-5", linkedPDF, ""},
		{llmtest.OpenAI, "gpt-5-mini-2025-08-07", with(cool), "settings.temperature"},
		{llmtest.OpenAI, "gpt-5-mini", with(llm.Settings{Temperature: new(1.0)}), ""},
		{llmtest.OpenAI, "gpt-5-chat-latest", with(cool), ""},
		{llmtest.OpenAI, "o3", with(llm.Settings{TopP: new(0.5)}), "settings.top_p"},
		{llmtest.OpenAI, "gpt-5.4", with(cool), ""},
		{llmtest.OpenAI, "gpt-5.4", with(llm.Settings{Temperature: cool.Temperature, Reasoning: low}), "settings.temperature"},
		{llmtest.OpenAI, "gpt-5.5", with(cool), "settings.temperature"},
		{llmtest.OpenAI, "gpt-5.5", with(llm.Settings{Temperature: cool.Temperature, Reasoning: effort("none").Reasoning}), ""},
		{llmtest.OpenAI, "gpt-5.1", with(effort("xhigh")), "settings.reasoning"},
		{llmtest.OpenAI, "gpt-5.1-codex-max", with(effort("xhigh")), ""},
		{llmtest.OpenAI, "gpt-5.5", with(effort("max")), "settings.reasoning"},
		{llmtest.OpenAI, "gpt-5.6-sol", with(effort("max")), ""},
		{llmtest.OpenAI, "gpt-5-pro", with(effort("low")), "settings.reasoning"},
		{llmtest.OpenAI, "gpt-5-of-our-own", with(llm.Settings{Temperature: cool.Temperature, Reasoning: effort("max").Reasoning}), ""},
		{llmtest.OpenAIChat, "o4-mini", with(cool), "settings.temperature"},
		{llmtest.OpenAIChat, "gpt-5.6", with(cool), ""}, // whose tools make its effort none
		{llmtest.OpenAIChat, "gpt-5", with(llm.Settings{Stop: []string{"END"}}), "settings.stop"},
		{llmtest.OpenAIChat, "gpt-6-astra", tools(1), "tools"},

		{llmtest.OpenAIChat, "qwen3", tools(129), "tools"},
		{llmtest.OpenAIChat, "qwen3", with(budget(2000)), "settings.reasoning"},
		{llmtest.OpenAIChat, "qwen3", linkedPDF, "messages"},
		{llmtest.OpenAIChat, "gpt-5.4", with(effort("low")), "settings.reasoning"},
		{llmtest.OpenAIChat, "gpt-5.4", with(effort("none")), ""},
		{llmtest.OpenAIChat, "gemini-3.8-flash", with(effort("none")), "settings.reasoning"},
		{llmtest.OpenAIChat, "qwen3", func(r *llm.Request) { r.Tools, r.MaxTools = make([]llm.Tool, 600), 600 }, ""},
		{llmtest.OpenAIChat, "deepseek-reasoner", forced(llm.Settings{}), "tool_choice"},

		{llmtest.Anthropic, "claude-haiku-4-5", tools(129), "tools"},
		{llmtest.Anthropic, "claude-haiku-4-5", with(seeded), "settings.seed"},
		{llmtest.Anthropic, "claude-haiku-4-5", with(anyJSON), "settings.response_format"},
		{llmtest.Anthropic, "claude-haiku-4-5", forced(effort("low")), "tool_choice"},
		{llmtest.Anthropic, "claude-haiku-4-5", with(budget(1023)), "settings.reasoning"},
		{llmtest.Anthropic, "claude-haiku-4-5", with(llm.Settings{Reasoning: low, MaxTokens: 1024}), "settings.max_tokens"},
		{llmtest.Anthropic, "claude-haiku-4-5", with(llm.Settings{Reasoning: low, Temperature: new(0.2)}), "settings.temperature"},
		{llmtest.Anthropic, "claude-haiku-4-5", with(llm.Settings{Temperature: new(1.5)}), "settings.temperature"},
		{llmtest.Anthropic, "claude-sonnet-4-5", with(llm.Settings{Temperature: cool.Temperature, TopP: new(0.9)}), "settings.top_p"},
		{llmtest.Anthropic, "claude-sonnet-4-20250514", with(llm.Settings{Temperature: cool.Temperature, TopP: new(0.9)}), ""},
		{llmtest.Anthropic, "claude-sonnet-4-6", with(llm.Settings{Reasoning: low, TopP: new(0.9)}), "settings.top_p"},
		{llmtest.Anthropic, "claude-sonnet-4-6", with(effort("xhigh")), "settings.reasoning"},
		{llmtest.Anthropic, "claude-sonnet-4-6", with(effort("max")), ""},
		{llmtest.Anthropic, "claude-haiku-4-5", with(effort("xhigh")), ""},
		{llmtest.Anthropic, "qwen3", with(llm.Settings{Temperature: new(1.5)}), ""},
		{llmtest.Anthropic, "claude-sonnet-4-6", forced(effort("low")), ""},
		{llmtest.Anthropic, "claude-opus-4-7", with(budget(2000)), "settings.reasoning"},
		{llmtest.Anthropic, "claude-opus-5", with(llm.Settings{Temperature: new(0.2)}), "settings.temperature"},
		{llmtest.Anthropic, "claude-opus-5", with(llm.Settings{TopP: new(0.2)}), "settings.top_p"},
		{llmtest.Anthropic, "claude-opus-5", forced(llm.Settings{}), ""},
		{llmtest.Anthropic, "claude-fable-5-1", forced(llm.Settings{}), "tool_choice"},
		{llmtest.Anthropic, "claude-mythos-preview", with(effort("none")), "settings.reasoning"},

		{llmtest.Gemini, "gemini-3-flash", tools(512), ""},
		{llmtest.Gemini, "gemini-3-flash", tools(513), "tools"},
		{llmtest.Gemini, "gemini-3-flash", with(seeded), "settings.seed"},
		{llmtest.Gemini, "gemini-2.5-pro", with(effort("none")), "settings.reasoning"},
		{llmtest.Gemini, "gemini-2.5-pro", with(effort("minimal")), ""},
		{llmtest.Gemini, "gemini-3.1-pro-preview", with(effort("minimal")), "settings.reasoning"},
		{llmtest.Gemini, "gemini-3.8-flash", with(effort("none")), "settings.reasoning"},
		{llmtest.Gemini, "gemini-3.8-flash", with(effort("minimal")), "settings.reasoning"},
		{llmtest.Gemini, "gemini-2.5-flash", with(anyJSON), "settings.response_format"},
	} {
		c := streaming(tt.kind, tt.model).start(t)
		tt.change(&c.Request)
		expect.DeepEqual(t, fmt.Sprintf("%d: %s", i, tt.model), fieldOf(c.adapter.Validate(c.Request)), tt.field)
	}
}
