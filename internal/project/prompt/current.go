package prompt

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// A Current version is one that is in use by name: a prompt's latest, or one with a label.
type Current struct {
	Pinned
	Name   string
	Labels []string // that point at it, with latest among them
}

// Current returns the current versions of a project's prompts, by name and newest first.
func (s *Service) Current(ctx context.Context, scope auth.Scope) ([]Current, error) {
	stored, err := promptStore().Current(s.DB.Read(ctx), scope.ProjectID)
	current := make([]Current, len(stored))
	for i, v := range stored {
		current[i] = Current{Pinned: pinnedFrom(v), Name: v.Name, Labels: v.OwnLabels()}
	}
	return current, err
}

// A Name is a reference to a version, and when that version was saved.
type Name struct {
	Reference string
	SavedAt   time.Time
}

// Names returns, in order, the name of each of a project's prompts, and name@label for each label.
func (s *Service) Names(ctx context.Context, scope auth.Scope) ([]Name, error) {
	current, err := promptStore().WithoutDocuments().Current(s.DB.Read(ctx), scope.ProjectID)
	var names []Name
	for _, v := range current {
		for _, label := range v.OwnLabels() {
			name := Name{Reference: v.Name, SavedAt: v.SavedAt}
			if label != versions.Latest {
				name.Reference += "@" + label
			}
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b Name) int { return strings.Compare(a.Reference, b.Reference) })
	return names, err
}
