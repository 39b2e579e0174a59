package api

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
	"github.com/toolroom-dev/toolroom/internal/project/eval"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/toolset"
)

type (
	modelCheck struct {
		Model    string          `json:"model"`
		Settings prompt.Settings `json:"settings,omitzero"`
	}
	modelReport struct {
		ToolChoices map[string]string `json:"tool_choices" doc:"Why the model does not take none, auto, required, any or named. Those it takes are absent."`
		MaxTools    int               `json:"max_tools"    doc:"The most tools that one request may offer. Past that, a prompt's largest bindings are searched."`
		provider.Facts
	}
)

// addValidationRoutes adds what an editor asks before anything is saved or run. Their paths
// start with /checks, and have nothing to do with the checks of a suite. Validating a prompt
// or a tool stores its literal credentials as secrets, which a viewer may not do.
func (s *server) addValidationRoutes() {
	g := group{s, "Checks", inProject}
	handleBody(g, route{"POST /checks/prompt", owners, "checkPrompt", "Get a document as a save would store it, or its first fault", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, _ noParams, doc prompt.Document) (prompt.Document, error) {
			return s.Prompts.Validate(ctx, scope, doc)
		})
	handleBody(g, route{"POST /checks/tool", owners, "checkTool", "Get a tool in Toolroom's own form, or its first fault", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, _ noParams, t prompt.Tool) (prompt.Tool, error) {
			return s.Prompts.AdmitTool(ctx, scope, t)
		})
	handleBody(g, route{"POST /checks/toolset", owners, "checkToolset", "Get a toolset as a save would store it, or its first fault", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, _ noParams, t toolset.Toolset) (toolset.Toolset, error) {
			return s.Toolsets.Validate(ctx, scope, t)
		})
	handleBody(g, route{"POST /checks/rows", owners, "checkRows", "Get the columns of a suite's file of rows, or its first fault", http.StatusOK},
		func(_ context.Context, _ auth.Scope, _ noParams, query eval.RowsQuery) (eval.RowsPreview, error) {
			return s.Suites.PreviewRows(query)
		})
	handleBody(g, route{"POST /checks/model", viewers, "checkModel", "Get a model's price, what it takes and the tool choices that it lacks", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, _ noParams, check modelCheck) (modelReport, error) {
			model, err := s.Providers.Model(ctx, scope.OrgID, check.Model)
			if err != nil {
				return modelReport{}, err
			}
			return modelReport{ToolChoices: model.Lacks(check.Settings.ForModel()), MaxTools: model.MaxTools(), Facts: model.Facts()}, nil
		})
}
