package run

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/core/telemetry"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// describe returns what metrics and traces say of the run.
func (s *state) describe(model *provider.Model) telemetry.Run {
	return telemetry.Run{
		ID: s.ID, ProjectID: s.scope.ProjectID, TaskID: s.TaskID,
		Prompt: s.Prompt, PromptVersion: s.PromptVersion,
		Provider: model.Provider(), Maker: model.Maker(),
	}
}

// countRest takes the status of an entry that has been committed, if it has one.
func (s *Service) countRest(status Status) {
	if status != "" && !status.Active() {
		s.Telemetry.CountRest(string(status))
	}
}

// CountUnfinished counts the runs of all orgs that have not ended, by status. It
// goes project by project, so that the index spares it those that have.
func (s *Service) CountUnfinished(ctx context.Context) (map[string]int, error) {
	counts := map[string]int{}
	for _, status := range []Status{Queued, Running, Waiting} {
		n, err := db.Column[int](s.DB.Read(ctx).Row(`
			SELECT coalesce(sum((SELECT count(*) FROM runs WHERE project_id = projects.id AND status = $1)), 0)
			FROM projects`, status))
		if err != nil {
			return nil, err
		}
		counts[string(status)] = n
	}
	return counts, nil
}
