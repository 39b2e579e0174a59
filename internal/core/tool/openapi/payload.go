package openapi

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"mime"
	"mime/multipart"
	"net/textproto"
	"strings"
)

// A payload is a request's body, or a part of one.
type payload struct {
	mediaType string
	data      []byte
	filename  string
}

// payload returns the body, which is empty if there is none to send.
func (b *builder) payload() (payload, error) {
	value, argument := b.bodyValue()
	if value == nil {
		return payload{}, nil
	}
	switch format := formatOf(b.Body.MediaType); {
	case format == formatJSON && !b.Body.File:
		return payload{mediaType: b.Body.MediaType, data: value.appendJSON(nil)}, nil
	case value.isAbsent():
		return payload{}, nil
	case b.Body.File:
		file, err := readFile(value.String(), mediaBytes)
		if err != nil {
			return payload{}, argumentError(argument, err)
		}
		file.mediaType = cmp.Or(sendable(b.Body.MediaType), file.mediaType)
		return file, nil
	case format == formatForm && value.is('{'):
		return b.form(value)
	case format == formatMultipart:
		return b.multipart(value)
	case format == formatJSONLines && !value.is('"'):
		var lines []byte
		for _, item := range itemsOf(value) {
			lines = append(item.appendJSON(lines), '\n')
		}
		return payload{mediaType: b.Body.MediaType, data: lines}, nil
	default:
		return payload{mediaType: b.Body.MediaType, data: []byte(value.String())}, nil
	}
}

// bodyValue returns the argument that is the body and its name, or else the object
// that the body's own arguments make. It is nil if no body is to be sent.
func (b *builder) bodyValue() (value *node, argument string) {
	if b.Body == nil {
		return nil, ""
	}
	if whole := b.parametersIn(inBody); len(whole) > 0 {
		return b.arguments.get(whole[0].Argument), whole[0].Argument
	}
	object := newObject()
	for _, p := range b.parametersIn(inField) {
		object.set(p.Name, b.arguments.get(p.Argument))
	}
	if len(object.members) == 0 && !b.Body.Required {
		return nil, ""
	}
	return object, ""
}

// itemsOf returns the items of a list, or else the value alone, leaving out null.
func itemsOf(value *node) []member {
	if !value.is('[') {
		value = newArray(value)
	}
	return nonNullMembers(value)
}

// fieldList returns an empty list in which the names of the body's fields are reserved.
func (b *builder) fieldList() pairList {
	var list pairList
	for _, p := range b.parametersIn(inField) {
		list.reserve(p.Name)
	}
	return list
}

// form writes a URL-encoded body, with each field in its style. Without a style, a list
// repeats its key and an object goes as JSON.
func (b *builder) form(object *node) (payload, error) {
	list := b.fieldList()
	for _, field := range object.members {
		e := b.Body.Fields[field.name]
		if e.Style == "" {
			for _, item := range itemsOf(field.node) {
				list.pairs = append(list.pairs, pair{field.name, e.escapeURL(e.asText(item.node))})
			}
		} else if err := list.add(field.name, field.node, e, e.escapeURL); err != nil {
			return payload{}, argumentError(field.name, err)
		}
	}
	return payload{mediaType: b.Body.MediaType, data: []byte(joinPairs(list.pairs, "&"))}, nil
}

// multipart writes a multipart body, with a part for each pair that form would write.
func (b *builder) multipart(object *node) (payload, error) {
	if !object.is('{') {
		return payload{}, errors.New("the body is a form, and must be an object")
	}
	var out bytes.Buffer
	w := multipart.NewWriter(&out)
	// The boundary is a hash of the values: every attempt at a call then sends the same bytes,
	// and no value can contain the boundary.
	sum := sha256.Sum256(object.appendJSON(nil))
	_ = w.SetBoundary(hex.EncodeToString(sum[:20])) // hex is always legal

	list := b.fieldList()
	for _, field := range object.members {
		if err := writeParts(w, field, b.Body.Fields[field.name], list); err != nil {
			return payload{}, argumentError(field.name, err)
		}
	}
	err := w.Close()
	essence, params, _ := mime.ParseMediaType(b.Body.MediaType)
	params["boundary"] = w.Boundary()
	return payload{mediaType: mime.FormatMediaType(essence, params), data: out.Bytes()}, err
}

// writeParts writes the parts of one field. It gets list by value and empty, for its reserved
// names.
func writeParts(w *multipart.Writer, field member, e encoding, list pairList) error {
	if e.Style != "" {
		err := list.add(field.name, field.node, e, verbatim)
		for _, p := range list.pairs {
			writePart(w, p.name, payload{data: []byte(p.value)})
		}
		return err
	}
	e.MediaType = sendable(e.MediaType)
	for _, item := range itemsOf(field.node) {
		part := payload{mediaType: e.MediaType, data: []byte(e.asText(item.node))}
		if e.File {
			var err error
			if part, err = readFile(item.String(), cmp.Or(e.MediaType, mediaBytes)); err != nil {
				return err
			}
			part.filename = cmp.Or(part.filename, field.name)
		} else if !item.isScalar() {
			part.mediaType = cmp.Or(e.MediaType, mediaJSON)
		}
		writePart(w, field.name, part)
	}
	return nil
}

// quoteName escapes the name of a part or a file, as browsers do.
var quoteName = strings.NewReplacer(`"`, "%22", `\`, "%5C", "\r", "%0D", "\n", "%0A")

func writePart(w *multipart.Writer, name string, part payload) {
	disposition := `form-data; name="` + quoteName.Replace(name) + `"`
	if part.filename != "" {
		disposition += `; filename="` + quoteName.Replace(part.filename) + `"`
	}
	header := textproto.MIMEHeader{"Content-Disposition": {disposition}}
	if part.mediaType != "" {
		header.Set("Content-Type", part.mediaType)
	}
	out, _ := w.CreatePart(header) // a bytes.Buffer takes everything
	_, _ = out.Write(part.data)
}
