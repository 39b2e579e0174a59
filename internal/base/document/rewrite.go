package document

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// Rewrite returns the text of a file, changed to hold a value. JSON stays JSON. YAML
// keeps its comments, and the order and style of whatever has not changed.
func Rewrite(text []byte, value jsontext.Value, limits Limits) ([]byte, error) {
	before, err := Parse(text, limits)
	if err != nil {
		return nil, err
	}
	if jsontext.Value(text).IsValid() {
		indented := value.Clone()
		err := indented.Indent(jsontext.WithIndent("  "))
		return append(indented, '\n'), err
	}
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil {
		return nil, err
	}
	root.Content[0] = revise(root.Content[0], before.JSON, value)
	revised, err := encodeYAML(&root)
	if err == nil && parsesAs(revised, value, limits) {
		return revised, nil
	}
	// The change has reached an anchor that other parts of the file share, so the file is written afresh.
	return encodeYAML(nodeOf(value))
}

// parsesAs reports whether text is a document that holds value.
func parsesAs(text []byte, value jsontext.Value, limits Limits) bool {
	source, err := Parse(text, limits)
	return err == nil && rawjson.Same(source.JSON, value)
}

func encodeYAML(node *yaml.Node) ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(node); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return text.Bytes(), err
}

// revise takes the node that holds the value before, and returns one that holds the value after. It
// reuses, and may change, as much of the node as it can, since comments and style are kept there.
func revise(node *yaml.Node, before, after jsontext.Value) *yaml.Node {
	switch {
	case rawjson.Same(before, after):
		return node
	case node.Kind == yaml.MappingNode && after.Kind() == '{':
		node.Content = reviseMembers(node.Content, rawjson.ParseObject(before), rawjson.ParseObject(after))
		return node
	case node.Kind == yaml.SequenceNode && after.Kind() == '[':
		old, items := rawjson.ParseList[jsontext.Value](before), rawjson.ParseList[jsontext.Value](after)
		node.Content = node.Content[:min(len(old), len(items))]
		for i, item := range items {
			if i < len(old) {
				node.Content[i] = revise(node.Content[i], old[i], item)
			} else {
				node.Content = append(node.Content, nodeOf(item))
			}
		}
		return node
	}
	fresh := nodeOf(after)
	fresh.HeadComment = node.HeadComment
	fresh.LineComment = node.LineComment
	fresh.FootComment = node.FootComment
	return fresh
}

// reviseMembers is revise for a mapping's content, in which keys and values alternate. Members that stay
// keep their order, and new ones follow them.
func reviseMembers(content []*yaml.Node, before, after rawjson.Object) (revised []*yaml.Node) {
	kept := map[string]bool{}
	for pair := range slices.Chunk(content, 2) {
		key, value := pair[0], pair[1]
		if after.Get(key.Value) == nil {
			continue
		}
		kept[key.Value] = true
		revised = append(revised, key, revise(value, before.Get(key.Value), after.Get(key.Value)))
	}
	for _, member := range after {
		if !kept[member.Name] {
			revised = append(revised, textNode(member.Name), nodeOf(member.Value))
		}
	}
	return revised
}

// nodeOf converts JSON to YAML, with its members in order and its numbers as written.
func nodeOf(value jsontext.Value) *yaml.Node {
	node := &yaml.Node{}
	switch value.Kind() {
	case '{':
		node.Kind = yaml.MappingNode
		node.Content = reviseMembers(nil, nil, rawjson.ParseObject(value))
	case '[':
		node.Kind = yaml.SequenceNode
		for _, item := range rawjson.ParseList[jsontext.Value](value) {
			node.Content = append(node.Content, nodeOf(item))
		}
	case '"':
		return textNode(AsText(value))
	default:
		node.Kind = yaml.ScalarNode
		node.Value = AsText(value)
	}
	return node
}

// needsQuotes matches a string that would not read back the same in the style that the encoder picks for
// it.
var needsQuotes = regexp.MustCompile(`^(\s|<<$|[-+.]?\d)`)

func textNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if needsQuotes.MatchString(text) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
