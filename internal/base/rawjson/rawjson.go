// Package rawjson edits JSON without disturbing the parts that are not edited. Members keep their order,
// which models heed, and numbers keep their digits. Decoding into maps would lose both.
//
// An Object is one level of an object, whose values stay encoded. Canonical and Same compare values, and
// ReplaceStrings edits the strings at every level.
package rawjson

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// An Object is the members of a JSON object in their order, with each value still encoded. It may have a
// name twice, if the JSON does.
type Object []Member

// A Member is a name and its value.
type Member struct {
	Name  string
	Value jsontext.Value
}

// ParseObject returns the members of value. It returns nil if value is not a valid object, or is an empty
// one.
func ParseObject(value jsontext.Value) Object {
	if value.Kind() != '{' {
		return nil
	}
	var o Object
	if err := json.Unmarshal(value, &o, jsontext.AllowDuplicateNames(true)); err != nil {
		return nil
	}
	return o
}

// ParseList returns the items of value, or nil if it is not a valid list of T.
func ParseList[T any](value jsontext.Value) []T {
	if value.Kind() != '[' {
		return nil
	}
	var list []T
	if err := json.Unmarshal(value, &list, jsontext.AllowDuplicateNames(true)); err != nil {
		return nil
	}
	return list
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (o *Object) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '{' {
		return json.UnmarshalDecode(dec, new(struct{})) // accepts null, and gives the usual error for anything else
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

// Get returns the value of the first member with this name, or nil if there is none.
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

// Encode returns the object as JSON. It copies the values as they are, so each must be valid.
func (o Object) Encode() jsontext.Value {
	out := []byte{'{'}
	for i, m := range o {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, Quote(m.Name)...)
		out = append(out, ':')
		out = append(out, m.Value...)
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
