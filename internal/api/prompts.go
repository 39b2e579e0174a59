package api

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

type toolTrialRequest struct {
	Tool      prompt.Tool      `json:"tool"`
	Arguments prompt.Arguments `json:"arguments,omitzero"`
}

func (s *server) addToolRoutes() {
	g := group{s, "Tools", inProject}
	handleBody(g, route{"POST /tools", owners, "saveTool", "Add a project tool, or replace the one of its name", http.StatusCreated},
		func(ctx context.Context, scope auth.Scope, _ noParams, t prompt.Tool) (prompt.ProjectTool, error) {
			return s.Prompts.SaveTool(ctx, scope, t)
		})
	handleBody(g, route{"POST /tool-trials", owners, "tryTool", "Send one call of a tool, saved or not", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, _ noParams, body toolTrialRequest) (tool.Trial, error) {
			return s.Prompts.TryTool(ctx, scope, body.Tool, body.Arguments.JSON())
		})
	handle(g, route{"GET /tools", viewers, "listTools", "List project tools", http.StatusOK}, s.Prompts.Tools)
	handle(g, route{"GET /tools/{ref}", viewers, "getTool", "Get a project tool", http.StatusOK}, byRef(s.Prompts.Tool))
	handleNoContent(g, route{"DELETE /tools/{ref}", owners, "deleteTool", "Delete a project tool", http.StatusNoContent},
		func(ctx context.Context, scope auth.Scope, p ByRef) error {
			return s.Prompts.DeleteTool(ctx, scope, p.Ref)
		})
}

type saveParams struct {
	Base int `query:"base_version" minimum:"-1" default:"-1" doc:"Refuse the save unless this is the latest version, or is 0 and the name is new."`
}

func (p saveParams) base() *int {
	if p.Base < 0 {
		return nil
	}
	return &p.Base
}

type pageByRef struct {
	ByRef
	db.Page
}

type labelParams struct {
	ByRef
	Label string `path:"label"`
}

type labelTarget struct {
	Version int `json:"version"`
}

func (s *server) addPromptRoutes() {
	g := group{s, "Prompts", inProject}
	handleBody(g, route{"POST /prompts", owners, "savePrompt", "Save a prompt as its next version", http.StatusCreated},
		func(ctx context.Context, scope auth.Scope, p saveParams, doc prompt.Document) (prompt.Version, error) {
			return s.Prompts.Save(ctx, scope, doc, p.base())
		})
	handle(g, route{"GET /prompts", viewers, "listPrompts", "List the latest version of each prompt", http.StatusOK}, s.Prompts.List)
	handle(g, route{"GET /prompts/{ref}", viewers, "getPrompt", "Get a version: name, name@3 or name@label", http.StatusOK}, byRef(s.Prompts.Get))
	handleNoContent(g, route{"DELETE /prompts/{ref}", owners, "deletePrompt", "Delete a prompt and all its versions", http.StatusNoContent},
		func(ctx context.Context, scope auth.Scope, p ByRef) error { return s.Prompts.Delete(ctx, scope, p.Ref) })
	handle(g, route{"GET /prompts/{ref}/versions", viewers, "listVersions", "List a prompt's versions, newest first", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p pageByRef) (db.List[prompt.Version], error) {
			return s.Prompts.Versions(ctx, scope, p.Ref, p.Page)
		})
	handleBody(g, route{"PUT /prompts/{ref}/labels/{label}", owners, "setLabel", "Point a label at a version", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p labelParams, target labelTarget) (prompt.Label, error) {
			label := prompt.Label{Name: p.Label, Version: target.Version}
			return label, s.Prompts.SetLabel(ctx, scope, p.Ref, label)
		})
	handleNoContent(g, route{"DELETE /prompts/{ref}/labels/{label}", owners, "deleteLabel", "Remove a label", http.StatusNoContent},
		func(ctx context.Context, scope auth.Scope, p labelParams) error {
			return s.Prompts.DeleteLabel(ctx, scope, p.Ref, p.Label)
		})
}
