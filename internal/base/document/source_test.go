package document_test

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

var limits = document.Limits{MaxBytes: 1 << 18, MaxDepth: 20}

func parse(text string) (*document.Source, error) { return document.Parse([]byte(text), limits) }

func read(text string) (s sample, err error) {
	source, err := parse(text)
	if err != nil {
		return s, err
	}
	err = source.Decode(&s)
	return s, err
}

// savedForms returns text as it is, and in the ways that Windows programs save it.
func savedForms(t *testing.T, text string) []string {
	forms := []string{text}
	for _, e := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		form, err := e.NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		forms = append(forms, form)
	}
	return forms
}

func TestFilesSavedOnWindows(t *testing.T) {
	for _, text := range []string{
		"# a comment\nname: |\n  Tromsø\n  🌧\ncount: 2\n",
		"\n{\n\t\"name\": \"Tromsø\\n\\ud83c\\udf27\\n\",\n\t\"count\": 2\n}\n",
	} {
		for _, form := range savedForms(t, text) {
			if got, err := read(form); got.Name != "Tromsø\n🌧\n" || got.Count != 2 || err != nil {
				t.Errorf("%q gave %+v, %v", form, got, err)
			}
		}
	}
	const ansi = "count: 1\r\nname: Troms\xf8\r\n"
	_, err := parse(ansi)
	wantError(t, ansi, err, fault.KindMalformed, "line 2: the text is not UTF-8; save it as UTF-8")
}

func TestMalformedFileNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "the document is empty",
		"# nothing\n":                           "the document is empty",
		"{\"count\": 1,\n\"name\": hunter2}":    "line 2: name: not valid JSON",
		"{\"count\": 1\n\"name\": \"a\"}":       "line 2: not valid JSON",
		"{\"count\": 1,\n\"count\": 2}":         "line 2: count: not valid JSON: duplicate",
		"{\"steps\": [\n\"a\"":                  "line 2: steps: not valid JSON: it ends too early",
		"{\"count\": 1}\n\n{}":                  "line 3: not valid JSON",
		"count: 1\nname: hunter2: b\n":          "line 2: not valid YAML",
		"name: \"a\ncount: 1\n":                 "line 3: not valid YAML: found unexpected end of stream, while scanning a quoted scalar that starts on line 1",
		"steps:\n\t- a\n":                       "line 2: not valid YAML",
		"count: 1\nname: *missing\n":            "line 2: not valid YAML",
		"count: 1\nname: a\x00\n":               "line 2: not valid YAML",
		"headers:\n  a: b\n  a: c\n":            "line 3: headers.a: is given twice",
		"steps:\n  - text: {{city}}\n":          "line 2: steps[0].text: a value that starts with {{ needs quotes",
		"count: 1\n---\ncount: 2\n":             "line 2: a second document starts here",
		"count: 1\nratio: .inf\n":               "line 2: ratio: is a value that JSON cannot hold",
		"count: 1\nany: !!int '[1]'\n":          "line 2: any: is a value that JSON cannot hold",
		"any:\n  zip: [10001, 01234]\n":         "line 2: any.zip[1]: starts with a zero",
		"count: 1\nname: !include hunter2\n":    "line 2: name: starts with !",
		"count: 1\nany: !pairs [a]\n":           "line 2: any: starts with !",
		"headers:\n  a: b\n  <<: [{c: d}, e]\n": "line 3: headers: << takes a mapping",
	} {
		for _, form := range savedForms(t, text) {
			_, err := read(form)
			wantError(t, form, err, fault.KindMalformed, want)
		}
	}
}

func TestErrorNamesWhatPastingLeftBehind(t *testing.T) {
	for text, want := range map[string]string{
		"```yaml\nname: a\n```\n":      "line 1 is a Markdown fence",
		"// mine\nname: a":             "line 1 is a comment",
		"// mine\n{\"name\":\"a\"}":    "JSON has no comments",
		"{\"name\": \"a\" /* b */}":    "JSON has no comments",
		"{\"name\": \"a\",\n}":         "remove the comma",
		"{\"steps\": [\"a\", ]}":       "remove the comma",
		"{\n// mine\n\"name\": \"a\"}": "line 2: not valid JSON: invalid character '/'",
		"steps:\n\t- a\n":              "line 2 is indented with a tab",
		"name:\u00a0a\ncount: 1\n":     "line 1 has a no-break space",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func TestLocate(t *testing.T) {
	const inYAML = `# line 1
name: a
steps:
  - text: b
  -
    text: c
any:
  a.b: 1
  ab: 2
  404:
    gone: 3
`
	const inJSON = `{
"name": "a",
"steps": [
  {"text": "b"},

  {"text": "c"}], "any":
{
  "a.b": 1,
  "ab": 2,
  "404": {
    "gone": 3}}}`
	for field, line := range map[string]int{
		"name": 2, "name.first": 2, "steps": 3, "steps[0].text": 4, "steps[1]": 6, "steps[1].absent": 6, "steps[10]": 3,
		"any.a.b": 8, "any.ab": 9, "any[404].gone": 11, "any.404.gone": 11, "names": 0, "text": 0, "": 0,
	} {
		for _, form := range append(savedForms(t, inYAML), savedForms(t, inJSON)...) {
			source, err := parse(form)
			if err != nil {
				t.Fatal(err)
			}
			got, _ := errors.AsType[*fault.Error](source.Locate(fault.Invalid(field, "is wrong")))
			if want := (fault.Error{Kind: fault.KindInvalid, Field: field, Line: line, Message: "is wrong"}); *got != want {
				t.Errorf("got %q, want %q, in %.12q", got, &want, form)
			}
			if source.Locate(nil) != nil || !errors.Is(source.Locate(io.EOF), io.EOF) {
				t.Fatal("what is not a fault did not pass")
			}
		}
	}
}

func TestDecodeNamesTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"steps:\n  - a\n  - text: 5\n":                "line 3: steps[1].text: must be text",
		"{\"steps\": [\"a\",\n\n{\"text\": 5}]}":      "line 3: steps[1].text: must be text",
		"any: &a\n  b: 1\nheaders:\n  <<: *a\n  c: d": "line 2: headers.b: must be text",
	} {
		_, err := read(text)
		wantError(t, text, err, fault.KindInvalid, want)
	}
}

func TestLimits(t *testing.T) {
	for _, frame := range []string{`{"any":` + "\n" + `%s}`, "any:\n %s"} {
		nested := func(depth int) string {
			return fmt.Sprintf(frame, strings.Repeat("[", depth-1)+strings.Repeat("]", depth-1))
		}
		padded := func(size int) string { return nested(2) + strings.Repeat(" ", size-len(nested(2))) }
		for _, text := range []string{nested(limits.MaxDepth), padded(limits.MaxBytes)} {
			if _, err := read(text); err != nil {
				t.Errorf("%.40q is at the limit, and gave %v", text, err)
			}
		}
		for _, depth := range []int{limits.MaxDepth + 1, 5000} {
			_, err := parse(nested(depth))
			wantError(t, nested(depth), err, fault.KindMalformed, "line 2: the document nests deeper than the limit of 20 levels")
		}
		_, err := parse(padded(limits.MaxBytes + 1))
		wantError(t, frame, err, fault.KindTooLarge, "the document is larger than the limit of 262144 bytes")
	}
	_, err := document.ParseJSON(make([]byte, limits.MaxBytes+1), limits)
	wantError(t, "JSON", err, fault.KindTooLarge, "the document is larger")
}

func TestMemoryGrowsWithTheFileAndNotWithItsPaths(t *testing.T) {
	for _, frame := range []string{`{"%s": [%s0]}`, "? %s\n: [%s0]"} {
		allocated := func(n int) float64 {
			key := strings.Repeat("k", 10*n)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			source, err := parse(fmt.Sprintf(frame, key, strings.Repeat("0,", n)))
			if err != nil {
				t.Fatal(err)
			}
			wantError(t, frame, source.Locate(fault.Invalid(fmt.Sprintf("%s[%d]", key, n), "")), fault.KindInvalid, "line ")
			runtime.ReadMemStats(&after)
			return float64(after.TotalAlloc - before.TotalAlloc)
		}
		if growth := allocated(4000) / allocated(1000); growth > 8 {
			t.Errorf("%q: 4 times the text took %.1f times the memory", frame, growth)
		}
	}
}
