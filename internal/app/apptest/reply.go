package apptest

import (
	"cmp"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// The wanted values that Has takes in place of "".
const (
	// Absent wants the path's last name to be missing from an object or a list that is there.
	Absent = "<absent>"
	// Empty wants a string with nothing in it.
	Empty = "<empty>"
)

// A Reply is the server's answer. Its assertions end the test if they fail, and return
// the reply, so that they can be chained.
type Reply struct {
	Status int
	Header http.Header
	Body   string

	tb      testing.TB
	request string
}

// Field returns the value at a gjson path: a string's text, or else JSON. It returns ""
// if nothing is there.
func (r Reply) Field(path string) string { return textOf(gjson.Get(r.Body, path)) }

func textOf(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	return value.Raw
}

// required is Field for a value that must be there.
func (r Reply) required(path string) string {
	r.tb.Helper()
	value := r.Field(path)
	if value == "" {
		r.tb.Fatalf("%s: the reply has no %s\n%.3000s", r.request, path, r.Body)
	}
	return value
}

// Has checks the values at gjson paths, which alternate with what is wanted there. A wanted
// value that starts with ~ need only be contained.
//
// It refuses an expectation that proves nothing: "~", which any text meets, and "", which
// a misspelt path or an unset variable would meet. Say Absent or Empty.
func (r Reply) Has(pathsAndValues ...string) Reply {
	r.tb.Helper()
	if len(pathsAndValues) == 0 || len(pathsAndValues)%2 != 0 {
		r.tb.Fatalf("%s: Has takes paths and values in pairs, not %q", r.request, pathsAndValues)
	}
	for i := 0; i < len(pathsAndValues); i += 2 {
		path, want := pathsAndValues[i], pathsAndValues[i+1]
		if want == "" || want == "~" {
			r.tb.Fatalf("%s: wanting %q at %s proves nothing; give the value, or Absent or Empty. It is %.500s", r.request, want, path, r.describe(path))
		}
		if !r.matches(path, want) {
			r.tb.Fatalf("%s: %s is %.500s, want %.500s\n%.3000s", r.request, path, r.describe(path), want, r.Body)
		}
	}
	return r
}

func (r Reply) matches(path, want string) bool {
	if part, isPart := strings.CutPrefix(want, "~"); isPart {
		return strings.Contains(r.Field(path), part)
	}
	return r.describe(path) == want
}

// describe returns what is at a path, as Has would have to be told it.
func (r Reply) describe(path string) string {
	value := gjson.Get(r.Body, path)
	if value.Exists() {
		return cmp.Or(textOf(value), Empty)
	}
	parent := gjson.Parse(r.Body)
	if dot := strings.LastIndex(path, "."); dot >= 0 {
		parent = gjson.Get(r.Body, path[:dot])
	}
	if parent.IsObject() || parent.IsArray() {
		return Absent
	}
	return "<absent, and so is what should hold it>"
}

// Refused checks that the reply is a problem with that status, and that its detail holds
// the text, which must not be empty. Under /v1, a problem has OpenAI's shape.
func (r Reply) Refused(status int, text string) Reply {
	r.tb.Helper()
	mediaType, detail := "application/problem+json", "detail"
	if strings.Contains(r.request, " //v1/") || strings.Contains(r.request, " //mcp/") {
		mediaType, detail = "application/json", "error.message"
	}
	if r.Status != status || r.Header.Get("Content-Type") != mediaType {
		r.tb.Fatalf("%s: %d as %s, want a problem with %d\n%.3000s", r.request, r.Status, r.Header.Get("Content-Type"), status, r.Body)
	}
	return r.Has(detail, "~"+text)
}

// Lacks checks that the text is nowhere in the reply, which must have a body.
func (r Reply) Lacks(text string) Reply {
	r.tb.Helper()
	if r.Body == "" {
		r.tb.Fatalf("%s: the reply has no body, so lacking %q proves nothing", r.request, text)
	}
	if strings.Contains(r.Body, text) {
		r.tb.Fatalf("%s: the reply holds %q\n%.3000s", r.request, text, r.Body)
	}
	return r
}

// Count returns the number of items in a reply that must be a list.
func (r Reply) Count() int {
	r.tb.Helper()
	items := gjson.Get(r.Body, "items")
	if !items.IsArray() {
		r.tb.Fatalf("%s: the reply is not a list\n%.3000s", r.request, r.Body)
	}
	return len(items.Array())
}

// Printed returns JSON that a program has printed as a Reply, for its assertions. what names it in a failure.
func Printed(tb testing.TB, what, text string) Reply { return Reply{Body: text, tb: tb, request: what} }
