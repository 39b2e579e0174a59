package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"golang.org/x/net/http/httpguts"
)

// A declaration is a parameter as the document has it.
type declaration struct {
	*openapi3.Parameter
	source *node
}

// declarations returns the parameters of an operation and those of its path that
// it does not override.
func (r *reader) declarations(op *operation) []declaration {
	var declared []declaration
	positions := map[[2]string]int{}
	for _, item := range slices.Concat(r.items(op.pathItem.get("parameters")), r.items(op.source.get("parameters"))) {
		if len(declared) == maxArguments {
			r.warn(item.node, "skipped with those after it, as an operation may have %d parameters", maxArguments)
			break
		}
		source := r.object(item.node)
		if source == nil {
			continue
		}
		d := declaration{source: source, Parameter: decode[openapi3.Parameter](r, source,
			"name", "in", "description", "required", "deprecated", "style", "explode", "allowReserved")}
		d.Description = cmp.Or(item.get("description").String(), d.Description)
		identity := [2]string{d.In, d.Name}
		if location(d.In) == inHeader {
			identity[1] = strings.ToLower(d.Name)
		}
		if i, ok := positions[identity]; ok {
			declared[i] = d
		} else {
			positions[identity] = len(declared)
			declared = append(declared, d)
		}
	}
	return declared
}

// readParameters fills in the route's path, and returns the arguments that go
// anywhere but in the body: those of the path first, as they keep their names.
func (r *reader) readParameters(op *operation, declared []declaration, rt *route) []argument {
	template := readPath(op.path, rt)
	var inTemplate, others []argument
	for _, d := range declared {
		key, isPlaceholder := template.placeholders[d.Name]
		switch in := location(d.In); {
		case in == inBody || in == inFormData:
			// readBody takes these.
		case d.Name == "" || !slices.Contains([]location{inPath, inQuery, inHeader, inCookie}, in):
			r.warn(d.source, `skipped, as a parameter needs a name, and an "in" of path, query, header or cookie`)
		case in == inPath && !isPlaceholder:
			r.warn(d.source, "skipped, as the path has no {%.100s}", d.Name)
		case in == inPath && key == "":
			delete(template.placeholders, d.Name)
			inTemplate = append(inTemplate, r.argument(d))
		default:
			if in == inPath { // its placeholder stands in the query, as in /find?q={text}
				d.In = string(inQuery)
				d.Name = key
			}
			if r.isForModel(d) {
				others = append(others, r.argument(d))
			}
		}
	}
	for _, name := range template.inPath {
		_, undeclared := template.placeholders[name]
		if undeclared && len(inTemplate) < maxArguments {
			delete(template.placeholders, name)
			r.warn(op.source, "the path's {%.100s} is not declared, and was taken as text", name)
			inTemplate = append(inTemplate, argument{parameter: parameter{In: inPath, Name: name}, schemas: []*node{ofType("string")}, required: true})
		}
	}
	return append(inTemplate, others...)
}

// isForModel reports whether a parameter is one that an argument may set.
func (r *reader) isForModel(d declaration) bool {
	switch location(d.In) {
	case inQuery:
		return !slices.Contains(r.Supplied, d.Name)
	case inCookie:
		return !containsFold(r.Supplied, "Cookie")
	default:
		if isConnectionHeader(d.Name) || !httpguts.ValidHeaderFieldName(d.Name) {
			r.warn(d.source, "skipped, as %.100q is not a header that an argument may set", d.Name)
			return false
		}
		return !isOwnHeader(d.Name) && !containsFold(r.Supplied, d.Name)
	}
}

// isOwnHeader reports whether Toolroom sets a header, from the route, the call or
// the endpoint's credentials.
func isOwnHeader(name string) bool {
	return containsFold([]string{"Accept", "Authorization", "Content-Type", "Idempotency-Key", "User-Agent"}, name)
}

// isConnectionHeader reports whether a header says where a request goes, or how
// it and its reply are carried.
func isConnectionHeader(name string) bool {
	return containsFold([]string{
		"Accept-Encoding", "Connection", "Content-Length", "Cookie", "Expect", "Host", "Keep-Alive",
		"Proxy-Authorization", "Proxy-Connection", "TE", "Trailer", "Transfer-Encoding", "Upgrade",
	}, name)
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// argument returns the argument for a parameter. nameArguments names it later.
func (r *reader) argument(d declaration) argument {
	a := argument{
		parameter:   parameter{In: location(d.In), Name: d.Name},
		description: d.Description,
		examples:    examples(d.source),
		required:    d.Required || location(d.In) == inPath,
	}
	if d.Deprecated {
		a.note = "Deprecated."
	}
	if offered := r.contents(d.source); len(offered) > 0 {
		best := preferred(offered)
		a.MediaType = best.mediaType
		a.schemas = []*node{best.schema}
	} else {
		a.encoding = r.style(d)
		a.schemas = []*node{d.schema()}
	}
	return a
}

// style returns how a parameter, or a field of a form, is written.
func (r *reader) style(d declaration) encoding {
	if r.version == version20 {
		return r.collectionFormat(d)
	}
	var allowed []string
	switch location(d.In) {
	case inPath:
		allowed = []string{styleSimple, styleLabel, styleMatrix}
	case inQuery:
		allowed = []string{styleForm, styleSpaces, stylePipes, styleDeep}
	case inCookie:
		allowed = []string{styleForm}
	default:
		allowed = []string{styleSimple}
	}
	if d.Style != "" && !slices.Contains(allowed, d.Style) {
		r.warn(d.source.get("style"), "%.40q is not a style for this place, so %s is used", d.Style, allowed[0])
		d.Style = ""
	}
	method, _ := d.SerializationMethod() // it fails only for an unknown location
	return encoding{Style: method.Style, Explode: method.Explode, AllowReserved: d.AllowReserved && location(d.In) == inQuery}
}
