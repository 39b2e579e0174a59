package mcptool

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/http/httpguts"
)

// A route is what a call needs to know of its tool. Its JSON form is stored.
type route struct {
	Name            string           `json:"name"` // the server's, whatever the model is told
	HeaderArguments []headerArgument `json:"mirrors,omitzero"`
}

// A headerArgument is an argument that a stateless server wants in a header as well as in
// the body. Its schema says so with x-mcp-header. Its JSON form is stored.
type headerArgument struct {
	Header string   `json:"header"`
	Path   []string `json:"path"` // the names of the properties that lead to it
}

// A property is what is read of a schema to find its header arguments.
type property struct {
	Type       jsontext.Value            `json:"type"`
	Header     jsontext.Value            `json:"x-mcp-header"`
	Properties map[string]jsontext.Value `json:"properties"`
}

// headerArgumentsOf reads the x-mcp-header marks of a schema. It refuses marks that a client
// cannot honour.
func headerArgumentsOf(schema jsontext.Value) ([]headerArgument, error) {
	headerArguments, err := appendHeaderArguments(nil, schema, nil)
	if err != nil {
		return nil, err
	}
	taken := map[string]bool{}
	for _, m := range headerArguments {
		header := strings.ToLower(m.Header)
		if taken[header] {
			return nil, fmt.Errorf("the x-mcp-header of %s repeats another", strings.Join(m.Path, "."))
		}
		taken[header] = true
	}
	if countMarks(schema) > len(headerArguments) {
		return nil, errors.New("an x-mcp-header is not reached from the top by properties alone")
	}
	return headerArguments, nil
}

// inData matches a JSON Pointer into a part of a schema that is data, where x-mcp-header is
// no mark.
var inData = regexp.MustCompile(`/(default|const|enum|examples?)/`)

// countMarks counts the marks that are anywhere in a schema.
func countMarks(schema jsontext.Value) (n int) {
	for decoder := jsontext.NewDecoder(bytes.NewReader(schema), lenient()); ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return n
		}
		looksLikeMark := token.Kind() == '"' && token.String() == "x-mcp-header" && decoder.PeekKind() == '"'
		if !looksLikeMark {
			continue
		}
		at := decoder.StackPointer()
		if at.LastToken() == "x-mcp-header" && !inData.MatchString(string(at)) {
			n++
		}
	}
}

// appendHeaderArguments adds those of the schema at path, and of its properties.
func appendHeaderArguments(headerArguments []headerArgument, schema jsontext.Value, path []string) (_ []headerArgument, err error) {
	var p property
	if schema.Kind() != '{' {
		return headerArguments, nil
	}
	if err := decode(schema, &p); err != nil {
		return nil, err
	}
	if p.Header != nil && path != nil {
		var header, kind string
		where := "the x-mcp-header of " + strings.Join(path, ".")
		switch {
		case decode(p.Header, &header) != nil || !httpguts.ValidHeaderFieldName(header):
			return nil, fmt.Errorf("%s is not a header's name", where)
		case decode(p.Type, &kind) != nil || !slices.Contains([]string{"string", "integer", "boolean"}, kind):
			return nil, fmt.Errorf("%s is not on a string, an integer or a boolean", where)
		}
		headerArguments = append(headerArguments, headerArgument{Header: header, Path: path})
	}
	for _, name := range slices.Sorted(maps.Keys(p.Properties)) {
		if headerArguments, err = appendHeaderArguments(headerArguments, p.Properties[name], append(slices.Clip(path), name)); err != nil {
			return nil, err
		}
	}
	return headerArguments, nil
}

// setHeaders copies the tool's name and its header arguments to headers. It leaves out an
// argument that is absent or null.
func (r route) setHeaders(header http.Header, arguments jsontext.Value) {
	name, _ := headerText(r.Name) // which the SDK would not encode
	header.Set("Mcp-Name", name)
	var tree any
	if len(r.HeaderArguments) == 0 || decode(arguments, &tree) != nil {
		return
	}
	for _, m := range r.HeaderArguments {
		value := tree
		for _, name := range m.Path {
			object, _ := value.(map[string]any)
			value = object[name]
		}
		if text, ok := headerText(value); ok {
			header.Set("Mcp-Param-"+m.Header, text)
		}
	}
}

// headerText returns a value as MCP writes it in a header, and whether it can be written
// there.
func headerText(value any) (string, bool) {
	switch value := value.(type) {
	case bool:
		return strconv.FormatBool(value), true
	case float64:
		return strconv.FormatInt(int64(value), 10), value == math.Trunc(value) && math.Abs(value) < 1<<53
	case string:
		const prefix, suffix = "=?base64?", "?="
		unprintable := strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' })
		looksEncoded := strings.HasPrefix(value, prefix) && strings.HasSuffix(value, suffix)
		if unprintable || looksEncoded || value != strings.TrimSpace(value) {
			return prefix + base64.StdEncoding.EncodeToString([]byte(value)) + suffix, true
		}
		return value, true
	default:
		return "", false
	}
}
