package openapi

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

const (
	maxSchemaBytes = 256 << 10
	// Models read a schema best in place. One that is used twice is still written
	// out if it is this small; any other goes to $defs.
	maxRepeatedBytes = 300
	maxInlineDepth   = 24
)

// standalone resolves the links in a tool's schema, and returns a schema that
// compiles. What lies furthest from the root gives way if it exceeds maxBytes.
func (r *reader) standalone(op *operation, root *node, maxBytes int) jsontext.Value {
	b := bundler{reader: r, uses: map[*node]int{}, cut: map[*node]bool{}, names: map[*node]string{}, taken: map[string]bool{}}
	b.survey(root, maxBytes)
	if len(b.cut) > 0 {
		r.warn(op.source, "its schema is past its share of %d bytes, so the deepest parts are neither described nor checked", maxBytes)
	}
	root = b.expand(root, 0)
	defs := newObject()
	for len(defs.members) < len(b.shared) { // expanding one may add more
		next := b.shared[len(defs.members)]
		defs.set(b.names[next], b.expand(r.define(next).schema, 0))
	}
	if len(b.shared) > 0 {
		root.set("$defs", defs)
	}

	return r.mend(op, root)
}

// A mended schema is what tool.Mend returned, which operations often share.
type mended struct {
	schema jsontext.Value
	flaws  []tool.Warning
}

func (r *reader) mend(op *operation, root *node) jsontext.Value {
	text := root.appendJSON(nil)
	m, ok := r.mended[string(text)]
	if !ok {
		m.schema, m.flaws = tool.Mend(text, r.MaxDepth)
		r.mended[string(text)] = m
	}
	for _, flaw := range m.flaws {
		r.warn(cmp.Or(origin(root, jsontext.Pointer(flaw.Location)), op.source), "%s", clip(flaw.Message, maxDescriptionBytes))
	}
	return m.schema
}

// origin returns the last node on the way to a place that came from the document.
func origin(n *node, place jsontext.Pointer) (last *node) {
	for token := range place.Tokens() {
		if n = n.step(token); n != nil && n.parent != nil {
			last = n
		}
	}
	return last
}

// A bundler gathers into one schema the definitions that it links to.
type bundler struct {
	*reader
	uses  map[*node]int
	cut   map[*node]bool
	lossy bool // some part allows more than the document meant

	shared []*node // what goes in $defs
	names  map[*node]string
	taken  map[string]bool
}

// survey counts the uses of each definition, nearest first.
func (b *bundler) survey(root *node, room int) {
	var queue []*node
	for _, property := range root.get("properties").members {
		for _, link := range property.get("allOf").children('[') {
			queue = append(queue, link.target)
		}
	}
	for i := 0; i < len(queue); i++ {
		target := queue[i]
		def := b.define(target)
		if b.uses[target]++; b.uses[target] > 1 {
			continue
		}
		if def.cost > room {
			b.cut[target], b.lossy = true, true
		} else {
			room -= def.cost
			queue = append(queue, def.links...)
			b.lossy = b.lossy || def.lossy
		}
	}
}

// expand copies a converted value with its links resolved.
func (b *bundler) expand(n *node, depth int) *node {
	if n.target != nil {
		return b.resolve(n.target, depth)
	}
	if n.isScalar() {
		return n
	}
	out := n.blank()
	for _, m := range n.members {
		if value := b.expand(m.node, depth+1); n.is('{') {
			out.set(m.name, value)
		} else {
			out.members = append(out.members, member{node: value})
		}
	}
	if !n.isSchema {
		return out
	}
	if b.lossy { // these refuse more where a part allows more
		out = withoutExclusion(out).without("not", "if", "unevaluatedProperties")
	}
	return unwrapped(out)
}

// resolve writes a definition in place, or refers to it. A cycle is entered by
// one use and closed by another, so no cycle is written in place.
func (b *bundler) resolve(target *node, depth int) *node {
	def := b.define(target)
	switch {
	case b.cut[target]:
		return newObject(member{"type", def.schema.get("type")})
	case len(def.links) == 0 && def.size <= maxRepeatedBytes, b.uses[target] == 1 && depth < min(maxInlineDepth, b.MaxDepth/2):
		return b.expand(def.schema, depth)
	}
	if b.names[target] == "" {
		b.names[target] = claim(b.taken, cmp.Or(respell(target.key, notInArgumentName), "schema"), "")
		b.shared = append(b.shared, target)
	}
	return newObject(member{"$ref", newText("#/$defs/" + b.names[target])})
}

// unwrapped merges a schema that only annotates another with that other.
func unwrapped(schema *node) *node {
	only := schema.get("allOf").children('[')
	hasRules := slices.ContainsFunc(schema.members, func(m member) bool { return m.name != "allOf" && !isAnnotation(m.name) })
	if len(only) != 1 || !only[0].is('{') || hasRules {
		return schema
	}
	for _, m := range schema.without("allOf").members {
		only[0].set(m.name, m.node)
	}
	return only[0].node
}
