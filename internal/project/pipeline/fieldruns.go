package pipeline

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// FieldRuns returns the runs that have given an LLM field its values, in the first
// limit of the chosen tasks that have one.
func (s *Service) FieldRuns(ctx context.Context, scope auth.Scope, ref, field string, filter TaskFilter, limit int) (ids []string, err error) {
	v, err := s.findVersion(ctx, scope, ref)
	if err != nil {
		return nil, fault.Under("pipeline", err)
	}
	if _, err := v.llmField(field); err != nil {
		return nil, err
	}
	if err := filter.check(s.DB.Read(ctx), v.pipelineID); err != nil {
		return nil, fault.Under("filter", err)
	}
	for t, err := range s.each(ctx, v.pipelineID, filter) {
		if err != nil || len(ids) == limit {
			return ids, err
		}
		if id := t.Origins[field].RunID; id != "" {
			ids = append(ids, id)
		}
	}
	return ids, nil
}
