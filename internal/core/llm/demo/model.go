// Package demo owns the scripted stand-in for a model, which lets a new install
// work with no key and no network. It is not an LLM: it picks tools by the words
// of a message, makes arguments from their schemas, and quotes their results.
package demo

import (
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// ModelID is the id to show for the model. Any other is accepted too.
const ModelID = "scripted"

// maxTools is the limit that applies to any provider that states none.
const maxTools = 128

// A Model gives the same reply to the same request, and reports no usage.
type Model struct{}

// New returns the scripted model.
func New() *Model { return &Model{} }

// Validate implements llm.Model.
func (*Model) Validate(req llm.Request) error { return req.ValidateTools(maxTools) }

// Generate implements llm.Model. It answers tools' results by quoting them, and a user's
// message with calls, so a run has at most one round for each message, besides a search for tools.
func (*Model) Generate(ctx context.Context, req llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	if err := ctx.Err(); err != nil {
		return llm.Reply{}, err
	}
	results := lastResults(req.Messages)
	if calls := makeCalls(req, results); len(calls) > 0 {
		return llm.Reply{Message: llm.Message{Role: llm.RoleAssistant, ToolCalls: calls}}, nil
	}
	text, err := inFormat(answer(results), req.Settings.Format)
	if err != nil {
		return llm.Reply{}, llm.Errorf(llm.BadRequest, "the scripted demo cannot answer in this format: %v", err)
	}
	if req.Settings.Stream && onDelta != nil {
		for word := range strings.SplitAfterSeq(text, " ") {
			onDelta(llm.Delta{Text: word})
		}
	}
	return llm.Reply{Message: llm.Message{Role: llm.RoleAssistant, Parts: llm.Text(text)}}, nil
}

// makeCalls returns the calls for the user's last message, if any are allowed and it has had
// none yet. results are those that end the conversation.
func makeCalls(req llm.Request, results []result) []llm.ToolCall {
	tools := req.Tools
	switch {
	case endsInSearch(results):
		tools = slices.DeleteFunc(candidates(tools, results[0]), isSearch)
	case len(results) > 0:
		return nil
	}
	message := lastUserText(req.Messages)
	var calls []llm.ToolCall
	for _, chosen := range chooseTools(tools, req.ToolChoice, message) {
		text := subject(message)
		if isSearch(chosen) {
			text = cut(oneLine(message), maxQueryLength)
		}
		// If the arguments do not fit, the loop finds the call invalid, and tells the user why.
		calls = append(calls, llm.ToolCall{Name: chosen.Name, Arguments: string(fill(chosen.Parameters, text))})
	}
	return calls
}

func lastUserText(messages []llm.Message) string {
	for _, message := range slices.Backward(messages) {
		if message.Role == llm.RoleUser {
			return message.Text()
		}
	}
	return ""
}

// inFormat returns text as it is, or as the free text of a JSON answer. Callers
// rely on an answer's schema, so one that fill cannot satisfy is an error.
func inFormat(text string, format llm.Format) (string, error) {
	switch format.Type {
	case llm.FormatJSON:
		encoded, err := json.Marshal(map[string]string{"answer": text})
		return string(encoded), err
	case llm.FormatSchema:
		required, err := tool.NewCompiler(maxDepth + 1).Compile(format.Schema)
		if err != nil {
			return "", err
		}
		filled := fill(format.Schema, text)
		return string(filled), required.Validate(filled)
	default:
		return text, nil
	}
}
