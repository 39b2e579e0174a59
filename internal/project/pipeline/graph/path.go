package graph

import (
	"iter"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// Precedes reports whether a task can get from one node to another without failing a review.
func (g *Graph) Precedes(from, to string) bool { return g.later[from][to] }

// successors returns the ids of the nodes that can come directly after n, other than
// by on_fail. They may include End.
func (n *Node) successors() []string {
	ids := []string{n.NextID()}
	for _, branch := range n.Branches {
		ids = append(ids, branch.Next)
	}
	return ids
}

// reachable returns the ids of the nodes that can follow one without passing through
// the avoided one. An empty id avoids none.
func (g *Graph) reachable(from, avoided string) map[string]bool {
	seen := map[string]bool{}
	for unvisited := g.nodes[from].successors(); len(unvisited) > 0; unvisited = unvisited[1:] {
		node := g.nodes[unvisited[0]]
		if node == nil || seen[node.ID] || node.ID == avoided {
			continue
		}
		seen[node.ID] = true
		unvisited = append(unvisited, node.successors()...)
	}
	return seen
}

// alwaysPasses reports whether every path to a node leads through an earlier one.
func (g *Graph) alwaysPasses(earlier, node string) bool {
	first := g.Nodes[0].ID
	return earlier == first || !g.reachable(first, earlier)[node]
}

// Before yields the nodes that a task passes on its way to the node with an id, or to
// its end if the id is empty. The task has the given position in its batch.
//
// It calls values anew at each gate, so the caller may add to them as it goes. If a gate
// cannot decide, or leads away from the node, the remaining nodes are those that lie on
// every path to it.
func (g *Graph) Before(id string, values func() rawjson.Object, position int) iter.Seq[*Node] {
	isOnTheWay := func(other string) bool {
		if g.nodes[other] == nil {
			return false
		}
		return id == "" || g.Precedes(other, id)
	}
	return func(yield func(*Node) bool) {
		var last string
		next := g.Nodes[0].ID
		for isOnTheWay(next) {
			node := g.nodes[next]
			if !yield(node) {
				return
			}
			last = node.ID
			next = node.NextID()
			if node.Kind == Gate {
				next, _ = g.Route(node, values(), position) // an error leaves it empty, which ends the loop
			}
		}
		if next == id || id == "" {
			return
		}
		for i := range g.Nodes {
			node := &g.Nodes[i]
			isBetween := g.Precedes(last, node.ID) && g.Precedes(node.ID, id)
			if !isBetween || !g.alwaysPasses(node.ID, id) {
				continue
			}
			if !yield(node) {
				return
			}
		}
	}
}
