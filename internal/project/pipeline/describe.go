package pipeline

import (
	"context"
	"maps"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// describe makes a version's documents say what its fields run. The name of a deleted
// prompt does not: published again, it would be refused or stand for a namesake.
func (s *Service) describe(ctx context.Context, scope auth.Scope, v Version) (Version, error) {
	deleted := map[string]prompt.Pinned{}
	for field, pinned := range v.prompts {
		if pinned.Version == 0 {
			continue
		}
		survives, err := s.Prompts.Survives(ctx, scope, pinned, v.CreatedAt)
		if err != nil {
			return v, err
		}
		if !survives {
			deleted[field] = pinned
		}
	}
	v.Document = withPrompts(v.Document, deleted)
	v.Standalone = standalone(v.Document, v.prompts)
	return v, nil
}

// standalone returns a document in which the links of inline prompts have their copies
// of the tools, or nil if it has no such link.
func standalone(doc graph.Document, prompts map[string]prompt.Pinned) *graph.Document {
	linking := maps.Clone(prompts)
	maps.DeleteFunc(linking, func(_ string, p prompt.Pinned) bool { return p.Version > 0 || len(p.Linked) == 0 })
	if len(linking) == 0 {
		return nil
	}
	return new(withPrompts(doc, linking))
}

// withPrompts returns a copy of a document in which those fields hold their prompts in full.
func withPrompts(doc graph.Document, prompts map[string]prompt.Pinned) graph.Document {
	doc.Nodes = slices.Clone(doc.Nodes)
	for i := range doc.Nodes {
		fields := slices.Clone(doc.Nodes[i].Fields)
		for j, field := range fields {
			if pinned, ok := prompts[field.Name]; ok {
				fields[j].Prompt = &prompt.Source{Document: new(pinned.Standalone())}
			}
		}
		doc.Nodes[i].Fields = fields
	}
	return doc
}

func (s *Service) listVersions(ctx context.Context, scope auth.Scope, query string, args ...any) ([]Version, error) {
	versions, err := db.All(s.DB.Read(ctx), scanVersion, query, args...)
	for i := 0; i < len(versions) && err == nil; i++ {
		versions[i], err = s.describe(ctx, scope, versions[i])
	}
	return versions, err
}
