package prompt

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
)

// Rehearse prepares a prompt as it would be if endpoints had the supposed tools, and
// contacts none of them. A message stands in for the prompt's own, whose variables
// have no values, so the result can be checked but not run.
func (s *Service) Rehearse(ctx context.Context, scope auth.Scope, p Pinned, supposed endpoint.Supposed) (Prepared, error) {
	s = s.Offline()
	s.supposed = supposed
	plan, err := s.planUnfilled(ctx, scope, p)
	return Prepared{Document: p.Standalone(), Plan: plan, Input: []llm.Message{{Role: llm.RoleUser, Parts: llm.Text("…")}}}, err
}

// FixesVariables reports whether a fixed argument holds a variable, so that Rehearse cannot check it.
func (p Pinned) FixesVariables() bool {
	return len(Document{Bindings: p.Document.Bindings}.Variables()) > 0
}

// RehearseFixed is Rehearse for the prompt's tools alone, with values for the variables
// of its fixed arguments. It returns false if one of those has no value.
func (s *Service) RehearseFixed(ctx context.Context, scope auth.Scope, p Pinned, supposed endpoint.Supposed, variables Variables) (tried bool, _ error) {
	doc := p.Standalone()
	doc.Messages = nil
	filled, err := doc.withVariables(variables, s.Limits.MaxVariableBytes)
	if hasValues := err == nil; !hasValues {
		return false, nil
	}
	s = s.Offline()
	s.supposed = supposed
	_, err = s.planRun(ctx, scope, filled)
	return true, err
}
