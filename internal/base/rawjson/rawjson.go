// Package rawjson edits JSON without disturbing the rest of it: members keep
// their order, which models heed, and numbers keep their digits.
package rawjson

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// An Object is one level of a JSON object.
type Object []Member

// A Member is a name and its value.
type Member struct {
	Name  string
	Value jsontext.Value
}

// ParseObject returns nil if value is not an object, or is an empty one.
func ParseObject(value jsontext.Value) Object {
	var o Object
	if value.Kind() != '{' || json.Unmarshal(value, &o, jsontext.AllowDuplicateNames(true)) != nil {
		return nil
	}
	return o
}

// ParseList returns nil if value is not a list of T.
func ParseList[T any](value jsontext.Value) []T {
	var list []T
	if value.Kind() != '[' || json.Unmarshal(value, &list, jsontext.AllowDuplicateNames(true)) != nil {
		return nil
	}
	return list
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (o *Object) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '{' {
		return json.UnmarshalDecode(dec, new(struct{})) // null, or the usual error
	}
	if _, err := dec.ReadToken(); err != nil {
		return err
	}
	for dec.PeekKind() != '}' {
		token, err := dec.ReadToken()
		if err != nil {
			return err
		}
		name := token.String()
		value, err := dec.ReadValue()
		if err != nil {
			return err
		}
		*o = append(*o, Member{name, value.Clone()})
	}
	_, err := dec.ReadToken()
	return err
}

// MarshalJSON implements json.Marshaler.
func (o Object) MarshalJSON() ([]byte, error) { return o.Encode(), nil }

// Get returns nil if there is no such member.
func (o Object) Get(name string) jsontext.Value {
	for _, m := range o {
		if m.Name == name {
			return m.Value
		}
	}
	return nil
}

// Set replaces a member's value, or adds the member at the end.
func (o *Object) Set(name string, value jsontext.Value) {
	for i, m := range *o {
		if m.Name == name {
			(*o)[i].Value = value
			return
		}
	}
	*o = append(*o, Member{name, value})
}

// Remove removes the members that have these names.
func (o *Object) Remove(names ...string) {
	*o = slices.DeleteFunc(*o, func(m Member) bool { return slices.Contains(names, m.Name) })
}

// Encode returns the object as JSON.
func (o Object) Encode() jsontext.Value {
	out := []byte{'{'}
	for i, m := range o {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, Quote(m.Name)...), ':'), m.Value...)
	}
	return append(out, '}')
}

// EncodeList returns the values as a JSON array.
func EncodeList(values ...jsontext.Value) jsontext.Value {
	out := []byte{'['}
	for i, value := range values {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, value...)
	}
	return append(out, ']')
}

// Quote returns s as a JSON string.
func Quote(s string) jsontext.Value {
	quoted, _ := jsontext.AppendQuote(nil, s) // it fails only on invalid UTF-8, which it also replaces
	return quoted
}
