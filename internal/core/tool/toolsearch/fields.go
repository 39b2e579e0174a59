package toolsearch

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Only so much of a tool is read, which bounds the time to build an index and its size.
const (
	maxFieldBytes  = 8 << 10
	maxSchemaBytes = 64 << 10
)

// A field is a part of a tool whose words have their own weight.
type field int

const (
	nameField field = iota
	endpointField
	descriptionField
	parameterNamesField
	parameterTextField // what the schema says of the parameters
	valuesField        // the values that the schema lists for them
	fieldCount
)

// fields returns the text of each of the tool's fields.
func (t Tool) fields() (texts [fieldCount]string) {
	var found [fieldCount]strings.Builder
	readSchema(t.Parameters, func(f field, text string) {
		found[f].WriteString(text)
		found[f].WriteByte('\n')
	})
	for f := range found {
		texts[f] = found[f].String()
	}
	texts[nameField] = t.Name
	texts[endpointField] = t.Endpoint
	texts[descriptionField] = t.Description
	for f, text := range texts {
		texts[f] = cut(text, maxFieldBytes)
	}
	return texts
}

// readSchema calls add with each text of a JSON Schema that is about the tool, at any depth.
// It stops quietly where the JSON ends or is broken.
func readSchema(schema jsontext.Value, add func(field, string)) {
	schema = schema[:min(len(schema), maxSchemaBytes)]
	decoder := jsontext.NewDecoder(bytes.NewBuffer(schema), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var keywords []string // for each open object or array, the keyword whose value it is
	var keyword string    // whose value comes next; empty if that is a property's schema
	for {
		container, read := decoder.StackIndex(decoder.StackDepth())
		token, err := decoder.ReadToken()
		if err != nil {
			return
		}
		if container == '[' {
			keyword = keywords[len(keywords)-1]
		}
		isName := container == '{' && read%2 == 0
		switch kind := token.Kind(); {
		case kind == '{', kind == '[':
			keywords = append(keywords, keyword)
		case kind == '}', kind == ']':
			keywords = keywords[:len(keywords)-1]
		case isName && keywords[len(keywords)-1] == "properties":
			add(parameterNamesField, token.String())
			keyword = ""
		case isName:
			keyword = token.String()
		case kind != '"':
		case keyword == "description":
			add(parameterTextField, token.String())
		case keyword == "enum", keyword == "const":
			add(valuesField, token.String())
		}
	}
}
