package graph

import (
	"iter"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// Before yields the nodes that a task passes on its way to a node, or to its end
// if that is empty. Each gate calls values anew, so the caller may add to them.
// If a gate cannot decide or leads elsewhere, the rest are those on every way there.
func (g *Graph) Before(id string, values func() rawjson.Object, position int) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		last, next := "", g.Nodes[0].ID
		for g.nodes[next] != nil && (id == "" || g.Precedes(next, id)) {
			node := g.nodes[next]
			if !yield(node) {
				return
			}
			last, next = node.ID, node.Following()
			if node.Kind == Gate {
				next, _ = g.Route(node, values(), position) // which is empty after an error
			}
		}
		if next == id || id == "" {
			return
		}
		for i := range g.Nodes {
			node := &g.Nodes[i]
			isBetween := g.Precedes(last, node.ID) && g.Precedes(node.ID, id)
			if isBetween && g.alwaysPasses(node.ID, id) && !yield(node) {
				return
			}
		}
	}
}
