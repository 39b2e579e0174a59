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

// bundle resolves the links in a tool's schema, and returns a self-contained schema that
// compiles. If it would exceed maxBytes, the definitions furthest from the root are reduced to
// their types.
func (r *reader) bundle(op *operation, root *node, maxBytes int) jsontext.Value {
	b := bundler{reader: r, uses: map[*node]int{}, cut: map[*node]bool{}, names: map[*node]string{}, taken: map[string]bool{}}
	b.countUses(root, maxBytes)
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

	return r.repair(op, root)
}

// A repairedSchema is a result of tool.RepairSchema. It is kept, as operations often share one.
type repairedSchema struct {
	schema   jsontext.Value
	warnings []tool.Warning
}

// repair drops the faulty keywords of a bundled schema, and warns of each at its position in the document.
func (r *reader) repair(op *operation, root *node) jsontext.Value {
	text := root.appendJSON(nil)
	result, ok := r.repaired[string(text)]
	if !ok {
		result.schema, result.warnings = tool.RepairSchema(text, r.MaxDepth)
		r.repaired[string(text)] = result
	}
	for _, warning := range result.warnings {
		at := cmp.Or(sourceNode(root, jsontext.Pointer(warning.Location)), op.source)
		r.warn(at, "%s", truncate(warning.Message, maxDescriptionBytes))
	}
	return result.schema
}

// sourceNode follows a pointer into a bundled schema, and returns the last node on the way
// that came from the document, or nil.
func sourceNode(n *node, pointer jsontext.Pointer) (last *node) {
	for token := range pointer.Tokens() {
		n = n.step(token)
		if n != nil && n.parent != nil {
			last = n
		}
	}
	return last
}

// A bundler gathers into one schema the definitions that it links to.
type bundler struct {
	*reader
	uses  map[*node]int  // how many links lead to each definition
	cut   map[*node]bool // the definitions that did not fit, and keep only their type
	lossy bool           // some part allows more than the document meant

	shared []*node          // what goes in $defs
	names  map[*node]string // the key of each in $defs
	taken  map[string]bool  // those keys, as a set
}

// countUses visits the definitions breadth first, counts the links to each, and marks as cut
// those for which no bytes are left.
func (b *bundler) countUses(root *node, bytesLeft int) {
	var pending []*node
	for _, property := range root.get("properties").members {
		for _, link := range property.get("allOf").children('[') {
			pending = append(pending, link.target)
		}
	}
	for i := 0; i < len(pending); i++ {
		target := pending[i]
		def := b.define(target)
		b.uses[target]++
		if b.uses[target] > 1 {
			continue
		}
		if def.cost > bytesLeft {
			b.cut[target] = true
			b.lossy = true
		} else {
			bytesLeft -= def.cost
			pending = append(pending, def.links...)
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
	out := n.emptyCopy()
	for _, m := range n.members {
		value := b.expand(m.node, depth+1)
		if n.is('{') {
			out.set(m.name, value)
		} else {
			out.members = append(out.members, member{node: value})
		}
	}
	if !n.isSchema {
		return out
	}
	if b.lossy { // these refuse more where a part allows more
		out = oneOfAsAnyOf(out).without("not", "if", "unevaluatedProperties")
	}
	return unwrapped(out)
}

// resolve writes a definition in place, or refers to it. A cycle is entered by
// one use and closed by another, so no cycle is written in place.
func (b *bundler) resolve(target *node, depth int) *node {
	def := b.define(target)
	if b.cut[target] {
		return newObject(member{"type", def.schema.get("type")})
	}
	isSmallLeaf := len(def.links) == 0 && def.size <= maxRepeatedBytes
	isOnlyUse := b.uses[target] == 1 && depth < min(maxInlineDepth, b.MaxDepth/2)
	if isSmallLeaf || isOnlyUse {
		return b.expand(def.schema, depth)
	}
	if b.names[target] == "" {
		b.names[target] = uniqueName(b.taken, cmp.Or(sanitize(target.key, notInArgumentName), "schema"), "")
		b.shared = append(b.shared, target)
	}
	return newObject(member{"$ref", newText("#/$defs/" + b.names[target])})
}

// unwrapped flattens a schema that has only annotations and an allOf of one: it returns that
// one, with the annotations.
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
