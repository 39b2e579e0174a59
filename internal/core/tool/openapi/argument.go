package openapi

import "fmt"

// maxArguments bounds an operation's parameters, and apart from them its body's
// fields. The time to compile a schema grows with the square of its parts.
const maxArguments = 1000

// An argument is one property of a tool's schema, and where its value goes.
type argument struct {
	parameter
	schemas     []*node // in the document; a value must fit them all
	description string  // if empty, that of the schemas stands
	note        string  // follows the description
	examples    *node
	required    bool
}

// argumentsSchema returns the schema of a call. It is closed, so that a model
// learns of an argument that would otherwise go nowhere.
func (r *reader) argumentsSchema(arguments []argument) *node {
	properties := newObject()
	var required []*node
	for _, a := range arguments {
		properties.set(a.Argument, r.argumentSchema(a))
		if a.required {
			required = append(required, newText(a.Argument))
		}
	}
	schema := ofType("object")
	schema.set("properties", properties)
	if len(required) > 0 {
		schema.set("required", newArray(required...))
	}
	schema.set("additionalProperties", &node{kind: 'f', text: "false"})
	return schema
}

// argumentSchema returns the schema of one argument: links to its schemas in the document,
// which bundle resolves later, and a description for the model.
func (r *reader) argumentSchema(a argument) *node {
	var links []*node
	for _, source := range a.schemas {
		if !source.isAbsent() {
			links = append(links, linkTo(source))
		}
	}
	schema := &node{kind: '{', isSchema: true}
	if len(links) > 0 {
		schema.set("allOf", newArray(links...))
	}
	if a.Argument != a.Name && a.In != inBody {
		a.note = paragraphs(a.note, fmt.Sprintf("Sent as %q in the %s.", a.Name, a.In.prefix()))
	}
	if a.note != "" && a.description == "" {
		a.description = r.keyword(a.schemas[0], "description").String()
	}
	withinLimit := r.spend(schemaCost + len(a.description))
	if withinLimit && a.description+a.note != "" {
		schema.set("description", newText(paragraphs(a.description, a.note)))
	}
	schema.set("examples", a.examples)
	return schema
}
