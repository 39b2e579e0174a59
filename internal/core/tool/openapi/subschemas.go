package openapi

import "slices"

// maxParts bounds how many subschemas are searched for a keyword or a property.
const maxParts = 256

// parts returns the schemas that a value of this one must fit: itself, those of its $ref and
// allOf, and theirs in turn.
func (r *reader) parts(schema *node) []*node { return r.collectSchemas(schema, "allOf") }

// variants returns a schema's parts and also its alternatives, which a value may fit.
func (r *reader) variants(schema *node) []*node {
	return r.collectSchemas(schema, "allOf", "anyOf", "oneOf")
}

// collectSchemas returns a schema and, once each, those that it reaches through $ref and the
// named keywords.
func (r *reader) collectSchemas(schema *node, lists ...string) []*node {
	var found []*node
	var visit func(s *node)
	visit = func(s *node) {
		if !s.is('{') || len(found) == maxParts || slices.Contains(found, s) {
			return
		}
		found = append(found, s)
		if ref := s.get("$ref"); ref != nil {
			visit(r.inherited(s, r.follow(ref)))
		}
		for _, list := range lists {
			for _, branch := range r.items(s.get(list)) {
				visit(branch.node)
			}
		}
	}
	visit(schema)
	return found
}

// keyword returns the value that the first of a schema's parts gives a keyword.
func (r *reader) keyword(schema *node, name string) *node {
	for _, part := range r.parts(schema) {
		if value := part.get(name); value != nil {
			return value
		}
	}
	return nil
}

// properties returns the properties of all the schemas. A name may occur more than once.
func (r *reader) properties(schemas []*node) []member {
	var properties []member
	for _, schema := range schemas {
		properties = append(properties, r.members(schema.get("properties"))...)
	}
	return properties
}

// isReadOnly reports whether a property belongs in replies only.
func (r *reader) isReadOnly(property *node) bool { return r.keyword(property, "readOnly").is('t') }

// requiredNames returns what a schema requires, including the properties that
// say so of themselves, as parameters do.
func (r *reader) requiredNames(schema *node) []string {
	var names []string
	list := schema.get("required")
	isFlag := list.is('t') || list.is('f') // the loop below reads it, for the enclosing object
	if !isFlag {
		for _, item := range r.items(list) {
			names = append(names, item.String())
		}
	}
	for _, p := range r.members(schema.get("properties")) {
		if flag := p.get("required"); flag.is('t') {
			r.warn(flag, `this belongs in its object's "required" list, and was read as if it were there`)
			names = append(names, p.name)
		}
	}
	return names
}

// inherited returns the schema that a reference stands for. A parent may list its
// children as its alternatives while each of them extends it; a child then
// inherits the parent without that list, which would lead back to the child.
func (r *reader) inherited(reference, parent *node) *node {
	list := reference.parent
	if list == nil || list.key != "allOf" {
		return parent
	}
	isChild := func(branch member) bool {
		return branch.get("$ref") != nil && r.follow(branch.get("$ref")) == list.parent
	}
	if !slices.ContainsFunc(r.items(parent.get("oneOf")), isChild) && !slices.ContainsFunc(r.items(parent.get("anyOf")), isChild) {
		return parent
	}
	if r.bases[parent] == nil {
		r.bases[parent] = parent.without("oneOf", "anyOf")
	}
	return r.bases[parent]
}
