package anthropic

import (
	"time"

	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A Model is a saved prompt, or one of its labels.
type Model struct {
	Type        string    `json:"type" enum:"model"`
	ID          string    `json:"id"`
	DisplayName string    `json:"display_name"`
	CreatedAt   time.Time `json:"created_at" doc:"When its version was saved."`
	Lifecycle   string    `json:"lifecycle"  enum:"active"`
}

// ModelOf returns a prompt's name as a model.
func ModelOf(name prompt.Name) Model {
	return Model{Type: "model", ID: name.Reference, DisplayName: name.Reference, CreatedAt: name.SavedAt, Lifecycle: "active"}
}

// A ModelList is a page of a project's models.
type ModelList struct {
	Data    []Model `json:"data"`
	HasMore bool    `json:"has_more"`
	FirstID *string `json:"first_id"`
	LastID  *string `json:"last_id"`
}

// ModelListOf returns a page of names as models.
func ModelListOf(names []prompt.Name, hasMore bool) ModelList {
	list := ModelList{HasMore: hasMore}
	for _, name := range names {
		list.Data = append(list.Data, ModelOf(name))
	}
	if len(names) > 0 {
		list.FirstID, list.LastID = &names[0].Reference, &names[len(names)-1].Reference
	}
	return list
}
