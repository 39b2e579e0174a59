package served

import (
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A ModelPage chooses a part of the list of models. The zero value is all of it.
type ModelPage struct {
	Limit    int    `query:"limit" minimum:"1" doc:"All by default."`
	AfterID  string `query:"after_id"  doc:"Only those that follow this model."`
	BeforeID string `query:"before_id" doc:"Only those that come before this model."`
}

// Models lists a project's prompts and their labels. hasMore says whether the limit has left
// any out: later ones, or with BeforeID earlier ones.
func (s *Service) Models(ctx context.Context, scope auth.Scope, page ModelPage) (_ []prompt.Name, hasMore bool, err error) {
	names, err := s.Runs.Prompts.Names(ctx, scope)
	if err != nil {
		return nil, false, err
	}
	indexOf := func(id string) int {
		return slices.IndexFunc(names, func(name prompt.Name) bool { return name.Reference == id })
	}
	if page.AfterID != "" {
		i := indexOf(page.AfterID)
		if i < 0 {
			return nil, false, fault.Invalid("after_id", "is not in the list")
		}
		names = names[i+1:]
	}
	if page.BeforeID != "" {
		i := indexOf(page.BeforeID)
		if i < 0 {
			return nil, false, fault.Invalid("before_id", "is not in the list")
		}
		names = names[:i]
	}
	switch {
	case page.Limit == 0 || len(names) <= page.Limit:
		return names, false, nil
	case page.BeforeID != "":
		return names[len(names)-page.Limit:], true, nil
	default:
		return names[:page.Limit], true, nil
	}
}

// Model returns the model that ref names: name, name@3 or name@label.
func (s *Service) Model(ctx context.Context, scope auth.Scope, ref string) (prompt.Name, error) {
	v, err := s.Runs.Prompts.Get(ctx, scope, ref)
	return prompt.Name{Reference: ref, SavedAt: v.CreatedAt}, fault.Under("model", err)
}
