package document

import (
	"bytes"
	"errors"
	"io"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"

	"github.com/toolroom-dev/toolroom/internal/fault"
)

// parseYAML converts by hand because a schema must keep its key order and its
// numbers' digits, and errors need lines. Decoding into maps loses all three.
func parseYAML(text []byte, limits Limits) (*Source, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var root, next yaml.Node
	if err := decoder.Decode(&root); err != nil {
		return nil, yamlFault(err)
	}
	if err := decoder.Decode(&next); err == nil && next.Content[0].ShortTag() != "!!null" {
		return nil, malformed(&next, "", "a second document starts here; a file holds one")
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, yamlFault(err)
	}
	c := converter{limits: limits, lines: map[string]int{}}
	if err := c.value(root.Content[0], "", 0); err != nil {
		return nil, err
	}
	return &Source{JSON: c.out, lines: c.lines}, nil
}

func yamlFault(err error) error {
	if errors.Is(err, io.EOF) {
		return fault.New(fault.KindMalformed, "the document is empty")
	}
	if load, ok := errors.AsType[*yaml.LoadError](err); ok {
		return atLine(load.Mark.Line, fault.New(fault.KindMalformed, "not valid YAML: %s", load.Message))
	}
	return fault.New(fault.KindMalformed, "not valid YAML: %v", err)
}

func malformed(node *yaml.Node, path, message string) error {
	return &fault.Error{Kind: fault.KindMalformed, Field: path, Line: node.Line, Message: message}
}

// maxLocatedDepth bounds the paths that are kept, whose total size would
// otherwise grow with the square of the nesting.
const maxLocatedDepth = 12

type converter struct {
	limits Limits
	out    []byte
	lines  map[string]int
	merged int // members visited through <<, which may leave no trace in out
}

func (c *converter) value(node *yaml.Node, path string, depth int) error {
	if len(c.out) > c.limits.MaxBytes { // aliases can multiply a small file
		return c.limits.tooLarge()
	}
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if node.Kind == yaml.ScalarNode {
		return c.scalar(node, path)
	}
	if depth == c.limits.MaxDepth {
		return c.limits.tooDeep(node.Line)
	}
	if node.Kind == yaml.SequenceNode {
		return c.sequence(node, path, depth+1)
	}
	c.out = append(c.out, '{')
	err := c.members(node, path, depth+1, map[string]bool{})
	c.out = append(c.out, '}')
	return err
}

// locate returns the path of a child, and records its line.
func (c *converter) locate(parent, child string, line, depth int) string {
	if depth > maxLocatedDepth {
		return parent
	}
	path := fault.Join(parent, child)
	c.lines[path] = line
	return path
}

func (c *converter) sequence(node *yaml.Node, path string, depth int) error {
	c.out = append(c.out, '[')
	for i, item := range node.Content {
		if i > 0 {
			c.out = append(c.out, ',')
		}
		if err := c.value(item, c.locate(path, "["+strconv.Itoa(i)+"]", item.Line, depth), depth); err != nil {
			return err
		}
	}
	c.out = append(c.out, ']')
	return nil
}

// members writes a mapping's own members and then those that it merges in,
// leaving out the names that are written already.
func (c *converter) members(node *yaml.Node, path string, depth int, written map[string]bool) error {
	own := map[string]bool{}
	var merges []*yaml.Node
	for i := 0; i < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		switch {
		case key.Kind != yaml.ScalarNode:
			return malformed(key, path, `a value that starts with {{ needs quotes, as in "{{name}}"`)
		case key.ShortTag() == "!!merge":
			merges = append(merges, value)
		case own[key.Value]:
			return malformed(key, fault.Join(path, key.Value), "is given twice")
		case !written[key.Value]:
			if len(written) > 0 {
				c.out = append(c.out, ',')
			}
			own[key.Value], written[key.Value] = true, true
			c.quote(key.Value)
			c.out = append(c.out, ':')
			if err := c.value(value, c.locate(path, key.Value, key.Line, depth), depth); err != nil {
				return err
			}
		}
	}
	return c.merge(merges, path, depth, written)
}

func (c *converter) merge(sources []*yaml.Node, path string, depth int, written map[string]bool) error {
	for _, source := range sources {
		if source.Kind == yaml.AliasNode {
			source = source.Alias
		}
		c.merged += 1 + len(source.Content)
		var err error
		switch {
		case c.merged > c.limits.MaxBytes/8:
			err = c.limits.tooLarge()
		case depth >= c.limits.MaxDepth:
			err = c.limits.tooDeep(source.Line)
		case source.Kind == yaml.SequenceNode:
			err = c.merge(source.Content, path, depth+1, written)
		case source.Kind == yaml.MappingNode:
			err = c.members(source, path, depth+1, written)
		default:
			err = malformed(source, path, "<< takes a mapping or a list of them")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *converter) scalar(node *yaml.Node, path string) error {
	switch node.ShortTag() {
	case "!!int", "!!float", "!!bool", "!!null":
	default: // dates too stay as they were typed
		c.quote(node.Value)
		return nil
	}
	text := jsontext.Value(node.Value)
	if !text.IsValid() { // a spelling that JSON lacks, such as 0x1F, .5, True or ~
		var value any
		err := node.Decode(&value)
		if err == nil {
			text, err = json.Marshal(value)
		}
		if err != nil {
			return malformed(node, path, "is a value that JSON cannot hold; put it in quotes if it is text")
		}
	}
	c.out = append(c.out, text...)
	return nil
}

func (c *converter) quote(text string) {
	c.out, _ = jsontext.AppendQuote(c.out, text) // fails only on bytes that Text has refused
}
