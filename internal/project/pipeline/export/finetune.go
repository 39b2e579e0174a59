package export

import (
	"encoding/base64"
	"io"
	"iter"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// An Example is one conversation for a model to learn from.
type Example struct {
	Messages []llm.Message // which end with the model's own answer
	Tools    []llm.Tool    // that the model was offered
	Answer   string        // takes the place of the model's
}

// FineTuning returns a file in the format of OpenAI's fine-tuning, with a line for each example.
func FineTuning(name string, examples iter.Seq2[Example, error]) File {
	write := func(w io.Writer) error {
		// What models and tools have said is passed on as it is.
		out := jsontext.NewEncoder(w, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
		for example, err := range examples {
			if err != nil {
				return err
			}
			if err := json.MarshalEncode(out, lineOf(example)); err != nil {
				return err
			}
		}
		return nil
	}
	return File{Name: name + ".openai.jsonl", MediaType: rows.JSONL.MediaType(), WriteTo: write}
}

// These types are one line of the file.
type (
	line struct {
		Messages []lineMessage `json:"messages"`
		Tools    []lineTool    `json:"tools,omitzero"`
	}
	lineMessage struct {
		Role       llm.Role   `json:"role"`
		Content    any        `json:"content,omitzero"` // text, or []linePart
		ToolCalls  []lineCall `json:"tool_calls,omitzero"`
		ToolCallID string     `json:"tool_call_id,omitzero"`
	}
	linePart struct {
		Type  string    `json:"type"`
		Text  string    `json:"text,omitzero"`
		Image lineImage `json:"image_url,omitzero"`
	}
	lineImage struct {
		URL string `json:"url"`
	}
	lineCall struct {
		ID       string       `json:"id"`
		Type     string       `json:"type"`
		Function lineFunction `json:"function"`
	}
	lineFunction struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	}
	lineTool struct {
		Type     string          `json:"type"`
		Function prompt.Function `json:"function"`
	}
)

// lineOf converts an example. Its tools' names and its calls' ids are made legal for OpenAI,
// whichever provider the conversation was held with.
func lineOf(example Example) line {
	wire := llm.Prepare(llm.Request{Messages: example.Messages, Tools: example.Tools}, llm.Target{
		LegalName: func(name string) bool { return llm.IsName(name, 64, "_-") },
		LegalID:   func(id string) bool { return llm.IsName(id, 40, "_-") },
	})
	var l line
	for _, turn := range wire.Turns {
		l.Messages = append(l.Messages, messageOf(turn))
		for _, call := range turn.Calls {
			l.Messages = append(l.Messages, lineMessage{Role: llm.RoleTool, Content: llm.Message{Parts: call.Result}.Text(), ToolCallID: call.ID})
		}
	}
	// The model's answer is absent already if it was empty.
	if last := len(l.Messages) - 1; l.Messages[last].Role == llm.RoleAssistant {
		l.Messages = l.Messages[:last]
	}
	l.Messages = append(l.Messages, lineMessage{Role: llm.RoleAssistant, Content: example.Answer})
	for _, t := range wire.Tools {
		l.Tools = append(l.Tools, lineTool{"function", prompt.Function{Name: t.Name, Description: t.Description, Parameters: t.Parameters}})
	}
	return l
}

// messageOf converts a message and its calls. It keeps images only in a user's message, as
// the format has them nowhere else.
func messageOf(turn llm.Turn) lineMessage {
	message := lineMessage{Role: turn.Role}
	for _, call := range turn.Calls {
		message.ToolCalls = append(message.ToolCalls, lineCall{call.ID, "function", lineFunction{call.Name, call.Arguments}})
	}
	hasImage := slices.ContainsFunc(turn.Parts, func(p llm.Part) bool { return p.Type == llm.PartImage })
	if hasImage && turn.Role == llm.RoleUser {
		message.Content = partsOf(turn.Parts)
	} else if text := turn.Text(); text != "" {
		message.Content = text
	}
	return message
}

// partsOf converts text and images. An image that has no URL is put into one.
func partsOf(parts []llm.Part) (converted []linePart) {
	for _, p := range parts {
		switch p.Type {
		case llm.PartText:
			converted = append(converted, linePart{Type: "text", Text: p.Text})
		case llm.PartImage:
			url := p.URL
			if url == "" {
				url = "data:" + p.MediaType + ";base64," + base64.StdEncoding.EncodeToString(p.Data)
			}
			converted = append(converted, linePart{Type: "image_url", Image: lineImage{url}})
		default:
		}
	}
	return converted
}
