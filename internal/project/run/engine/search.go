package engine

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/toolsearch"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// newSearch returns what ranks a run's tools for search_tools.
func (s *Service) newSearch(*journal.State) loop.SearchFunc {
	return func(_ context.Context, query string, among []*tool.Tool, limit int) []*tool.Tool {
		tools := make([]toolsearch.Tool, len(among))
		for i, t := range among {
			tools[i] = toolsearch.Tool{Endpoint: t.Endpoint, Name: t.Name, Description: t.Description, Parameters: t.Schema.JSON}
		}
		var found []*tool.Tool
		for _, i := range toolsearch.NewIndex(tools).Search(query, limit) {
			found = append(found, among[i])
		}
		return found
	}
}
