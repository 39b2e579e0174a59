package llm

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// modernize respells, at one level of a schema, what earlier drafts of JSON Schema
// allow and 2020-12 forbids. Providers check a schema against that draft, whichever
// it names. It reports whether it changed anything.
func modernize(node *rawjson.Object) (changed bool) {
	if members := node.Get("items"); members.Kind() == '[' {
		modernizeTuple(node, rawjson.ParseList[jsontext.Value](members))
		changed = true
	}
	changed = modernizeBound(node, "exclusiveMinimum", "minimum") || changed
	return modernizeBound(node, "exclusiveMaximum", "maximum") || changed
}

func modernizeTuple(node *rawjson.Object, members []jsontext.Value) {
	rest := node.Get("additionalItems")
	node.Remove("items", "additionalItems")
	if len(members) > 0 {
		node.Set("prefixItems", rawjson.EncodeList(members...))
	}
	if rest.Kind() == '{' {
		node.Set("items", rest)
	}
	if rest.Kind() == 'f' && node.Get("maxItems") == nil { // not "items": false, which OpenAI refuses
		node.Set("maxItems", jsontext.Value(strconv.Itoa(len(members))))
	}
}

// modernizeBound moves a bound into the keyword that in draft 4 only marks it as exclusive.
func modernizeBound(node *rawjson.Object, exclusive, inclusive string) (changed bool) {
	mark, bound := node.Get(exclusive).Kind(), node.Get(inclusive)
	switch {
	case mark == 't' && bound != nil:
		node.Remove(inclusive)
		node.Set(exclusive, bound)
	case mark == 't', mark == 'f':
		node.Remove(exclusive)
	default:
		return false
	}
	return true
}

// redirect makes node's $ref follow a target that the rules move or rename, and
// reports whether it had to.
func (r schemaRules) redirect(node *rawjson.Object) (changed bool) {
	before := localPath(node.Get("$ref"))
	path := slices.Clone(before)
	for i := 0; i < len(path); i++ {
		next := ""
		if i+1 < len(path) {
			next = path[i+1]
		}
		_, notIndex := strconv.Atoi(next)
		switch keyword := path[i]; {
		case keyword == "properties" && next != "":
			path[i+1] = r.properties.onWire(next)
			i++
		case slices.Contains(namingKeywords, keyword):
			i++
		case keyword == "items" && notIndex == nil:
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

// pointerTo spells a path as a JSON pointer.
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
	fragment, local := strings.CutPrefix(string(text), "#")
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	if pointer := jsontext.Pointer(fragment); local && pointer.IsValid() {
		return slices.AppendSeq([]string{}, pointer.Tokens())
	}
	return nil
}
