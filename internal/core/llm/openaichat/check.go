package openaichat

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/exchange"
)

// From GPT-5.4 on, tools and reasoning go together only in the Responses API. From
// 5.6 on, a request with tools must therefore decline reasoning in so many words.
var (
	reasonsWithoutTools = regexp.MustCompile(`^gpt-(5\.([4-9]|\d\d)|[6-9])`)
	reasonsUnasked      = regexp.MustCompile(`^gpt-(5\.([6-9]|\d\d)|[6-9])`)
)

var withoutStop = regexp.MustCompile(`^(o3|o4-mini|gpt-5(\.[4-6])?(-mini|-nano|-sol|-terra|-luna)?|gpt-6-astra)(-\d{4}|$)`)

// Check implements llm.Model.
func (m *Model) Check(req llm.Request) error {
	d := dialectOf(m.server.URL, req.Model)
	return cmp.Or(req.CheckTools(MaxTools), d.checkReasoning(req), d.checkFiles(req.Messages))
}

func (d dialect) checkReasoning(req llm.Request) error {
	reasoning := req.Settings.Reasoning
	forced := req.ToolChoice.Mode == llm.ToolsRequired
	switch {
	case reasoning.BudgetTokens > 0 && reasoning.Effort == "" && d != openRouter:
		return fault.Invalid("settings.reasoning", "this API takes no budget of tokens; give an effort instead")
	case d == deepSeek && forced && !reasoning.Off() && req.Model != "deepseek-chat",
		d == openRouter && forced && reasoning.On() && strings.HasPrefix(req.Model, "anthropic/"):
		return fault.Invalid("tool_choice",
			"%s cannot be made to call a tool while it reasons; use auto, or set the reasoning effort to none", req.Model)
	case d == openAI:
		return checkOpenAI(req)
	case d == google:
		return exchange.CheckGeminiEffort(req.Model, reasoning)
	}
	return nil
}

func checkOpenAI(req llm.Request) error {
	s, hasTools := req.Settings, len(req.Tools) > 0
	mustNotReason := hasTools && reasonsWithoutTools.MatchString(req.Model)
	switch {
	case mustNotReason && exchange.OpenAIModelOf(req.Model).Lacks("none"):
		return fault.Invalid("tools", "%s cannot call tools through Chat Completions; use a provider of kind openai", req.Model)
	case mustNotReason && s.Reasoning.On():
		return fault.Invalid("settings.reasoning",
			"%s cannot both reason and call tools through Chat Completions; use a provider of kind openai, or the effort none", req.Model)
	case len(s.Stop) > 0 && withoutStop.MatchString(req.Model):
		return fault.Invalid("settings.stop", "%s has no such setting; remove it", req.Model)
	}
	s.Reasoning.Effort = openAIEffort(req.Model, s.Reasoning, hasTools)
	return exchange.CheckOpenAISettings(req.Model, s)
}

// openAIEffort returns the effort to ask of one of OpenAI's models.
func openAIEffort(model string, asked llm.Reasoning, hasTools bool) string {
	switch {
	case asked.Off() && exchange.OpenAIModelOf(model).Plain:
		return ""
	case asked.Effort == "" && hasTools && reasonsUnasked.MatchString(model):
		return "none"
	}
	return asked.Effort
}

func (d dialect) checkFiles(messages []llm.Message) error {
	for _, m := range messages {
		for _, part := range m.Parts {
			if part.URL != "" && !d.fetches(part.Type) {
				return fault.Invalid("messages", "this server cannot fetch the %s from a URL; include its data instead", part.Type)
			}
		}
	}
	return nil
}
