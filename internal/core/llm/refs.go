package llm

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// rewriteRef changes node's $ref if the rules move or rename what it points at, and reports
// whether it did.
func (r schemaRules) rewriteRef(node *rawjson.Object) (changed bool) {
	before := localPath(node.Get("$ref"))
	path := slices.Clone(before)
	for i := 0; i < len(path); i++ {
		next := ""
		if i+1 < len(path) {
			next = path[i+1]
		}
		_, err := strconv.Atoi(next)
		nextIsIndex := err == nil
		switch keyword := path[i]; {
		case keyword == "properties" && next != "":
			path[i+1] = r.properties.onWire(next)
			i++
		case slices.Contains(namingKeywords, keyword):
			i++ // the next step is a name, even if it reads like a keyword
		case keyword == "items" && nextIsIndex:
			path[i] = "prefixItems"
		case keyword == "additionalItems":
			path[i] = "items"
		}
	}
	if slices.Equal(path, before) {
		return false
	}
	node.Set("$ref", rawjson.Quote((&url.URL{Fragment: pointerTo(path)}).String()))
	return true
}

// pointerTo returns a path as a JSON pointer.
func pointerTo(path []string) string {
	var pointer strings.Builder
	for _, step := range path {
		pointer.WriteString(string(jsontext.Pointer("").AppendToken(step)))
	}
	return pointer.String()
}

// localPath returns the steps from a schema's root to the target of a $ref. It is
// nil if the reference is not a pointer into the same schema, and empty for the root.
func localPath(ref jsontext.Value) []string {
	text, _ := jsontext.AppendUnquote(nil, ref) // what is not a string refers to nothing
	fragment, isLocal := strings.CutPrefix(string(text), "#")
	if !isLocal {
		return nil
	}
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	pointer := jsontext.Pointer(fragment)
	if !pointer.IsValid() {
		return nil
	}
	return slices.AppendSeq([]string{}, pointer.Tokens())
}
