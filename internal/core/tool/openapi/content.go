package openapi

import (
	"cmp"
	"mime"
	"slices"
	"strings"
)

// A content is one of the forms that a body or a parameter may take.
type content struct {
	mediaType string
	schema    *node
	encodings *node
}

// contents returns the entries of an object's "content".
func (r *reader) contents(owner *node) []content {
	var contents []content
	for _, m := range r.members(owner.get("content")) {
		if r.isMediaType(m.node, m.name) {
			contents = append(contents, content{m.name, m.get("schema"), m.get("encoding")})
		}
	}
	return contents
}

// isMediaType reports whether text is a media type, and warns at the node if it is not.
func (r *reader) isMediaType(at *node, text string) bool {
	if r.spend(len(text)) && essenceOf(text) != "" {
		return true
	}
	r.warn(at, "skipped, as %.100q is not a media type", text)
	return false
}

// preferred returns the content that a model can best write or read.
func preferred(offered []content) content {
	if len(offered) == 0 {
		return content{}
	}
	rank := func(c content) int {
		if essenceOf(c.mediaType) == mediaJSON {
			return -1
		}
		return int(formatOf(c.mediaType))
	}
	return slices.MinFunc(offered, func(a, b content) int { return cmp.Compare(rank(a), rank(b)) })
}

// chooseBodyContent picks one of the forms in which a body is offered, and gives it a media
// type that can be sent. It changes the media types in offered.
func (r *reader) chooseBodyContent(offered []content) content {
	var fitting []content
	for i, c := range offered {
		c.mediaType = r.concreteType(c)
		offered[i] = c
		if r.canCarry(c) {
			fitting = append(fitting, c)
		}
	}
	if len(fitting) == 0 {
		return preferred(offered)
	}
	return preferred(fitting)
}

// canCarry reports whether a content's media type can hold what its schema describes. Files
// fit neither JSON nor a URL-encoded form, whatever the document offers.
func (r *reader) canCarry(c content) bool {
	switch formatOf(c.mediaType) {
	case formatJSON:
		return !r.isFile(c.schema)
	case formatForm:
		return !r.isFile(c.schema) && !r.hasFileField(c.schema)
	default:
		return true
	}
}

// concreteType returns the Content-Type to send for a content. It replaces a range such as
// */* with one type, and names UTF-8 as the charset of text, since that is what is sent.
func (r *reader) concreteType(c content) string {
	essence, params, _ := mime.ParseMediaType(c.mediaType)
	kind, subtype, _ := strings.Cut(essence, "/")
	isRange := strings.Contains(subtype, "*")
	includesJSON := kind == "*" || kind == "application"
	switch {
	case kind == "multipart" && subtype == "*":
		return mediaMultipart
	case kind == "text" && subtype == "*":
		essence = mediaText
	case isRange && includesJSON && !r.isFile(c.schema):
		return mediaJSON
	case isRange:
		return essence // a file names its own type
	}
	charset, stated := params["charset"]
	hasOtherCharset := stated && !strings.EqualFold(charset, "utf-8")
	lacksCharset := !stated && kind == "text"
	if hasOtherCharset || lacksCharset {
		params["charset"] = "utf-8"
	} else if subtype != "*" {
		return c.mediaType
	}
	return mime.FormatMediaType(essence, params)
}

// isFile reports whether a schema stands for raw bytes, in any version's words.
func (r *reader) isFile(schema *node) bool {
	if r.keyword(schema, "type").String() == "file" { // OpenAPI 2.0
		return true
	}
	if r.keyword(schema, "format").String() == "binary" { // 3.0
		return true
	}
	if r.keyword(schema, "contentMediaType") == nil { // 3.1
		return false
	}
	// With either of these, the content is written inside an ordinary string.
	return r.keyword(schema, "contentEncoding") == nil && r.keyword(schema, "contentSchema") == nil
}

// holdsFiles reports whether a form's field is a file, a list of them, or may be.
func (r *reader) holdsFiles(schema *node) bool {
	return slices.ContainsFunc(r.variants(schema), func(variant *node) bool {
		return r.isFile(variant) || r.isFile(variant.get("items"))
	})
}

// hasFileField reports whether any property of a form may hold a file.
func (r *reader) hasFileField(schema *node) bool {
	return slices.ContainsFunc(r.properties(r.variants(schema)), func(p member) bool { return r.holdsFiles(p.node) })
}
