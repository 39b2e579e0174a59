package search

import (
	"context"
	"fmt"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool/toolsearch"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/catalog"
	"github.com/toolroom-dev/toolroom/internal/store/db"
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

// Results are the best tools for a Query, the very best first. They have only one page.
type Results struct {
	db.List[Found]
	RankedBy Ranking `json:"ranked_by" enum:"words,words_and_meaning" doc:"Only words if there is no embedding model, or it could not be used at once."`
}

// InProject returns the best tools of the endpoints that a project may use now. They are in
// the order that a model would get if it searched a binding of the same tools.
func (s *Service) InProject(ctx context.Context, scope auth.Scope, q Query) (Results, error) {
	if len(q.Text) > toolsearch.MaxQueryBytes {
		return Results{}, fault.Invalid("q", "is longer than the limit of %d bytes", toolsearch.MaxQueryBytes)
	}
	// The stamp is read before the tools, so a corpus is never older than its key says.
	stamp, err := s.Catalog.Stamp(ctx, scope.OrgID)
	if err != nil {
		return Results{}, err
	}
	key := fmt.Sprintf("%s %s %q %t %s", scope.OrgID, scope.ProjectID, q.Endpoint, q.ReadOnly, stamp)
	c, err := s.corpora.get(ctx, key, func(ctx context.Context) (*corpus, error) { return s.projectCorpus(ctx, scope, q) })
	if err != nil {
		return Results{}, err
	}
	best, rankedBy := s.rank(ctx, c, q.Text, q.Limit)
	found := make([]Found, len(best))
	for i, position := range best {
		found[i] = c.found[position]
	}
	return Results{List: db.List[Found]{Items: found}, RankedBy: rankedBy}, nil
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
	return s.newCorpus(scope.OrgID, tools, found), nil
}
