package scoring

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
)

// Frame returns a value as data for a model to read: JSON between two tags. The JSON has no
// angle brackets and no line breaks, so no text within it can close the frame or begin a line.
func Frame(tag string, value any) (string, error) {
	text, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.EscapeForHTML(true), jsontext.EscapeForJS(true))
	return "<" + tag + ">\n" + string(text) + "\n</" + tag + ">", err
}

// A Question is put to a model that has no tools. Neither text is a template.
type Question struct {
	Model        string
	Instructions string
	Text         string
}

// Ask prepares the run that puts a question. params has all else that the run is to have,
// such as its batch.
func (s *Service) Ask(ctx context.Context, scope auth.Scope, q Question, params engine.Params) (_ engine.Prepared, err error) {
	params.Prompt, err = s.Runs.Prompts.PreparePinned(ctx, scope, prompt.Pinned{Document: prompt.Document{Model: q.Model}}, nil,
		prompt.Message{Role: llm.RoleSystem, Content: llm.Text(q.Instructions)},
		prompt.Message{Role: llm.RoleUser, Content: llm.Text(q.Text)})
	if err != nil {
		return engine.Prepared{}, err
	}
	return s.Runs.Prepare(ctx, scope, params)
}
