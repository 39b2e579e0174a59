package pipeline

import (
	"context"
	"encoding/base64"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
)

// These types are one line of a file for OpenAI's fine-tuning.
type (
	example struct {
		Messages []exampleMessage `json:"messages"`
		Tools    []exampleTool    `json:"tools,omitzero"`
	}
	exampleMessage struct {
		Role       llm.Role      `json:"role"`
		Content    any           `json:"content,omitzero"` // text, or []examplePart
		ToolCalls  []exampleCall `json:"tool_calls,omitzero"`
		ToolCallID string        `json:"tool_call_id,omitzero"`
	}
	examplePart struct {
		Type  string       `json:"type"`
		Text  string       `json:"text,omitzero"`
		Image exampleImage `json:"image_url,omitzero"`
	}
	exampleImage struct {
		URL string `json:"url"`
	}
	exampleCall struct {
		ID       string          `json:"id"`
		Type     string          `json:"type"`
		Function exampleFunction `json:"function"`
	}
	exampleFunction struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	}
	exampleTool struct {
		Type     string          `json:"type"`
		Function prompt.Function `json:"function"`
	}
)

// writeConversations writes a line for each value that a run has given a task.
func (s *Service) writeConversations(ctx context.Context, w io.Writer, tasks iter.Seq2[*task, error], only string) error {
	out := jsontext.NewEncoder(w, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	for t, err := range tasks {
		if err != nil {
			return err
		}
		for _, field := range t.values {
			from := t.Origins[field.Name]
			if !from.isExample() || only != "" && only != field.Name {
				continue
			}
			transcript, err := s.Runs.Transcript(ctx, t.scope, from.RunID)
			if err == nil {
				err = json.MarshalEncode(out, exampleOf(transcript, document.AsText(field.Value)))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// isExample reports whether a run has given the value, and it is whole. Release 0.1
// kept answers that were cut off, which only a person's correction makes whole.
func (o origin) isExample() bool {
	return o.RunID != "" && (o.Flags&MaxTokens.bit() == 0 || o.corrected())
}

// exampleOf ends a conversation in the field's value, with any person's correction.
// It leaves out the answers that did not fit, which are nothing to learn from.
func exampleOf(transcript engine.Transcript, value string) (e example) {
	wire := llm.Prepare(llm.Request{Messages: withoutMisfits(transcript.Messages), Tools: transcript.Tools}, llm.Target{
		LegalName: func(name string) bool { return llm.IsName(name, 64, "_-") },
		LegalID:   func(id string) bool { return llm.IsName(id, 40, "_-") },
	})
	for _, turn := range wire.Turns {
		e.Messages = append(e.Messages, exampleMessageOf(turn))
		for _, call := range turn.Calls {
			e.Messages = append(e.Messages, exampleMessage{Role: llm.RoleTool, Content: llm.Message{Parts: call.Result}.Text(), ToolCallID: call.ID})
		}
	}
	if last := len(e.Messages) - 1; e.Messages[last].Role == llm.RoleAssistant {
		e.Messages = e.Messages[:last]
	}
	e.Messages = append(e.Messages, exampleMessage{Role: llm.RoleAssistant, Content: value})
	for _, t := range wire.Tools {
		e.Tools = append(e.Tools, exampleTool{"function", prompt.Function{Name: t.Name, Description: t.Description, Parameters: t.Parameters}})
	}
	return e
}

func withoutMisfits(messages []llm.Message) (kept []llm.Message) {
	for _, m := range messages {
		last := len(kept) - 1
		if m.Role == llm.RoleUser && strings.HasPrefix(m.Text(), correctionPrefix) && last >= 0 && kept[last].Role == llm.RoleAssistant {
			kept = kept[:last]
		} else {
			kept = append(kept, m)
		}
	}
	return kept
}

// exampleMessageOf keeps images only in a user's message, as the format has them nowhere else.
func exampleMessageOf(m llm.Turn) exampleMessage {
	message := exampleMessage{Role: m.Role}
	for _, call := range m.Calls {
		message.ToolCalls = append(message.ToolCalls, exampleCall{call.ID, "function", exampleFunction{call.Name, call.Arguments}})
	}
	if m.Role != llm.RoleUser || !slices.ContainsFunc(m.Parts, func(p llm.Part) bool { return p.Type == llm.PartImage }) {
		if text := m.Text(); text != "" {
			message.Content = text
		}
		return message
	}
	var parts []examplePart
	for _, p := range m.Parts {
		switch {
		case p.Type == llm.PartText:
			parts = append(parts, examplePart{Type: "text", Text: p.Text})
		case p.Type == llm.PartImage && p.URL != "":
			parts = append(parts, examplePart{Type: "image_url", Image: exampleImage{p.URL}})
		case p.Type == llm.PartImage:
			parts = append(parts, examplePart{Type: "image_url", Image: exampleImage{"data:" + p.MediaType + ";base64," + base64.StdEncoding.EncodeToString(p.Data)}})
		}
	}
	message.Content = parts
	return message
}
