package prompt

import (
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Current version is one that a name reaches: a prompt's latest, or one with a label.
type Current struct {
	Pinned
	Name   string
	Labels []string // that point at it, with latest among them
}

// Current returns the current versions of a project's prompts, by name and newest first.
func (s *Service) Current(ctx context.Context, scope auth.Scope) ([]Current, error) {
	r := s.DB.Read(ctx)
	versions, err := db.All(r, scanVersion, selectVersions+`
		WHERE p.project_id = $1 AND (v.version = p.latest_version OR v.version IN (SELECT version FROM prompt_labels WHERE prompt_id = p.id))
		ORDER BY p.name, v.version DESC`, scope.ProjectID)
	if err != nil {
		return nil, err
	}
	current := make([]Current, len(versions))
	for i, v := range versions {
		labels, err := r.Strings(`SELECT name FROM prompt_labels WHERE prompt_id = $1 AND version = $2 ORDER BY name`, v.ID, v.Version)
		if err != nil {
			return nil, err
		}
		if v.Version == v.LatestVersion {
			labels = slices.Insert(labels, 0, latestLabel)
		}
		current[i] = Current{Pinned: v.pinned(), Name: v.Name, Labels: labels}
	}
	return current, nil
}
