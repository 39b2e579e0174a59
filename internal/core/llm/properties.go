package llm

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// A renaming translates the arguments of a tool whose schema has properties that
// a provider refuses, such as OData's $filter. It follows the schema, so that a
// key of a free-form object stays as it is, whatever it resembles. A nil renaming
// changes nothing.
type renaming struct {
	names aliases
	root  *subschema
}

// newRenaming returns nil if legal is, or if it takes every property of the schema.
func newRenaming(schema jsontext.Value, legal func(string) bool) *renaming {
	if legal == nil {
		return nil
	}
	var tree any
	if json.Unmarshal(schema, &tree, jsontext.AllowDuplicateNames(true)) != nil {
		return nil
	}
	reader := schemaReader{root: tree, referred: map[string]*subschema{}, properties: map[string]bool{}}
	root := reader.read(tree)
	if names := newAliases(slices.Sorted(maps.Keys(reader.properties)), nil, legal); names.byName != nil {
		return &renaming{names, root}
	}
	return nil
}

func (r *renaming) onWire(arguments string) string {
	if r == nil {
		return arguments
	}
	return r.translate(arguments, func(key string) (own, written string) { return key, r.names.onWire(key) })
}

func (r *renaming) own(arguments string) string {
	if r == nil {
		return arguments
	}
	return r.translate(arguments, func(key string) (own, written string) { return r.names.own(key), r.names.own(key) })
}

// translate respells the keys that the schema declares, and keeps every other byte.
// spell gives a key's name in the schema, and what to write for it. Arguments that
// are not JSON stay as they are.
func (r *renaming) translate(arguments string, spell func(key string) (own, written string)) string {
	t := translator{text: arguments, spell: spell, dec: jsontext.NewDecoder(strings.NewReader(arguments))}
	if t.value(newShape(r.root)) != nil {
		return arguments
	}
	return t.out.String() + arguments[t.copied:]
}

type translator struct {
	text   string
	spell  func(key string) (own, written string)
	dec    *jsontext.Decoder
	out    strings.Builder
	copied int // how much of text out stands for
}

func (t *translator) value(s *shape) error {
	kind := t.dec.PeekKind()
	if len(s.schemas) == 0 || kind != '{' && kind != '[' {
		return t.dec.SkipValue()
	}
	_, err := t.dec.ReadToken()
	for err == nil && t.dec.PeekKind() != '}' && t.dec.PeekKind() != ']' {
		if kind == '[' {
			err = t.value(s.item())
		} else {
			err = t.member(s)
		}
	}
	if err == nil {
		_, err = t.dec.ReadToken()
	}
	return err
}

func (t *translator) member(s *shape) error {
	quoted, err := t.dec.ReadValue()
	if err != nil {
		return err
	}
	unquoted, _ := jsontext.AppendUnquote(nil, quoted) // the decoder has checked it
	key := string(unquoted)
	own, written := t.spell(key)
	if !s.declares[own] {
		return t.value(s.member(key))
	}
	if written != key {
		end := int(t.dec.InputOffset())
		t.out.WriteString(t.text[t.copied : end-len(quoted)])
		t.out.Write(rawjson.Quote(written))
		t.copied = end
	}
	return t.value(s.member(own))
}

// renameProperties puts aliases wherever one level of a schema names its
// properties, and reports whether it may have changed it.
func (r schemaRules) renameProperties(node *rawjson.Object) (changed bool) {
	if r.properties.byName == nil {
		return false
	}
	for i, m := range *node {
		switch m.Name {
		case "required":
			(*node)[i].Value = r.renameList(m.Value)
		case "properties", "dependentRequired", "dependentSchemas", "dependencies":
			byName := rawjson.ParseObject(m.Value)
			for j, property := range byName {
				byName[j] = rawjson.Member{Name: r.properties.onWire(property.Name), Value: r.renameList(property.Value)}
				if m.Name == "properties" && strings.ContainsFunc(property.Name, isForeignLetter) {
					byName[j].Value = withTitle(property.Value, property.Name)
				}
			}
			(*node)[i].Value = byName.Encode()
		default:
			continue
		}
		changed = true
	}
	return changed
}

// isForeignLetter reports whether r is a letter that no alias can have.
func isForeignLetter(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }

// withTitle has a property's schema say what its alias cannot, unless it has a title already.
func withTitle(schema jsontext.Value, name string) jsontext.Value {
	node := rawjson.ParseObject(schema)
	if schema.Kind() != '{' || node.Get("title") != nil {
		return schema
	}
	node.Set("title", rawjson.Quote(name))
	return node.Encode()
}

// renameList returns any value but a list of names as it is.
func (r schemaRules) renameList(value jsontext.Value) jsontext.Value {
	names := rawjson.ParseList[string](value)
	if names == nil {
		return value
	}
	quoted := make([]jsontext.Value, len(names))
	for i, name := range names {
		quoted[i] = rawjson.Quote(r.properties.onWire(name))
	}
	return rawjson.EncodeList(quoted...)
}
