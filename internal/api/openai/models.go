package openai

import (
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A Model is a saved prompt, or one of its labels.
type Model struct {
	ID      string `json:"id"`
	Object  string `json:"object"   enum:"model"`
	Created int64  `json:"created"  doc:"When its version was saved."`
	OwnedBy string `json:"owned_by" enum:"toolroom"`
}

// ModelOf returns a prompt's name as a model.
func ModelOf(name prompt.Name) Model {
	return Model{ID: name.Reference, Object: "model", Created: name.SavedAt.Unix(), OwnedBy: "toolroom"}
}

// A ModelList has all of a project's models.
type ModelList struct {
	Object string  `json:"object" enum:"list"`
	Data   []Model `json:"data"`
}

// ModelListOf returns names as models.
func ModelListOf(names []prompt.Name) ModelList {
	list := ModelList{Object: "list"}
	for _, name := range names {
		list.Data = append(list.Data, ModelOf(name))
	}
	return list
}
