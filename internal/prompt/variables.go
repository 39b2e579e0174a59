package prompt

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/document"
	"github.com/toolroom-dev/toolroom/internal/fault"
)

// Variables are the values for a prompt's {{variables}}. A string is inserted as
// it is and any other value as JSON; {{order.lines.0}} reads part of one.
type Variables map[string]jsontext.Value

var variablePattern = regexp.MustCompile(`\{\{\s*([\pL_][\pL\pM\pN_-]*(?:\.[\pL\pM\pN_-]+)*)\s*\}\}`)

// replaceVariables replaces each variable in text, once: braces in a value stay
// text. A reference to a secret is not a variable, and stays as it is written.
func replaceVariables(text string, value func(name string) string) string {
	if !strings.Contains(text, "{{") {
		return text
	}
	return variablePattern.ReplaceAllStringFunc(text, func(match string) string {
		name := strings.TrimSpace(strings.Trim(match, "{}"))
		if strings.HasPrefix(name, "secrets.") {
			return match
		}
		return value(name)
	})
}

// fill returns a copy of the document with its variables replaced.
func (d Document) fill(value func(name string) string) Document {
	d.Messages = slices.Clone(d.Messages)
	for i := range d.Messages {
		m := &d.Messages[i]
		m.Content, m.ToolCalls = slices.Clone(m.Content), slices.Clone(m.ToolCalls)
		for j := range m.Content {
			part := &m.Content[j]
			part.Text, part.URL = replaceVariables(part.Text, value), replaceVariables(part.URL, value)
		}
		for j := range m.ToolCalls {
			call := &m.ToolCalls[j]
			call.Arguments = Arguments(fillJSON(string(call.Arguments), value))
		}
	}
	d.Bindings = slices.Clone(d.Bindings)
	for i := range d.Bindings {
		binding := &d.Bindings[i]
		binding.Endpoints = slices.Clone(binding.Endpoints)
		for j := range binding.Endpoints {
			bound := &binding.Endpoints[j]
			bound.Fixed = maps.Clone(bound.Fixed)
			for _, name := range slices.Sorted(maps.Keys(bound.Fixed)) {
				bound.Fixed[name] = jsontext.Value(fillJSON(string(bound.Fixed[name]), value))
			}
		}
	}
	return d
}

// fillJSON replaces the variables in JSON text, where they can only be inside strings.
func fillJSON(text string, value func(name string) string) string {
	return replaceVariables(text, func(name string) string {
		quoted, _ := jsontext.AppendQuote(nil, value(name)) // values are valid UTF-8
		return string(quoted[1 : len(quoted)-1])
	})
}

// Variables returns the names of the document's variables, in order of first use.
func (d Document) Variables() []string {
	names, seen := []string{}, map[string]bool{}
	d.fill(func(name string) string {
		if !seen[name] {
			names, seen[name] = append(names, name), true
		}
		return ""
	})
	return names
}

// withVariables fills the document in. It stops inserting at maxBytes, as a few
// variables used many times could otherwise make a text of any size.
func (d Document) withVariables(variables Variables, maxBytes int) (Document, error) {
	values := newValueTree(variables)
	missing, inserted := map[string]bool{}, 0
	filled := d.fill(func(name string) string {
		text, ok := values.text(name)
		if !ok {
			missing[name] = true
		}
		if inserted += len(text); inserted > maxBytes {
			return ""
		}
		return text
	})
	switch names := slices.Sorted(maps.Keys(missing)); {
	case len(names) == 1:
		return d, fault.Invalid("variables."+names[0], "the prompt needs a value for {{%s}}", names[0])
	case len(names) > 1:
		return d, fault.Invalid("variables", "the prompt needs values for {{%s}}", strings.Join(names, "}}, {{"))
	case inserted > maxBytes:
		return d, fault.New(fault.KindTooLarge, "the variables add more than the limit of %d bytes to the prompt (--max-request-bytes)", maxBytes)
	default:
		return filled, nil
	}
}

// A valueTree is a JSON value that is taken apart only as far as it is read, and once.
type valueTree struct {
	value  jsontext.Value
	asText *string
	parts  map[string]*valueTree
}

func newValueTree(variables Variables) *valueTree {
	tree := &valueTree{parts: map[string]*valueTree{}}
	for name, value := range variables {
		tree.parts[name] = &valueTree{value: value}
	}
	return tree
}

// text returns the value at a path. Null counts as no value.
func (t *valueTree) text(path string) (string, bool) {
	node := t.parts[path] // a variable's own name may hold dots
	if node == nil {
		node = t
		for key := range strings.SplitSeq(path, ".") {
			if node = node.part(key); node == nil {
				return "", false
			}
		}
	}
	if node.asText == nil {
		node.asText = new(document.AsText(node.value))
	}
	return *node.asText, node.value.Kind() != 'n'
}

func (t *valueTree) part(key string) *valueTree {
	if t.parts == nil {
		var members Variables
		var items []jsontext.Value
		if json.Unmarshal(t.value, &members) != nil && json.Unmarshal(t.value, &items) == nil {
			members = Variables{}
			for i, item := range items {
				members[strconv.Itoa(i)] = item
			}
		}
		t.parts = newValueTree(members).parts
	}
	return t.parts[key]
}
