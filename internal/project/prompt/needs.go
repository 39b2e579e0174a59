package prompt

import (
	"context"
	"maps"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// UsesProvider reports whether the prompt's model is one of that provider's.
func (p Pinned) UsesProvider(name string) bool {
	own, _, err := provider.SplitModel(p.Document.Model)
	return err == nil && own == name
}

// UsesSecret reports whether one of the prompt's tools, inline or linked, sends the secret.
func (p Pinned) UsesSecret(name string) bool {
	tools := slices.AppendSeq(slices.Clone(p.Document.Tools), maps.Values(p.Linked))
	return slices.ContainsFunc(tools, func(t Tool) bool { return t.usesSecret(name) })
}

// ToolsUsingSecret returns, in order, the names of the project's tools that send the secret.
func (s *Service) ToolsUsingSecret(ctx context.Context, scope auth.Scope, name string) ([]string, error) {
	tools, err := db.All(s.DB.Read(ctx), scanTool, selectTools+`WHERE project_id = $1 ORDER BY name`, scope.ProjectID)
	var names []string
	for _, t := range tools {
		if t.usesSecret(name) {
			names = append(names, t.Name)
		}
	}
	return names, err
}

func (e Execution) usesSecret(name string) bool {
	target := e.Request.target()
	return target != nil && slices.Contains(target.SecretNames(), name)
}
