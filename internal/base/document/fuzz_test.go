package document_test

import (
	stdjson "encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// wantLocatedFault wants a fault whose line, if it has one, is in the text.
func wantLocatedFault(t *testing.T, text string, err error) {
	t.Helper()
	lines := 1
	for _, end := range []string{"\n", "\r", "\x85", "\x28", "\x29"} { // the last bytes of YAML's line breaks
		lines += strings.Count(text, end)
	}
	// An unfinished document is at fault on the line after its last.
	if problem, ok := errors.AsType[*fault.Error](err); !ok || problem.Message == "" || problem.Line < 0 || problem.Line > lines+1 {
		t.Fatalf("%q gives %#v", text, err)
	}
}

// FuzzJSON wants the standard library's verdict, but for what only we refuse.
func FuzzJSON(f *testing.F) {
	f.Add("{\"name\": \"a\\u00e9\",\n\"count\": 2, \"any\": [1.50, {\"\": null}]}")
	f.Add("{\"a\": 1,\n}")
	f.Add("[1] // more")
	f.Fuzz(func(t *testing.T, text string) {
		source, err := document.ParseJSON([]byte(text), limits)
		if err == nil {
			err = source.Decode(new(jsontext.Value))
		}
		shallow := strings.Count(text, "[")+strings.Count(text, "{") <= limits.MaxDepth && len(text) <= limits.MaxBytes
		if err == nil && !stdjson.Valid([]byte(text)) || err != nil && shallow && jsontext.Value(text).IsValid() {
			t.Fatalf("%q gives %v", text, err)
		}
		if err == nil {
			err = source.Decode(new(sample))
		}
		if err != nil {
			wantLocatedFault(t, text, err)
		}
	})
}

// FuzzYAML wants valid JSON that says what the YAML library reads, or a fault.
func FuzzYAML(f *testing.F) {
	f.Add("name: |\n  a\n  b\ncount: 0x1F\nany: [.5, ~, True, 'x', {a: !!str 1}]\n")
	f.Add("base: &b {a: 1, b: [2]}\nmore:\n  <<: [*b, {c: 3}]\n  a: 4\n? key\n: - x\n")
	f.Add("a: 1\na: 2\n---\nb: \"\\x41\n")
	f.Add("\xff\xfea\x00:\x00 \x001\x00")
	f.Fuzz(func(t *testing.T, text string) {
		source, err := parse(text)
		if err == nil {
			err = source.Decode(new(jsontext.Value))
			if _, asJSON := document.ParseJSON(source.JSON, limits); asJSON != nil {
				t.Fatalf("%q gives %s: %v", text, source.JSON, asJSON)
			}
		}
		if err != nil {
			wantLocatedFault(t, text, err)
			return
		}
		if err := source.Decode(new(sample)); err != nil {
			wantLocatedFault(t, text, err)
		}
		var ours, theirs any
		if stdjson.Unmarshal(source.JSON, &ours) == nil && yaml.Unmarshal([]byte(text), &theirs) == nil && !agree(ours, theirs) {
			t.Fatalf("%q gives %s, and the library %#v", text, source.JSON, theirs)
		}
	})
}

// agree passes over dates, binary data and keys that are not text, which we keep as typed.
func agree(ours, theirs any) bool {
	switch theirs := theirs.(type) {
	case map[string]any:
		object, ok := ours.(map[string]any)
		for key, value := range theirs {
			member, has := object[key]
			ok = ok && has && agree(member, value)
		}
		return ok && len(object) == len(theirs)
	case []any:
		list, ok := ours.([]any)
		for i, item := range theirs {
			ok = ok && i < len(list) && agree(list[i], item)
		}
		return ok && len(list) == len(theirs)
	case int, int64, uint64, float64:
		return ours == reflect.ValueOf(theirs).Convert(reflect.TypeFor[float64]()).Interface()
	case string, bool, nil:
		return ours == theirs || ours == "<<" // which the library drops where it is no key
	default:
		return true
	}
}

// FuzzLocate lays a value out with each member on a line of its own, and wants an
// error about any of them to name that line.
func FuzzLocate(f *testing.F) {
	f.Add(`{"a": [1, {"b": 2, "bc": [[3]]}], "ab": {"0": null}}`)
	f.Fuzz(func(t *testing.T, text string) {
		value := jsontext.Value(text)
		if !value.IsValid() || value.Indent() != nil || value.Kind() != '{' {
			return
		}
		for _, start := range []string{"", "---\n"} { // as JSON, and as YAML
			source, err := parse(start + string(value))
			if err != nil {
				continue
			}
			for decoder := jsontext.NewDecoder(strings.NewReader(string(value))); ; {
				token, err := decoder.ReadToken()
				if err != nil || hasUnclearName(decoder.StackPointer()) {
					break
				}
				field := document.FieldPath(decoder.StackPointer())
				want := 1 + strings.Count(start+string(value[:decoder.InputOffset()]), "\n")
				got, _ := errors.AsType[*fault.Error](source.Locate(fault.Invalid(field, "is wrong")))
				if kind := token.Kind(); field != "" && kind != '}' && kind != ']' && got.Line != want {
					t.Fatalf("%s is on line %d, not %d, of\n%s%s", field, want, got.Line, start, value)
				}
			}
		}
	})
}

// hasUnclearName reports whether a field's path would stand for another field too.
func hasUnclearName(pointer jsontext.Pointer) bool {
	for name := range pointer.Tokens() {
		if name == "" || strings.ContainsAny(name, ".[") {
			return true
		}
	}
	return false
}
