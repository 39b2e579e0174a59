package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// A requestBody is an operation's body, in the form that was chosen for it.
type requestBody struct {
	content
	source      *node
	description string
	required    bool
	fields      map[string]encoding // of a form
}

// readBody fills in the route's body, and returns the arguments that make it. An object gives
// one argument for each field where it can, as models fill those best. Any other body is a
// single argument called "body".
func (r *reader) readBody(op *operation, declared []declaration, rt *route) []argument {
	b := r.requestBody(op)
	if b == nil {
		b = r.swaggerBody(op, declared)
	}
	if b == nil {
		return nil
	}
	rt.Body = &body{MediaType: b.mediaType, Required: b.required}
	whole := argument{
		parameter:   parameter{In: inBody, Name: "body"},
		schemas:     []*node{b.schema},
		description: b.description,
		required:    b.required,
	}

	switch format := formatOf(b.mediaType); {
	case format == formatForm || format == formatMultipart:
		rt.Body.Fields = r.formFields(b)
		if fields, ok := r.fieldArguments(b.schema, rt.Body.Fields); ok {
			return fields
		}
		if r.keyword(b.schema, "type") == nil {
			whole.schemas = []*node{b.schema, ofType("object")}
		}
	case r.isFile(b.schema) || format == formatOther:
		rt.Body.File = true
		whole.schemas = []*node{ofType("string")}
		whole.note = fileNote
	case format == formatJSON:
		if fields, ok := r.fieldArguments(b.schema, nil); ok {
			return fields
		}
	case r.isWrittenAsText(b):
		if b.schema != nil {
			r.warn(b.source, "the schema of a body in %.100s is not used: the model writes the body as text", b.mediaType)
		}
		whole.schemas = []*node{ofType("string")}
		whole.note = "Write it as " + essenceOf(b.mediaType) + "."
	}
	return []argument{whole}
}

// isWrittenAsText reports whether the model must write a body's text itself, because there is
// no schema, or no way to encode a value of the schema in the media type, as with XML.
func (r *reader) isWrittenAsText(b *requestBody) bool {
	if b.schema == nil {
		return true
	}
	return r.isStructured(b.schema) && !takesJSON(b.mediaType)
}

// takesJSON reports whether a structured value can go, as JSON, under a media
// type that is not JSON's own.
func takesJSON(mediaType string) bool {
	essence := essenceOf(mediaType)
	return essence == mediaText || strings.HasSuffix(essence, "yaml") || formatOf(mediaType) == formatJSONLines
}

// isStructured reports whether a schema describes an object or an array.
func (r *reader) isStructured(schema *node) bool {
	kind := r.keyword(schema, "type").String()
	return kind == "object" || kind == "array" || r.keyword(schema, "properties") != nil
}

// requestBody returns the body of an OpenAPI 3 operation, or nil. One that cannot
// be read is taken to be any JSON, which leaves the operation usable.
func (r *reader) requestBody(op *operation) *requestBody {
	stated := op.source.get("requestBody")
	if stated.isAbsent() {
		return nil
	}
	source := r.object(stated)
	head := decode[openapi3.RequestBody](r, source, "description", "required")
	b := &requestBody{source: stated, description: head.Description, required: head.Required, fields: map[string]encoding{}}
	b.content = r.chooseBodyContent(r.contents(source))
	if b.mediaType == "" {
		r.warn(stated, "the body has no media type, so it may be any JSON")
		b.mediaType = mediaJSON
	}
	return b
}

// formFields returns the encodings of the fields of a form that are not plain.
func (r *reader) formFields(b *requestBody) map[string]encoding {
	for _, m := range r.members(b.encodings) {
		stated := decode[openapi3.Encoding](r, m.node, "contentType", "style", "explode", "allowReserved")
		if stated.Style != "" || stated.Explode != nil || stated.AllowReserved {
			asQuery := &openapi3.Parameter{In: string(inQuery), Style: stated.Style, Explode: stated.Explode, AllowReserved: stated.AllowReserved}
			b.fields[m.name] = r.style(declaration{asQuery, m.node})
			continue
		}
		first, _, _ := strings.Cut(stated.ContentType, ",")
		if first != "" && r.isMediaType(m.get("contentType"), first) {
			b.fields[m.name] = encoding{MediaType: first}
		}
	}
	if formatOf(b.mediaType) != formatMultipart {
		return b.fields
	}
	for _, p := range r.properties(r.variants(b.schema)) {
		if r.holdsFiles(p.node) {
			mediaType := cmp.Or(b.fields[p.name].MediaType, r.keyword(p.node, "contentMediaType").String())
			b.fields[p.name] = encoding{File: true, MediaType: mediaType}
		}
	}
	return b.fields
}

// fieldArguments makes an argument of each property of a body, if the body is an
// object and nothing would be lost.
func (r *reader) fieldArguments(schema *node, encodings map[string]encoding) ([]argument, bool) {
	parts := r.parts(schema)
	if slices.ContainsFunc(parts, constrainsWholeObject) {
		return nil, false
	}
	properties := r.properties(parts)
	if len(properties) > maxArguments {
		return nil, false
	}
	isFreeForm := len(properties) == 0 && !r.keyword(schema, "additionalProperties").is('f')
	if isFreeForm {
		return nil, false
	}
	var fields []argument
	positions := map[string]int{}
	for _, p := range properties {
		if i, ok := positions[p.name]; ok {
			fields[i].schemas = append(fields[i].schemas, p.node)
			continue
		}
		positions[p.name] = len(fields)
		fields = append(fields, argument{parameter: parameter{In: inField, Name: p.name}, schemas: []*node{p.node}})
		if encodings[p.name].File {
			fields[len(fields)-1].note = fileNote
		}
	}
	for _, part := range parts {
		for _, name := range r.requiredNames(part) {
			i, described := positions[name]
			if !described {
				return nil, false
			}
			fields[i].required = true
		}
	}
	return slices.DeleteFunc(fields, func(a argument) bool { return slices.ContainsFunc(a.schemas, r.isReadOnly) }), true
}

// constrainsWholeObject reports whether a schema has a rule that would be lost if its
// properties became separate arguments.
func constrainsWholeObject(schema *node) bool {
	return slices.ContainsFunc(schema.members, func(m member) bool {
		switch m.name {
		case "type":
			return m.String() != "object" && m.String() != `["object","null"]`
		case "additionalProperties", "unevaluatedProperties":
			return !m.is('f')
		case "anyOf", "oneOf", "not", "if", "enum", "const", "patternProperties",
			"minProperties", "maxProperties", "dependentRequired", "dependentSchemas":
			return true
		default:
			return false
		}
	})
}
