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
	if after, _ := Parse(revised, limits); err == nil && after != nil && rawjson.Same(after.JSON, value) {
		return revised, nil
	}
	return encodeYAML(nodeOf(value)) // the change has reached an anchor, which other parts share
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

// revise returns a node for the value after, with as much as it can keep of the node for before.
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
	fresh.HeadComment, fresh.LineComment, fresh.FootComment = node.HeadComment, node.LineComment, node.FootComment
	return fresh
}

// reviseMembers takes and returns a mapping's keys and values in turn.
func reviseMembers(content []*yaml.Node, before, after rawjson.Object) (revised []*yaml.Node) {
	kept := map[string]bool{}
	for pair := range slices.Chunk(content, 2) {
		if name := pair[0].Value; after.Get(name) != nil {
			revised, kept[name] = append(revised, pair[0], revise(pair[1], before.Get(name), after.Get(name))), true
		}
	}
	for _, member := range after {
		if !kept[member.Name] {
			revised = append(revised, textNode(member.Name), nodeOf(member.Value))
		}
	}
	return revised
}

func nodeOf(value jsontext.Value) *yaml.Node {
	node := &yaml.Node{}
	switch value.Kind() {
	case '{':
		node.Kind, node.Content = yaml.MappingNode, reviseMembers(nil, nil, rawjson.ParseObject(value))
	case '[':
		node.Kind = yaml.SequenceNode
		for _, item := range rawjson.ParseList[jsontext.Value](value) {
			node.Content = append(node.Content, nodeOf(item))
		}
	case '"':
		return textNode(AsText(value))
	default:
		node.Kind, node.Value = yaml.ScalarNode, AsText(value)
	}
	return node
}

// oddStart matches a text that the encoder would not write so that it reads back the same.
var oddStart = regexp.MustCompile(`^(\s|<<$|[-+.]?\d)`)

func textNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if oddStart.MatchString(text) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
