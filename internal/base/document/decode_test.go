package document_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

type sample struct {
	Name    string            `json:"name"`
	Count   int               `json:"count"`
	Ratio   *float64          `json:"ratio"`
	On      bool              `json:"on"`
	Data    []byte            `json:"data"`
	Steps   []step            `json:"steps"`
	Headers map[string]string `json:"headers"`
	Any     jsontext.Value    `json:"any"`
}

// A step is written as its text alone, or as an object.
type step struct {
	Text   string `json:"text"`
	Hidden int    `json:"-"`
}

func (s *step) UnmarshalJSON(data []byte) error {
	type plain step
	switch jsontext.Value(data).Kind() {
	case '"':
		return document.Decode(data, &s.Text)
	case '{':
		return document.Decode(data, (*plain)(s))
	default:
		return document.Expected("text or an object", data)
	}
}

func wantError(t *testing.T, input string, err error, kind fault.Kind, want string) {
	t.Helper()
	if want == "" {
		t.Fatal("any error starts with the empty text")
	}
	if !fault.Is(err, kind) || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("%.200q\n gave %.200v\n want %s, of kind %d", input, err, want, kind)
	}
}

func TestMismatchNamesTheFieldAndNotTheValue(t *testing.T) {
	for input, want := range map[string]string{
		`["hunter2"]`:                     "must be an object, not a list",
		`{"name": 1.10}`:                  "name: must be text, not a number; put it in quotes",
		`{"name": {}}`:                    "name: must be text, not an object",
		`{"count": "hunter2"}`:            "count: must be a whole number, not text",
		`{"count": 1.5}`:                  "count: must be a whole number, with no point",
		`{"count": 8.0}`:                  "count: must be a whole number, with no point",
		`{"count": 99999999999999999999}`: "count: must be a whole number of ordinary size",
		`{"ratio": 1e999}`:                "ratio: must be a number of ordinary size",
		`{"ratio": true}`:                 "ratio: must be a number, not true or false",
		`{"on": "yes"}`:                   "on: must be true or false, not text",
		`{"data": "hunter2!"}`:            "data: must be text in base64",
		`{"steps": "hunter2"}`:            "steps: must be a list, not text",
		`{"steps": ["a", null]}`:          "steps[1]: must be text or an object, not empty",
		`{"steps": [{"text": []}]}`:       "steps[0].text: must be text, not a list",
		`{"steps": [{"Text": "a"}]}`:      "steps[0].Text: unknown field; the fields here are text",
		`{"headers": {"a/b": 1}}`:         "headers.a/b: must be text",
		`{"title": "hunter2"}`:            "title: unknown field; the fields here are name, count, ratio, on, data, steps, headers, any",
	} {
		wantError(t, input, document.Decode([]byte(input), &sample{}), fault.KindInvalid, want)
	}
}

func TestAsText(t *testing.T) {
	for value, want := range map[string]string{
		`"a\n\u00e9"`: "a\né", `1.10`: "1.10", `null`: "null", `{ "b" : [1e3, "<"], "a": 1 }`: `{"b":[1e3,"<"],"a":1}`,
	} {
		if got := document.AsText(jsontext.Value(value)); got != want {
			t.Errorf("%s gave %q, want %q", value, got, want)
		}
	}
}

func TestValidateName(t *testing.T) {
	for _, name := range []string{"a", "Platform Tools", "v1.2", "run_1", strings.Repeat("é", 128)} {
		if err := document.ValidateName("name", name); err != nil {
			t.Errorf("%q gave %v", name, err)
		}
	}
	for _, name := range []string{"", "a/b", "a@b", "a\nb", " a", "a\u00a0", "..", "a\xff", strings.Repeat("a", 129), "run_" + strings.Repeat("0f", 16)} {
		wantError(t, name, document.ValidateName("name", name), fault.KindInvalid, "name: ")
	}
}
