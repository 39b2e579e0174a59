package tool

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

const anyObject = `{"type":"object"}`

// Mend returns a schema that a Compiler with this maxDepth takes, made from one
// that somebody else wrote. It skips what is faulty, so that the schema comes to
// allow more, and the backend has the last word. All else keeps its order and
// digits. Each warning's location is a JSON Pointer into the schema.
func Mend(schema jsontext.Value, maxDepth int) (jsontext.Value, []Warning) {
	if len(schema) == 0 || schema.Kind() == 'n' {
		return jsontext.Value(anyObject), nil
	}
	if schema.Kind() != '{' {
		return jsontext.Value(anyObject), []Warning{{Message: "the schema is not an object, so any arguments are allowed"}}
	}
	_, err := compile(schema, maxDepth)
	if err == nil {
		return schema, nil
	}
	if errors.Is(err, errTooManyParts) {
		return unusable(err)
	}
	schema = schema.Clone()
	_ = schema.Format(forgiving()) // it replaces broken characters; any other fault shows below
	m := mender{maxDepth: maxDepth, verdicts: map[string]error{}}
	// A second pass finds the references to what the first has skipped. The
	// last gives up on references altogether.
	for _, m.keepRefs = range []bool{true, true, false} {
		m.places = schemaPlaces(schema)
		schema = m.schema(schema, "", 1)
		if _, err = compile(schema, maxDepth); err == nil {
			return schema, m.warnings
		}
	}
	return unusable(err)
}

func unusable(err error) (jsontext.Value, []Warning) {
	return jsontext.Value(anyObject), []Warning{{Message: fmt.Sprintf("the schema cannot be used (%v), so any arguments are allowed", err)}}
}

type mender struct {
	places   map[jsontext.Pointer]bool // that a reference may point at
	dialect  jsontext.Value            // the root's $schema, if it is one that we know
	maxDepth int
	keepRefs bool
	verdicts map[string]error // on keywords, which repeat a great deal
	warnings []Warning
}

func (m *mender) warn(at jsontext.Pointer, format string, args ...any) {
	m.warnings = append(m.warnings, Warning{Location: string(at), Message: fmt.Sprintf(format, args...)})
}

// schema mends the schema that lies depth levels down.
func (m *mender) schema(text jsontext.Value, at jsontext.Pointer, depth int) jsontext.Value {
	if kind := text.Kind(); kind == 't' || kind == 'f' {
		return text
	} else if kind != '{' {
		m.warn(at, "this is not a schema, so any value is allowed")
		return jsontext.Value("{}")
	}
	keywords := m.members(text, at)
	if at == "" {
		m.dialect = nil
		if dialect := keywords.Get("$schema"); dialect != nil && m.check("$schema", dialect, 1) == nil {
			m.dialect = dialect
		}
	}
	var kept rawjson.Object
	loosened := map[string]bool{}
	for _, keyword := range keywords {
		before := len(m.warnings)
		if value, err := m.keyword(keyword, at.AppendToken(keyword.Name), depth); err != nil {
			m.warn(at.AppendToken(keyword.Name), "skipped, as it %v", err)
		} else {
			kept = append(kept, rawjson.Member{Name: keyword.Name, Value: value})
		}
		loosened[keyword.Name] = len(m.warnings) > before
	}
	return withoutNewRefusals(kept, loosened).Encode()
}

// withoutNewRefusals deals with the keywords that refuse more when a part of the
// schema allows more.
func withoutNewRefusals(keywords rawjson.Object, loosened map[string]bool) rawjson.Object {
	hasAnyOf := keywords.Get("anyOf") != nil
	var kept rawjson.Object
	for _, keyword := range keywords {
		switch name := keyword.Name; {
		case name == "oneOf" && loosened[name] && !hasAnyOf:
			kept = append(kept, rawjson.Member{Name: "anyOf", Value: keyword.Value})
		case (name == "oneOf" || name == "not" || name == "if") && loosened[name]:
		case name == "additionalProperties" && loosened["patternProperties"]:
		case name == "unevaluatedProperties" && (loosened["patternProperties"] || loosened["$ref"] || loosened["allOf"]):
		default:
			kept = append(kept, keyword)
		}
	}
	return kept
}

// keyword returns a keyword's value with the schemas in it mended. Its error
// completes a sentence that begins with "it".
func (m *mender) keyword(k rawjson.Member, at jsontext.Pointer, depth int) (jsontext.Value, error) {
	shape := shapeOf(k)
	switch {
	case shape != plain && depth+2 > m.maxDepth:
		return nil, fmt.Errorf("nests deeper than the limit of %d levels (--max-nesting)", m.maxDepth)
	case shape == oneSchema:
		return m.schema(k.Value, at, depth+1), nil
	case shape == schemaList:
		items := elements(k.Value)
		for i, item := range items {
			items[i] = m.schema(item, at.AppendToken(strconv.Itoa(i)), depth+2)
		}
		mended, _ := json.Marshal(items, forgiving()) // the items are JSON already
		return mended, m.check(k.Name, jsontext.Value("["+strings.Repeat("{}", min(len(items), 1))+"]"), 1)
	case shape == schemaMap:
		return m.schemaMap(k, at, depth).Encode(), nil
	case slices.Contains([]string{"$ref", "$dynamicRef", "$recursiveRef"}, k.Name):
		return k.Value, m.checkReference(k.Value)
	case !m.keepRefs && slices.Contains([]string{"$id", "id", "$anchor", "$dynamicAnchor"}, k.Name):
		return nil, errors.New("names a schema for references that cannot be followed")
	default:
		return k.Value, m.check(k.Name, k.Value, depth)
	}
}

func (m *mender) schemaMap(k rawjson.Member, at jsontext.Pointer, depth int) rawjson.Object {
	var kept rawjson.Object
	for _, p := range m.members(k.Value, at) {
		where := at.AppendToken(p.Name)
		if k.Name == "patternProperties" {
			if _, err := compilePattern(p.Name); err != nil {
				m.warn(where, "skipped, as it is not a pattern that can be compiled")
				continue
			}
		}
		if k.Name != "dependencies" || p.Value.Kind() != '[' {
			p.Value = m.schema(p.Value, where, depth+2)
		}
		kept = append(kept, p)
	}
	return kept
}

// check compiles a schema of one keyword, which leaves the rules of each draft
// to the validator.
func (m *mender) check(name string, value jsontext.Value, depth int) error {
	if value.Kind() == '"' && (name == "description" || name == "title") {
		return nil
	}
	alone := rawjson.Object{{Name: name, Value: value}}
	if m.dialect != nil && name != "$schema" {
		alone = append(alone, rawjson.Member{Name: "$schema", Value: m.dialect})
	}
	text := alone.Encode()
	key := strconv.Itoa(depth) + string(text)
	verdict, known := m.verdicts[key]
	if !known {
		_, err := compile(text, m.maxDepth-depth+1)
		if invalid, ok := errors.AsType[*invalidSchemaError](err); ok {
			verdict = fmt.Errorf("is faulty: %s", invalid.faults)
		} else if err != nil {
			verdict = fmt.Errorf("is faulty: %w", err)
		}
		m.verdicts[key] = verdict
	}
	return verdict
}

func (m *mender) checkReference(value jsontext.Value) error {
	var ref string
	if json.Unmarshal(value, &ref) != nil {
		return errors.New("is not a string")
	}
	fragment, local := strings.CutPrefix(ref, "#")
	if !local {
		return fmt.Errorf("refers to %s, but a schema must stand alone", ref)
	}
	if !m.keepRefs {
		return fmt.Errorf("refers to %s, which cannot be followed", ref)
	}
	pointer, _ := url.PathUnescape(fragment)
	if strings.HasPrefix(pointer, "/") && !m.places[jsontext.Pointer(pointer)] {
		return fmt.Errorf("refers to %s, where there is no schema", ref)
	}
	return nil
}

// schemaPlaces returns where text has a value that could be a schema.
func schemaPlaces(text jsontext.Value) map[jsontext.Pointer]bool {
	places := map[jsontext.Pointer]bool{}
	for decoder := jsontext.NewDecoder(bytes.NewBuffer(text), forgiving()); ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return places
		}
		if kind := token.Kind(); kind == '{' || kind == 't' || kind == 'f' {
			places[decoder.StackPointer()] = true
		}
	}
}

// A shape says where a keyword's value has schemas.
type shape int

const (
	plain shape = iota
	oneSchema
	schemaList
	schemaMap
)

func shapeOf(k rawjson.Member) shape {
	switch kind := k.Value.Kind(); k.Name {
	case "items", "additionalItems", "unevaluatedItems", "contains", "additionalProperties", "unevaluatedProperties",
		"propertyNames", "not", "if", "then", "else", "contentSchema":
		if kind == '{' {
			return oneSchema
		} else if kind == '[' && k.Name == "items" {
			return schemaList
		}
	case "allOf", "anyOf", "oneOf", "prefixItems":
		if kind == '[' {
			return schemaList
		}
	case "properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies":
		if kind == '{' {
			return schemaMap
		}
	}
	return plain
}

func forgiving() json.Options {
	return json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// members splits an object. Of two members with one name it keeps the last.
func (m *mender) members(object jsontext.Value, at jsontext.Pointer) rawjson.Object {
	var members rawjson.Object
	index := map[string]int{}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(object), forgiving())
	for _, err := decoder.ReadToken(); err == nil && decoder.PeekKind() == '"'; {
		var p rawjson.Member
		if err = cmp.Or(json.UnmarshalDecode(decoder, &p.Name), json.UnmarshalDecode(decoder, &p.Value)); err != nil {
			break
		}
		if i, repeated := index[p.Name]; repeated {
			m.warn(at.AppendToken(p.Name), "it is given twice, and the last was kept")
			members[i] = p
		} else {
			index[p.Name] = len(members)
			members = append(members, p)
		}
	}
	return members
}

func elements(array jsontext.Value) []jsontext.Value {
	var items []jsontext.Value
	_ = json.Unmarshal(array, &items, forgiving()) // it has been read once already
	return items
}
