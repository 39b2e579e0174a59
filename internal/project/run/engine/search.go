package engine

import (
	"cmp"
	"context"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/toolsearch"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// newSearch returns what ranks a run's tools for search_tools. A tool that has been renamed is
// ranked by its own name, as it is in a search of the project's tools.
func (s *Service) newSearch(state *journal.State) loop.SearchFunc {
	return func(ctx context.Context, query string, among []*tool.Tool, limit int) (found []*tool.Tool) {
		ownNames := state.Plan.OwnNames()
		tools := func(yield func(toolsearch.Tool) bool) {
			for _, t := range among {
				name := cmp.Or(ownNames[t.Name], t.Name)
				if !yield(toolsearch.Tool{Endpoint: t.Endpoint, Name: name, Description: t.Description, Parameters: t.Schema.JSON}) {
					return
				}
			}
		}
		for _, i := range s.Search.Among(ctx, state.Scope.OrgID, tools, query, limit) {
			found = append(found, among[i])
		}
		return found
	}
}
