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

// chooseContent picks the form of a body, and gives it a type that can be sent.
// Files fit neither JSON nor a plain form, whatever the document offers.
func (r *reader) chooseContent(offered []content) content {
	var fitting []content
	for i, c := range offered {
		c.mediaType = r.concreteType(c)
		offered[i] = c
		if f := formatOf(c.mediaType); f > formatForm || !r.isFile(c.schema) && (f == formatJSON || !r.hasFileField(c.schema)) {
			fitting = append(fitting, c)
		}
	}
	if len(fitting) == 0 {
		return preferred(offered)
	}
	return preferred(fitting)
}

// concreteType settles a range such as */*, and owns up to sending UTF-8.
func (r *reader) concreteType(c content) string {
	essence, params, _ := mime.ParseMediaType(c.mediaType)
	kind, subtype, _ := strings.Cut(essence, "/")
	switch {
	case kind == "multipart" && subtype == "*":
		return mediaMultipart
	case kind == "text" && subtype == "*":
		essence = mediaText
	case strings.Contains(subtype, "*") && (kind == "*" || kind == "application") && !r.isFile(c.schema):
		return mediaJSON
	case strings.Contains(subtype, "*"):
		return essence // a file names its own type
	}
	charset, stated := params["charset"]
	if stated && !strings.EqualFold(charset, "utf-8") || !stated && kind == "text" {
		params["charset"] = "utf-8"
	} else if subtype != "*" {
		return c.mediaType
	}
	return mime.FormatMediaType(essence, params)
}

// isFile reports whether a schema stands for raw bytes, in any version's words.
func (r *reader) isFile(schema *node) bool {
	return r.keyword(schema, "type").String() == "file" || r.keyword(schema, "format").String() == "binary" ||
		r.keyword(schema, "contentMediaType") != nil && r.keyword(schema, "contentEncoding") == nil && r.keyword(schema, "contentSchema") == nil
}

// holdsFiles reports whether a form's field is a file, a list of them, or may be.
func (r *reader) holdsFiles(schema *node) bool {
	return slices.ContainsFunc(r.variants(schema), func(variant *node) bool {
		return r.isFile(variant) || r.isFile(variant.get("items"))
	})
}

func (r *reader) hasFileField(schema *node) bool {
	return slices.ContainsFunc(r.properties(r.variants(schema)), func(p member) bool { return r.holdsFiles(p.node) })
}
