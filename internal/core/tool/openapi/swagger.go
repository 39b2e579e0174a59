package openapi

import (
	"cmp"
	"slices"
)

// inFormData is where OpenAPI 2.0 declares a form's fields, as parameters. No route has it.
const inFormData location = "formData"

// schema returns a parameter's schema. In OpenAPI 2.0, and in later documents
// that keep its habits, the keywords stand in the parameter itself.
func (d declaration) schema() *node {
	if schema := d.source.get("schema"); schema != nil {
		return schema
	}
	return d.source.without("required", "deprecated", "example", "examples")
}

// collectionFormat returns the style that writes lists as an OpenAPI 2.0
// parameter asks.
func (r *reader) collectionFormat(d declaration) encoding {
	e := encoding{Style: styleForm}
	switch stated := d.source.get("collectionFormat"); stated.String() {
	case "", "csv":
	case "ssv":
		e.Style = styleSpaces
	case "tsv":
		e.Style = styleTabs
	case "pipes":
		e.Style = stylePipes
	case "multi":
		e.Explode = true
	default:
		r.warn(stated, "%.40q is not a collection format, so csv is used", stated)
	}
	return e
}

// listedContents returns the media types of "consumes" or "produces".
func (r *reader) listedContents(op *operation, list string, schema *node) []content {
	var contents []content
	for _, item := range r.items(cmp.Or(op.source.get(list), r.root.get(list))) {
		if r.isMediaType(item.node, item.text) {
			contents = append(contents, content{mediaType: item.text, schema: schema})
		}
	}
	return contents
}

// swaggerBody returns the body that an operation's parameters describe, or nil.
func (r *reader) swaggerBody(op *operation, declared []declaration) *requestBody {
	in := func(l location) []declaration {
		return slices.DeleteFunc(slices.Clone(declared), func(d declaration) bool { return location(d.In) != l })
	}
	var b *requestBody
	if fields := in(inFormData); len(fields) > 0 {
		b = r.swaggerForm(op, fields)
	}
	for _, d := range slices.Backward(in(inBody)) {
		if b != nil {
			r.warn(d.source, "skipped, as the operation has another body")
			continue
		}
		offered := r.listedContents(op, "consumes", d.schema())
		if len(offered) == 0 {
			offered = []content{{mediaType: "*/*", schema: d.schema()}}
		}
		b = &requestBody{source: d.source, content: r.chooseBodyContent(offered), description: d.Description, required: d.Required}
	}
	return b
}

// swaggerForm makes one body, with an object's schema, of an operation's formData parameters.
func (r *reader) swaggerForm(op *operation, fields []declaration) *requestBody {
	properties := newObject()
	var required []*node
	form := &requestBody{source: op.source, fields: map[string]encoding{}}
	for _, d := range fields {
		schema := d.schema()
		properties.set(d.Name, schema)
		if d.Required {
			required = append(required, newText(d.Name))
		}
		if r.keyword(schema, "type").String() == "array" && !r.holdsFiles(schema) {
			form.fields[d.Name] = r.collectionFormat(d)
		}
	}
	form.required = len(required) > 0
	form.schema = newObject(member{"properties", properties}, member{"required", newArray(required...)})

	consumes := func(f format) bool {
		return slices.ContainsFunc(r.listedContents(op, "consumes", nil), func(c content) bool { return formatOf(c.mediaType) == f })
	}
	form.mediaType = mediaForm
	onlyMultipart := consumes(formatMultipart) && !consumes(formatForm)
	if onlyMultipart || r.hasFileField(form.schema) {
		form.mediaType = mediaMultipart
	}
	return form
}
