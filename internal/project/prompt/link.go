package prompt

import (
	"cmp"
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/toolchange"
)

// linkedTools are the project tools that a document's bare links stood for when it was admitted, by name.
type linkedTools map[string]Tool

// isBareLink reports whether the tool takes its definition from the project. A link
// that has a definition beside it is a copy, and needs nothing of the project.
func (t Tool) isBareLink() bool { return t.Link != "" && t.Type == "" }

// Links reports whether the document links the project tool of that name, or has a copy of it.
func (d Document) Links(name string) bool {
	return slices.ContainsFunc(d.Tools, func(t Tool) bool { return t.Link == name })
}

// Standalone returns the document that runs: each of its links has its copy of the tool.
func (p Pinned) Standalone() Document {
	doc := p.Document
	doc.Tools = slices.Clone(doc.Tools)
	for i, t := range doc.Tools {
		if t.isBareLink() {
			doc.Tools[i] = p.Linked[t.Link]
			doc.Tools[i].Link = t.Link
		}
	}
	return doc
}

// link adds the project's tool to linked, unless t is a copy that differs from it.
// A copy that does not differ becomes a bare link, and so follows the project again.
func (s *Service) link(ctx context.Context, scope auth.Scope, t Tool, linked linkedTools) (Tool, error) {
	current, err := s.follow(ctx, scope, t.Link)
	if !t.isBareLink() && fault.Is(err, fault.KindInvalid) {
		return t, nil
	}
	if err != nil {
		return t, err
	}
	if !t.isBareLink() {
		if differences, err := compareTools(t, current); err != nil || differences != nil {
			return t, err
		}
	}
	linked[t.Link] = current
	return Tool{Link: t.Link}, nil
}

// follow returns the project tool that a link names, or an invalid fault if there is none.
func (s *Service) follow(ctx context.Context, scope auth.Scope, link string) (Tool, error) {
	saved, err := s.Tool(ctx, scope, link)
	if fault.Is(err, fault.KindNotFound) || err == nil && saved.Name != link {
		return Tool{}, fault.Invalid("link", "there is no tool named %q in this project", link)
	}
	return saved.tool(), err
}

func compareTools(before, after Tool) ([]toolchange.Difference, error) {
	was, beforeErr := before.forComparison()
	is, afterErr := after.forComparison()
	return toolchange.Compare(was, is), cmp.Or(beforeErr, afterErr)
}
