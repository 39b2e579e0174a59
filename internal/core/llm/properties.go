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

// newRenaming returns the renaming for a tool's schema, or nil if none is needed: legal is
// nil, or it takes every property.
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
	names := newAliases(slices.Sorted(maps.Keys(reader.properties)), nil, legal)
	if names.byName == nil {
		return nil
	}
	return &renaming{names, root}
}

// onWire returns arguments with aliases in place of the user's property names.
func (r *renaming) onWire(arguments string) string {
	if r == nil {
		return arguments
	}
	return r.translate(arguments, func(key string) (own, written string) { return key, r.names.onWire(key) })
}

// own is the reverse of onWire.
func (r *renaming) own(arguments string) string {
	if r == nil {
		return arguments
	}
	return r.translate(arguments, func(key string) (own, written string) { return r.names.own(key), r.names.own(key) })
}

// translate renames the keys that the schema declares, and keeps every other byte. For each
// key, rename returns its name in the user's schema, and what to write in its place.
// Arguments that are not JSON stay as they are.
func (r *renaming) translate(arguments string, rename func(key string) (own, written string)) string {
	t := translator{text: arguments, rename: rename, dec: jsontext.NewDecoder(strings.NewReader(arguments))}
	if t.value(newValueSchemas(r.root)) != nil {
		return arguments
	}
	return t.out.String() + arguments[t.copied:]
}

// A translator walks JSON text beside its schema, and copies it with some keys renamed.
type translator struct {
	text   string
	rename func(key string) (own, written string)
	dec    *jsontext.Decoder
	out    strings.Builder
	copied int // how many bytes of text have been dealt with in out
}

// value reads the next value, which s describes.
func (t *translator) value(s *valueSchemas) error {
	kind := t.dec.PeekKind()
	isContainer := kind == '{' || kind == '['
	if !isContainer || len(s.schemas) == 0 {
		return t.dec.SkipValue()
	}
	if _, err := t.dec.ReadToken(); err != nil {
		return err
	}
	for t.dec.PeekKind() != '}' && t.dec.PeekKind() != ']' {
		var err error
		if kind == '[' {
			err = t.value(s.item())
		} else {
			err = t.member(s)
		}
		if err != nil {
			return err
		}
	}
	_, err := t.dec.ReadToken()
	return err
}

// member reads the next key and value of an object that s describes.
func (t *translator) member(s *valueSchemas) error {
	quoted, err := t.dec.ReadValue()
	if err != nil {
		return err
	}
	unquoted, _ := jsontext.AppendUnquote(nil, quoted) // the decoder has checked it
	key := string(unquoted)
	own, written := t.rename(key)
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

// renameProperties puts aliases wherever one level of a schema names its properties, and
// reports whether it may have changed anything.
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
				if m.Name == "properties" && strings.ContainsFunc(property.Name, isNonASCIILetter) {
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

// isNonASCIILetter reports whether r is a letter that no alias can have.
func isNonASCIILetter(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }

// withTitle gives a property's schema its real name as a title, unless it has one. An alias
// has an underscore for each letter beyond ASCII, which leaves the model nothing to read.
func withTitle(schema jsontext.Value, name string) jsontext.Value {
	node := rawjson.ParseObject(schema)
	if schema.Kind() != '{' || node.Get("title") != nil {
		return schema
	}
	node.Set("title", rawjson.Quote(name))
	return node.Encode()
}

// renameList puts aliases into a list of property names. It returns any other value as it is.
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
