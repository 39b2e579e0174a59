package openai

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A Model is a saved prompt, or one of its labels.
type Model struct {
	ID      string `json:"id"`
	Object  string `json:"object"   enum:"model"`
	Created int64  `json:"created"  doc:"When its version was saved."`
	OwnedBy string `json:"owned_by" enum:"toolroom"`
}

func modelOf(name prompt.Name) Model {
	return Model{ID: name.Reference, Object: "model", Created: name.SavedAt.Unix(), OwnedBy: "toolroom"}
}

// A ModelList has all of a project's models.
type ModelList struct {
	Object string  `json:"object" enum:"list"`
	Data   []Model `json:"data"`
}

// Models lists a project's prompts and their labels.
func (s Service) Models(ctx context.Context, scope auth.Scope) (ModelList, error) {
	names, err := s.Prompts.Names(ctx, scope)
	list := ModelList{Object: "list", Data: make([]Model, len(names))}
	for i, name := range names {
		list.Data[i] = modelOf(name)
	}
	return list, err
}

// Model returns the model that ref names: name, name@3 or name@label.
func (s Service) Model(ctx context.Context, scope auth.Scope, ref string) (Model, error) {
	v, err := s.Prompts.Get(ctx, scope, ref)
	return modelOf(prompt.Name{Reference: ref, SavedAt: v.CreatedAt}), fault.Under("model", err)
}
