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
func (s *Service) describe(ctx context.Context, scope auth.Scope, stored storedVersion) (Version, error) {
	v := Version{Info: stored.Info, CreatedAt: stored.SavedAt}
	deleted := map[string]prompt.Pinned{}
	for field, pinned := range stored.Derived {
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
	v.Document = withPrompts(stored.Document, deleted)
	v.Standalone = standalone(v.Document, stored.Derived)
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

func (s *Service) describeAll(ctx context.Context, scope auth.Scope, list db.List[storedVersion]) (db.List[Version], error) {
	described := db.List[Version]{Items: make([]Version, len(list.Items)), NextCursor: list.NextCursor}
	for i, stored := range list.Items {
		v, err := s.describe(ctx, scope, stored)
		if err != nil {
			return db.List[Version]{}, err
		}
		described.Items[i] = v
	}
	return described, nil
}
