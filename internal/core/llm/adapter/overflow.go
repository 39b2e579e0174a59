package adapter

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// This file reads the figures out of a refusal for length. Only llama.cpp has members for
// them, so the others' are taken from their words. In each list, the first match counts.

// windowWordings find the model's context window.
var windowWordings = wordings(
	`maximum context length (?:is|of) #`,               // OpenAI's Chat, vLLM, OpenRouter, DeepSeek, SGLang
	`configured limit of #`,                            // OpenAI's Chat, for newer models
	`> # maximum`,                                      // Anthropic
	`context limit: \d+ \+ \d+ > #`,                    // Anthropic, counting max_tokens in
	`maximum number of tokens allowed \(?#`,            // Gemini
	`model only supports up to #`,                      // Gemini on Vertex
	`(?:context size|context length) \(# tokens`,       // llama.cpp, Together
	`n_ctx\W{1,3}#`,                                    // LM Studio, which may also quote llama.cpp's JSON
	`context length (?:of|is) only #`,                  // LM Studio, vLLM
	`maximum (?:model|prompt) length (?:is|of) #`,      // vLLM's engine, xAI
	`model with # maximum context length`,              // Mistral
	`current length is \d+ while limit is #`,           // Cerebras
	`model token limit: #`,                             // Moonshot
	`range of input length should be \[1, #`,           // Alibaba
	`prompt token count of \d+ exceeds the limit of #`, // GitHub Copilot
)

// inputWordings find the size of the input, without the room that was asked for the answer.
var inputWordings = wordings(
	`# in (?:the messages|your prompt)`,               // OpenAI's Chat, vLLM, DeepSeek
	`messages resulted in #`,                          // OpenAI's Chat
	`# of text input`,                                 // OpenRouter
	`too long: # tokens`,                              // Anthropic
	`context limit: # \+`,                             // Anthropic, counting max_tokens in
	`input token count (?:is |\()#`,                   // Gemini
	`(?:request|input) \(# tokens`,                    // llama.cpp, Together, SGLang
	`(?:n_keep|n_prompt_tokens)\W{1,3}#`,              // LM Studio
	`keep the first # tokens`,                         // LM Studio
	`(?:request has|you passed) # input tokens`,       // vLLM
	`prompt \(length #`,                               // vLLM's engine
	`(?:prompt|request) contains # (?:input )?tokens`, // Mistral, xAI, vLLM
	`current length is #`,                             // Cerebras
	`prompt token count of #`,                         // GitHub Copilot
)

// furtherInput finds the parts of the input that a provider counts apart from the messages' text.
var furtherInput = wording(`# (?:in the functions|of (?:tool|image|file) input)`)

// wording compiles a pattern in which # stands for the figure to read.
func wording(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + strings.Replace(pattern, "#", `(\d{1,3}(?:,\d{3})+|\d+)`, 1))
}

func wordings(patterns ...string) []*regexp.Regexp {
	compiled := make([]*regexp.Regexp, len(patterns))
	for i, pattern := range patterns {
		compiled[i] = wording(pattern)
	}
	return compiled
}

// withFigures fills in the window and the size of the input that a refusal for length
// states. It returns failure, and leaves one of another kind as it is.
func withFigures(failure *llm.Error, body *ErrorBody) *llm.Error {
	if failure.Kind != llm.TooLong {
		return failure
	}
	message := shorten(failure.Message)
	failure.ContextWindow = tokenCount(string(body.ContextSize))
	if failure.ContextWindow == 0 {
		failure.ContextWindow = firstFigure(windowWordings, message)
	}
	failure.InputTokens = tokenCount(string(body.PromptTokens))
	if failure.InputTokens == 0 {
		failure.InputTokens = statedInput(message)
	}
	return failure
}

func statedInput(message string) int {
	input := firstFigure(inputWordings, message)
	if input == 0 {
		return 0
	}
	for _, found := range furtherInput.FindAllStringSubmatch(message, -1) {
		input += tokenCount(found[1])
	}
	return input
}

func firstFigure(wordings []*regexp.Regexp, message string) int {
	for _, wording := range wordings {
		if found := wording.FindStringSubmatch(message); found != nil {
			return tokenCount(found[1])
		}
	}
	return 0
}

// tokenCount reads a figure such as 131,072. It returns 0 for what cannot be a count of tokens.
func tokenCount(figure string) int {
	n, err := strconv.ParseInt(strings.ReplaceAll(figure, ",", ""), 10, 32)
	if err != nil {
		return 0
	}
	return int(max(n, 0))
}
