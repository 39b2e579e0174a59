package api

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run/inbox"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

type (
	inboxParams struct {
		inbox.Filter
		db.Page
	}
	projectInboxes struct {
		Items []inbox.ProjectInbox `json:"items" doc:"By name, and only those in which a call waits."`
	}
)

func (s *server) addInboxRoutes() {
	g := group{s, "Inbox", inProject}
	handle(g, route{"GET /inbox", viewers, "listInbox", "List the calls that wait for a person, oldest first", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p inboxParams) (inbox.Page, error) {
			if err := s.resolveFilter(ctx, scope, p.Prompt, p.Toolset, &p.Pipeline); err != nil {
				return inbox.Page{}, err
			}
			page, err := inbox.List(s.DB.Read(ctx), scope, p.Filter, p.Page)
			for i := 0; i < len(page.Items) && err == nil; i++ {
				err = s.Runs.AddLoginURL(ctx, scope, &page.Items[i].Call)
			}
			return page, err
		})
	handle(g, route{"GET /inbox/summary", viewers, "getInboxSummary", "Count them by status, tool, endpoint and batch", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, filter inbox.Filter) (inbox.Summary, error) {
			if err := s.resolveFilter(ctx, scope, filter.Prompt, filter.Toolset, &filter.Pipeline); err != nil {
				return inbox.Summary{}, err
			}
			return inbox.Count(s.DB.Read(ctx), scope, filter)
		})
	handle(group{s, "Inbox", inOrg}, route{"GET /inbox/projects", signedIn, "getProjectInboxes", "Count them in each project that you can view", http.StatusOK}, s.projectInboxes)
	handle(g, route{"GET /inbox/{id}", viewers, "getOpenCall", "Get one, with its conversation and its request", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p ByID) (inbox.OpenCallDetail, error) {
			detail, err := inbox.Get(ctx, s.Prompts, scope, p.ID, "")
			if err == nil {
				err = s.Runs.AddLoginURL(ctx, scope, &detail.Call)
			}
			return detail, err
		})
	handleBody(g, route{"POST /inbox/{id}/preview", owners, "previewOpenCall", "Get it as it would be with other arguments", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p ByID, body trialRequest) (inbox.OpenCallDetail, error) {
			return inbox.Get(ctx, s.Prompts, scope, p.ID, body.Arguments)
		})
}

func (s *server) projectInboxes(ctx context.Context, scope auth.Scope, _ noParams) (projectInboxes, error) {
	projects, err := s.Auth.ProjectsWith(ctx, callerOf(ctx), auth.Viewer)
	if err != nil {
		return projectInboxes{}, err
	}
	items, err := inbox.CountByProject(s.DB.Read(ctx), scope.OrgID, projects)
	return projectInboxes{items}, err
}
