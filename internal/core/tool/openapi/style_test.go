package openapi_test

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
)

// written returns what a request has in one location.
func written(got recorded, in string) string {
	switch in {
	case "path":
		return got.RequestURI[len("/x/"):]
	case "query":
		return got.URL.RawQuery
	case "header":
		return got.Header.Get("Color")
	default:
		return got.Header.Get("Cookie")
	}
}

func pathFor(in string) string {
	if in == "path" {
		return "/x/{color}"
	}
	return "/x"
}

func TestEveryStyleInEveryLocation(t *testing.T) {
	values := []string{`"blue"`, `["blue","black"]`, `{"R":100,"G":200}`}
	server := newRecorder(t)
	for _, tt := range []struct {
		in, settings string
		want         [3]string
	}{
		{"path", "", [3]string{"blue", "blue,black", "R,100,G,200"}},
		{"path", "style: simple, explode: true", [3]string{"blue", "blue,black", "R=100,G=200"}},
		{"path", "style: label", [3]string{".blue", ".blue,black", ".R,100,G,200"}},
		{"path", "style: label, explode: true", [3]string{".blue", ".blue.black", ".R=100.G=200"}},
		{"path", "style: matrix", [3]string{";color=blue", ";color=blue,black", ";color=R,100,G,200"}},
		{"path", "style: matrix, explode: true", [3]string{";color=blue", ";color=blue;color=black", ";R=100;G=200"}},
		{"query", "", [3]string{"color=blue", "color=blue&color=black", "R=100&G=200"}},
		{"query", "explode: false", [3]string{"color=blue", "color=blue,black", "color=R,100,G,200"}},
		{"query", "style: spaceDelimited", [3]string{"color=blue", "color=blue%20black", "color=R%20100%20G%20200"}},
		{"query", "style: pipeDelimited", [3]string{"color=blue", "color=blue%7Cblack", "color=R%7C100%7CG%7C200"}},
		{"query", "style: pipeDelimited, explode: true", [3]string{"color=blue", "color=blue&color=black", "R=100&G=200"}},
		{"query", "style: deepObject", [3]string{"color=blue", "color%5B0%5D=blue&color%5B1%5D=black", "color%5BR%5D=100&color%5BG%5D=200"}},
		{"query", "content: {application/json: {}}", [3]string{"color=%22blue%22", "color=%5B%22blue%22%2C%22black%22%5D", "color=%7B%22R%22%3A100%2C%22G%22%3A200%7D"}},
		{"header", "", [3]string{"blue", "blue,black", "R,100,G,200"}},
		{"header", "explode: true", [3]string{"blue", "blue,black", "R=100,G=200"}},
		{"header", "content: {application/json: {}}", [3]string(values)},
		{"cookie", "", [3]string{"color=blue", "color=blue; color=black", "R=100; G=200"}},
		{"cookie", "explode: false", [3]string{"color=blue", "color=blue,black", "color=R,100,G,200"}},
	} {
		found := onlyTool(t, v31+fmt.Sprintf(`paths: {"%s": {get: {parameters: [{name: color, in: %s, %s}]}}}`,
			pathFor(tt.in), tt.in, cmp.Or(tt.settings, "schema: {}")))
		for i, value := range values {
			got := server.call(t, found, `{"color":`+value+`}`)
			expect.DeepEqual(t, fmt.Sprintf("%s in a %s with {%s}", value, tt.in, tt.settings), written(got, tt.in), tt.want[i])
		}
	}
}

func TestEveryCollectionFormat(t *testing.T) {
	server := newRecorder(t)
	for format, want := range map[string]map[string]string{
		"null":  {"query": "color=a,b", "path": "a,b", "header": "a,b", "formData": "color=a,b"},
		"csv":   {"query": "color=a,b", "path": "a,b", "header": "a,b", "formData": "color=a,b"},
		"ssv":   {"query": "color=a%20b", "path": "a%20b", "header": "a b", "formData": "color=a%20b"},
		"tsv":   {"query": "color=a%09b", "path": "a%09b", "header": "a\tb", "formData": "color=a%09b"},
		"pipes": {"query": "color=a%7Cb", "path": "a%7Cb", "header": "a|b", "formData": "color=a%7Cb"},
		"multi": {"query": "color=a&color=b", "formData": "color=a&color=b"},
	} {
		for in, text := range want {
			found := onlyTool(t, v20+fmt.Sprintf(
				`paths: {"%s": {post: {parameters: [{name: color, in: %s, type: array, items: {type: string}, collectionFormat: %s}]}}}`,
				pathFor(in), in, format))
			got := server.call(t, found, `{"color":["a","b"]}`)
			expect.DeepEqual(t, format+" in "+in, got.body+written(got, in), text)
		}
	}
}

func TestValuesInAQuery(t *testing.T) {
	found := onlyTool(t, v31+`
paths:
  /x:
    get:
      parameters:
        - {name: q, in: query}
        - {name: csv, in: query, explode: false}
        - {name: raw, in: query, allowReserved: true}
        - {name: filter, in: query, style: deepObject}
`)
	server := newRecorder(t)
	for arguments, want := range map[string]string{
		`{}`:                               "",
		`{"q":null,"csv":[],"filter":{}}`:  "",
		`{"q":""}`:                         "q=",
		`{"q":false}`:                      "q=false",
		`{"q":12345678901234567890.10}`:    "q=12345678901234567890.10",
		`{"q":"a b+c&d=é#%41"}`:            "q=a%20b%2Bc%26d%3D%C3%A9%23%2541",
		`{"q":[1,null,{"a":2}]}`:           "q=1&q=%7B%22a%22%3A2%7D",
		`{"csv":["a,b","c"]}`:              "csv=a%2Cb,c",
		`{"raw":"a/b:c?d,%2F&e=f#g%"}`:     "raw=a/b:c?d,%2F%26e%3Df%23g%25",
		`{"filter":{"a":{"b":[{"c":1}]}}}`: "filter%5Ba%5D%5Bb%5D%5B0%5D%5Bc%5D=1",
		`{"csv":[2],"q":1}`:                "q=1&csv=2",
	} {
		expect.DeepEqual(t, arguments, server.call(t, found, arguments).URL.RawQuery, want)
	}
}
