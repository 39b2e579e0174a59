package llm

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// An object is one level of a JSON object. Its members keep their order and
// their values stay raw, so that an edit disturbs nothing else.
type object []member

type member struct {
	name  string
	value jsontext.Value
}

// parseObject returns nil if value is not an object, or is an empty one.
func parseObject(value jsontext.Value) object {
	var o object
	if value.Kind() != '{' || json.Unmarshal(value, &o, jsontext.AllowDuplicateNames(true)) != nil {
		return nil
	}
	return o
}

// parseList returns nil if value is not a list of T.
func parseList[T any](value jsontext.Value) []T {
	var list []T
	if value.Kind() != '[' || json.Unmarshal(value, &list, jsontext.AllowDuplicateNames(true)) != nil {
		return nil
	}
	return list
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (o *object) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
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
		*o = append(*o, member{name, value.Clone()})
	}
	_, err := dec.ReadToken()
	return err
}

// get returns nil if there is no such member.
func (o object) get(name string) jsontext.Value {
	for _, m := range o {
		if m.name == name {
			return m.value
		}
	}
	return nil
}

func (o *object) set(name string, value jsontext.Value) {
	for i, m := range *o {
		if m.name == name {
			(*o)[i].value = value
			return
		}
	}
	*o = append(*o, member{name, value})
}

func (o *object) remove(names ...string) {
	*o = slices.DeleteFunc(*o, func(m member) bool { return slices.Contains(names, m.name) })
}

func (o object) encode() jsontext.Value {
	out := []byte{'{'}
	for i, m := range o {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, quote(m.name)...), ':'), m.value...)
	}
	return append(out, '}')
}

func encodeList(values ...jsontext.Value) jsontext.Value {
	out := []byte{'['}
	for i, value := range values {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, value...)
	}
	return append(out, ']')
}

func quote(s string) jsontext.Value {
	quoted, _ := jsontext.AppendQuote(nil, s) // it fails only on invalid UTF-8, which it also replaces
	return quoted
}
