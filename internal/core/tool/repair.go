package tool

import (
	"bytes"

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

// anyObject is the schema that stands in for one that cannot be repaired.
const anyObject = `{"type":"object"}`

// RepairSchema makes a third party's schema acceptable to a Compiler with this maxDepth.
// Discovery calls it, so that one faulty keyword does not cost a whole tool.
//
// It drops what is faulty, so the result allows more than the author meant, never less, and
// the backend has the last word on the arguments. Everything else keeps its order and its
// digits, and a schema that compiles is returned as it is. Each warning's location is a JSON
// Pointer into the schema.
func RepairSchema(schema jsontext.Value, maxDepth int) (jsontext.Value, []Warning) {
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
	if errors.Is(err, errTooManySubschemas) {
		return anyArguments(err)
	}
	schema = schema.Clone()
	_ = schema.Format(lenientOptions()) // it replaces broken characters; any other fault shows below
	r := repairer{maxDepth: maxDepth, validated: map[string]error{}}
	// A second pass finds the references to what the first has skipped. The
	// last gives up on references altogether.
	for _, keepRefs := range []bool{true, true, false} {
		r.keepRefs = keepRefs
		r.targets = schemaPointers(schema)
		schema = r.schema(schema, "", 1)
		if _, err = compile(schema, maxDepth); err == nil {
			return schema, r.warnings
		}
	}
	return anyArguments(err)
}

// anyArguments is the result of RepairSchema for a schema that it gives up on.
func anyArguments(err error) (jsontext.Value, []Warning) {
	return jsontext.Value(anyObject), []Warning{{Message: fmt.Sprintf("the schema cannot be used (%v), so any arguments are allowed", err)}}
}

// A repairer rewrites one schema, keyword by keyword, and collects the warnings.
type repairer struct {
	targets   map[jsontext.Pointer]bool // what a reference may point at
	dialect   jsontext.Value            // the root's $schema, if it is one that we know
	maxDepth  int
	keepRefs  bool             // false in the last pass, which drops every reference
	validated map[string]error // the results of validateKeyword, as keywords repeat a great deal
	warnings  []Warning
}

func (r *repairer) warn(at jsontext.Pointer, format string, args ...any) {
	r.warnings = append(r.warnings, Warning{Location: string(at), Message: fmt.Sprintf(format, args...)})
}

// schema returns the repaired form of the schema at a pointer, depth levels down.
func (r *repairer) schema(text jsontext.Value, at jsontext.Pointer, depth int) jsontext.Value {
	kind := text.Kind()
	if kind == 't' || kind == 'f' {
		return text
	}
	if kind != '{' {
		r.warn(at, "this is not a schema, so any value is allowed")
		return jsontext.Value("{}")
	}
	keywords := r.members(text, at)
	if at == "" {
		r.readDialect(keywords)
	}
	var kept rawjson.Object
	loosened := map[string]bool{}
	for _, keyword := range keywords {
		warningsBefore := len(r.warnings)
		if value, err := r.keyword(keyword, at.AppendToken(keyword.Name), depth); err != nil {
			r.warn(at.AppendToken(keyword.Name), "skipped, as it %v", err)
		} else {
			kept = append(kept, rawjson.Member{Name: keyword.Name, Value: value})
		}
		loosened[keyword.Name] = len(r.warnings) > warningsBefore
	}
	return withoutNewRefusals(kept, loosened).Encode()
}

// readDialect notes which draft the root names, so that each keyword is validated by its rules.
func (r *repairer) readDialect(root rawjson.Object) {
	r.dialect = nil
	dialect := root.Get("$schema")
	if dialect == nil {
		return
	}
	if r.validateKeyword("$schema", dialect, 1) == nil {
		r.dialect = dialect
	}
}

// withoutNewRefusals keeps a repair from refusing a value that the author allowed. loosened
// names the keywords that were dropped, or that now allow more. A loosened oneOf becomes an
// anyOf where it can, since its alternatives may now overlap.
func withoutNewRefusals(keywords rawjson.Object, loosened map[string]bool) rawjson.Object {
	canBecomeAnyOf := loosened["oneOf"] && keywords.Get("anyOf") == nil
	var kept rawjson.Object
	for _, keyword := range keywords {
		switch {
		case keyword.Name == "oneOf" && canBecomeAnyOf:
			kept = append(kept, rawjson.Member{Name: "anyOf", Value: keyword.Value})
		case !refusesMore(keyword.Name, loosened):
			kept = append(kept, keyword)
		}
	}
	return kept
}

// refusesMore reports whether a keyword has become stricter because others were loosened.
func refusesMore(keyword string, loosened map[string]bool) bool {
	switch keyword {
	case "oneOf", "not", "if":
		return loosened[keyword]
	case "additionalProperties":
		return loosened["patternProperties"]
	case "unevaluatedProperties":
		return loosened["patternProperties"] || loosened["$ref"] || loosened["allOf"]
	default:
		return false
	}
}

// keyword returns a keyword's value with the schemas in it repaired. Its error
// completes a sentence that begins with "it".
func (r *repairer) keyword(k rawjson.Member, at jsontext.Pointer, depth int) (jsontext.Value, error) {
	shape := shapeOf(k)
	switch {
	case shape != noSchemas && depth+2 > r.maxDepth:
		return nil, fmt.Errorf("nests deeper than the limit of %d levels (--max-nesting)", r.maxDepth)
	case shape == oneSchema:
		return r.schema(k.Value, at, depth+1), nil
	case shape == schemaList:
		return r.schemaList(k, at, depth)
	case shape == schemaMap:
		return r.schemaMap(k, at, depth).Encode(), nil
	case slices.Contains([]string{"$ref", "$dynamicRef", "$recursiveRef"}, k.Name):
		return k.Value, r.validateReference(k.Value)
	case !r.keepRefs && slices.Contains([]string{"$id", "id", "$anchor", "$dynamicAnchor"}, k.Name):
		return nil, errors.New("names a schema for references that cannot be followed")
	default:
		return k.Value, r.validateKeyword(k.Name, k.Value, depth)
	}
}

// schemaList repairs each schema of a keyword such as allOf. Its error says that the draft
// does not allow the list itself, as when it is empty.
func (r *repairer) schemaList(k rawjson.Member, at jsontext.Pointer, depth int) (jsontext.Value, error) {
	var items []jsontext.Value
	_ = json.Unmarshal(k.Value, &items, lenientOptions()) // it has been read once already
	for i, item := range items {
		items[i] = r.schema(item, at.AppendToken(strconv.Itoa(i)), depth+2)
	}
	repaired, _ := json.Marshal(items, lenientOptions()) // the items are JSON already

	// The items are sound now, so one empty schema can stand for them all.
	outline := jsontext.Value("[{}]")
	if len(items) == 0 {
		outline = jsontext.Value("[]")
	}
	return repaired, r.validateKeyword(k.Name, outline, 1)
}

// schemaMap repairs each schema of a keyword such as properties.
func (r *repairer) schemaMap(k rawjson.Member, at jsontext.Pointer, depth int) rawjson.Object {
	var kept rawjson.Object
	for _, p := range r.members(k.Value, at) {
		where := at.AppendToken(p.Name)
		if k.Name == "patternProperties" {
			if _, err := CompilePattern(p.Name); err != nil {
				r.warn(where, "skipped, as it is not a pattern that can be compiled")
				continue
			}
		}
		isListOfNames := k.Name == "dependencies" && p.Value.Kind() == '['
		if !isListOfNames {
			p.Value = r.schema(p.Value, where, depth+2)
		}
		kept = append(kept, p)
	}
	return kept
}

// validateKeyword returns why a keyword is faulty, or nil. It compiles a schema of that
// keyword alone, which leaves the rules of each draft to the validator.
func (r *repairer) validateKeyword(name string, value jsontext.Value, depth int) error {
	isProse := name == "description" || name == "title"
	if isProse && value.Kind() == '"' {
		return nil
	}
	alone := rawjson.Object{{Name: name, Value: value}}
	if r.dialect != nil && name != "$schema" {
		alone = append(alone, rawjson.Member{Name: "$schema", Value: r.dialect})
	}
	text := alone.Encode()
	key := strconv.Itoa(depth) + string(text)
	if err, known := r.validated[key]; known {
		return err
	}
	_, err := compile(text, r.maxDepth-depth+1)
	if invalid, ok := errors.AsType[*invalidSchemaError](err); ok {
		err = fmt.Errorf("is faulty: %s", invalid.violations)
	} else if err != nil {
		err = fmt.Errorf("is faulty: %w", err)
	}
	r.validated[key] = err
	return err
}

// validateReference returns why a reference must be dropped, or nil. It takes a reference to
// an anchor on trust: if that is wrong, the schema does not compile and the last pass drops
// it.
func (r *repairer) validateReference(value jsontext.Value) error {
	var ref string
	if json.Unmarshal(value, &ref) != nil {
		return errors.New("is not a string")
	}
	fragment, local := strings.CutPrefix(ref, "#")
	if !local {
		return fmt.Errorf("refers to %s, but a schema must stand alone", ref)
	}
	if !r.keepRefs {
		return fmt.Errorf("refers to %s, which cannot be followed", ref)
	}
	pointer, _ := url.PathUnescape(fragment)
	if strings.HasPrefix(pointer, "/") && !r.targets[jsontext.Pointer(pointer)] {
		return fmt.Errorf("refers to %s, where there is no schema", ref)
	}
	return nil
}

// schemaPointers returns where text has a value that could be a schema.
func schemaPointers(text jsontext.Value) map[jsontext.Pointer]bool {
	targets := map[jsontext.Pointer]bool{}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), lenientOptions())
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return targets
		}
		if kind := token.Kind(); kind == '{' || kind == 't' || kind == 'f' {
			targets[decoder.StackPointer()] = true
		}
	}
}

// A shape says where a keyword's value has schemas.
type shape int

const (
	noSchemas shape = iota
	oneSchema
	schemaList
	schemaMap
)

// shapeOf goes by a keyword's name and the kind of its value. A value of the wrong kind has no
// schemas, and is left for validateKeyword to refuse.
func shapeOf(k rawjson.Member) shape {
	switch kind := k.Value.Kind(); k.Name {
	case "items", "additionalItems", "unevaluatedItems", "contains", "additionalProperties", "unevaluatedProperties",
		"propertyNames", "not", "if", "then", "else", "contentSchema":
		if kind == '{' {
			return oneSchema
		}
		if kind == '[' && k.Name == "items" {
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
	return noSchemas
}

// lenientOptions let a decoder read what a repair can put right: repeated names and broken
// UTF-8.
func lenientOptions() json.Options {
	return json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// members splits an object. Of two members with one name it keeps the last.
func (r *repairer) members(object jsontext.Value, at jsontext.Pointer) rawjson.Object {
	var members rawjson.Object
	index := map[string]int{}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(object), lenientOptions())
	if _, err := decoder.ReadToken(); err != nil {
		return nil
	}
	for decoder.PeekKind() == '"' {
		var p rawjson.Member
		if err := json.UnmarshalDecode(decoder, &p.Name); err != nil {
			break
		}
		if err := json.UnmarshalDecode(decoder, &p.Value); err != nil {
			break
		}
		if i, repeated := index[p.Name]; repeated {
			r.warn(at.AppendToken(p.Name), "it is given twice, and the last was kept")
			members[i] = p
		} else {
			index[p.Name] = len(members)
			members = append(members, p)
		}
	}
	return members
}
