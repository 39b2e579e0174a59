package search

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool/toolsearch"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/catalog"
)

// A Query searches the tools that a project may bind.
type Query struct {
	Text     string `query:"q"         required:"true" doc:"What the tool does, in any words, or its name. At most 8,000 bytes."`
	Limit    int    `query:"limit"     default:"10" minimum:"1" maximum:"1000" doc:"The most tools to return."`
	Endpoint string `query:"endpoint"  doc:"Only the tools of the endpoint with this id or name."`
	ReadOnly bool   `query:"read_only" doc:"Only the tools that change nothing."`
}

// Found is a tool that a search has found.
type Found struct {
	Endpoint    string `json:"endpoint" doc:"Its name."`
	Name        string `json:"name"`
	Description string `json:"description"`
	ReadOnly    bool   `json:"read_only"`
	Tokens      int    `json:"tokens" doc:"An estimate of what offering the tool adds to each request."`
}

// InProject returns the best tools of the endpoints that a project may use now. They are in
// the order that a model would get if it searched a binding of the same tools.
func (s *Service) InProject(ctx context.Context, scope auth.Scope, q Query) ([]Found, error) {
	if len(q.Text) > toolsearch.MaxQueryBytes {
		return nil, fault.Invalid("q", "is longer than the limit of %d bytes", toolsearch.MaxQueryBytes)
	}
	c, err := s.projectCorpus(ctx, scope, q)
	if err != nil {
		return nil, err
	}
	best := s.rank(ctx, c, q.Text, q.Limit)
	found := make([]Found, len(best))
	for i, position := range best {
		found[i] = c.found[position]
	}
	return found, nil
}

func (s *Service) projectCorpus(ctx context.Context, scope auth.Scope, q Query) (*corpus, error) {
	usable, err := s.Catalog.Usable(ctx, scope, q.Endpoint, catalog.Choice{OnlyReadOnly: q.ReadOnly})
	if err != nil {
		return nil, err
	}
	var tools []toolsearch.Tool
	var found []Found
	for _, selection := range usable {
		endpoint := selection.Target.Name
		for _, t := range selection.Tools {
			tools = append(tools, toolsearch.Tool{Endpoint: endpoint, Name: t.Name, Description: t.Description, Parameters: t.Parameters})
			found = append(found, Found{Endpoint: endpoint, Name: t.Name, Description: t.Description, ReadOnly: t.ReadOnly, Tokens: catalog.Tokens(t)})
		}
	}
	return newCorpus(scope.OrgID, tools, found), nil
}
