package llm

import (
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// modernize rewrites, at one level of a schema, what earlier drafts of JSON Schema allow
// and 2020-12 forbids. Providers validate a schema against 2020-12, whichever draft it
// names. It reports whether it changed anything.
func modernize(node *rawjson.Object) (changed bool) {
	if members := node.Get("items"); members.Kind() == '[' {
		modernizeTuple(node, rawjson.ParseList[jsontext.Value](members))
		changed = true
	}
	changed = modernizeBound(node, "exclusiveMinimum", "minimum") || changed
	return modernizeBound(node, "exclusiveMaximum", "maximum") || changed
}

// modernizeTuple turns a list under items into prefixItems, and additionalItems into items.
func modernizeTuple(node *rawjson.Object, members []jsontext.Value) {
	additional := node.Get("additionalItems")
	node.Remove("items", "additionalItems")
	if len(members) > 0 {
		node.Set("prefixItems", rawjson.EncodeList(members...))
	}
	if additional.Kind() == '{' {
		node.Set("items", additional)
	}
	if additional.Kind() == 'f' && node.Get("maxItems") == nil { // not "items": false, which OpenAI refuses
		node.Set("maxItems", jsontext.Value(strconv.Itoa(len(members))))
	}
}

// modernizeBound rewrites draft 4's {"minimum": 1, "exclusiveMinimum": true} as
// {"exclusiveMinimum": 1}, and likewise a maximum.
func modernizeBound(node *rawjson.Object, exclusive, inclusive string) (changed bool) {
	flag := node.Get(exclusive).Kind()
	bound := node.Get(inclusive)
	switch {
	case flag == 't' && bound != nil:
		node.Remove(inclusive)
		node.Set(exclusive, bound)
	case flag == 't', flag == 'f':
		node.Remove(exclusive)
	default:
		return false
	}
	return true
}
