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
	Name    string   `json:"name"` // the server's, whatever the model is told
	Mirrors []mirror `json:"mirrors,omitzero"`
}

// A mirror is an argument that a stateless server wants in a header as well.
type mirror struct {
	Header string   `json:"header"`
	Path   []string `json:"path"`
}

type property struct {
	Type       jsontext.Value            `json:"type"`
	Header     jsontext.Value            `json:"x-mcp-header"`
	Properties map[string]jsontext.Value `json:"properties"`
}

// mirrorsOf reads the x-mcp-header marks of a schema.
func mirrorsOf(schema jsontext.Value) ([]mirror, error) {
	mirrors, err := appendMirrors(nil, schema, nil)
	taken := map[string]bool{}
	for _, m := range mirrors {
		header := strings.ToLower(m.Header)
		if taken[header] {
			return nil, fmt.Errorf("the x-mcp-header of %s repeats another", strings.Join(m.Path, "."))
		}
		taken[header] = true
	}
	if err == nil && countMarks(schema) > len(mirrors) {
		return nil, errors.New("an x-mcp-header is not reached from the top by properties alone")
	}
	return mirrors, err
}

// inData matches a place within a value that is no schema.
var inData = regexp.MustCompile(`/(default|const|enum|examples?)/`)

// countMarks counts the marks that are anywhere in a schema.
func countMarks(schema jsontext.Value) (n int) {
	for decoder := jsontext.NewDecoder(bytes.NewReader(schema), lenient()); ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return n
		}
		if token.Kind() == '"' && token.String() == "x-mcp-header" && decoder.PeekKind() == '"' {
			if at := decoder.StackPointer(); at.LastToken() == "x-mcp-header" && !inData.MatchString(string(at)) {
				n++
			}
		}
	}
}

func appendMirrors(mirrors []mirror, schema jsontext.Value, path []string) (_ []mirror, err error) {
	var p property
	if schema.Kind() != '{' {
		return mirrors, nil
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
		case decode(p.Type, &kind) != nil || kind != "string" && kind != "integer" && kind != "boolean":
			return nil, fmt.Errorf("%s is not on a string, an integer or a boolean", where)
		}
		mirrors = append(mirrors, mirror{Header: header, Path: path})
	}
	for _, name := range slices.Sorted(maps.Keys(p.Properties)) {
		if mirrors, err = appendMirrors(mirrors, p.Properties[name], append(slices.Clip(path), name)); err != nil {
			return nil, err
		}
	}
	return mirrors, nil
}

// setMirrors copies the name and arguments to headers, but for those that are absent or null.
func (r route) setMirrors(header http.Header, arguments jsontext.Value) {
	name, _ := headerText(r.Name) // which the SDK would not encode
	header.Set("Mcp-Name", name)
	var tree any
	if len(r.Mirrors) == 0 || decode(arguments, &tree) != nil {
		return
	}
	for _, m := range r.Mirrors {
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

func headerText(value any) (string, bool) {
	switch value := value.(type) {
	case bool:
		return strconv.FormatBool(value), true
	case float64:
		return strconv.FormatInt(int64(value), 10), value == math.Trunc(value) && math.Abs(value) < 1<<53
	case string:
		const prefix, suffix = "=?base64?", "?="
		unprintable := strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' })
		if unprintable || value != strings.TrimSpace(value) || strings.HasPrefix(value, prefix) && strings.HasSuffix(value, suffix) {
			return prefix + base64.StdEncoding.EncodeToString([]byte(value)) + suffix, true
		}
		return value, true
	default:
		return "", false
	}
}
