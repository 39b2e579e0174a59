package document

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// parseYAML converts YAML to JSON. It walks the parser's nodes because a schema must keep the order of its
// keys and the digits of its numbers, and errors need lines. Decoding into maps loses all three.
func parseYAML(text []byte, limits Limits) (*Source, error) {
	if countSeparators(text) > limits.maxValues() {
		return nil, limits.tooMany("commas, colons, dashes and brackets")
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var root yaml.Node
	if err := decoder.Decode(&root); err != nil {
		return nil, yamlFault(text, err, limits)
	}
	c := converter{limits: limits}
	var second yaml.Node
	switch err := decoder.Decode(&second); {
	case errors.Is(err, io.EOF):
	case err != nil:
		return nil, yamlFault(text, err, limits)
	case second.Content[0].ShortTag() != "!!null": // a final --- starts an empty document, which does no harm
		return nil, c.malformed(&second, "a second document starts here; a file holds one")
	}
	if err := c.value(root.Content[0], 0); err != nil {
		return nil, err
	}
	return &Source{JSON: c.out, marks: c.marks}, nil
}

// countSeparators estimates a text's number of values by the characters that can start one, even where
// they are inside a string. The parser builds its whole tree before it returns any of it, so the limit on
// values has to be applied to this count first.
func countSeparators(text []byte) (n int) {
	for i, char := range text {
		switch char {
		case ',', '[', '{':
			n++
		case ':', '-', '?':
			if i+1 == len(text) || text[i+1] <= ' ' || text[i+1] >= utf8.RuneSelf { // some line breaks are not ASCII
				n++
			}
		}
	}
	return n
}

// A converter writes the JSON for a tree of YAML nodes. It is not used again after an error.
type converter struct {
	limits Limits
	out    []byte
	marks  []lineMark
	path   []string // the steps from the root to the value being written
	values int      // written so far
	merged int      // members visited through <<, which take time even if none of them is written
}

// malformed returns a fault about the value being written, on the node's line.
func (c *converter) malformed(node *yaml.Node, message string) error {
	problem := &fault.Error{Kind: fault.KindMalformed, Line: node.Line, Message: message}
	for _, step := range c.path {
		problem.Field = fault.Join(problem.Field, step)
	}
	return problem
}

// enter begins a child of the value being written, and records the line that it came from. leave ends it.
func (c *converter) enter(step string, line int) {
	c.path = append(c.path, step)
	if len(c.marks) == 0 || c.marks[len(c.marks)-1].line != line {
		c.marks = append(c.marks, lineMark{offset: len(c.out), line: line})
	}
}

func (c *converter) leave() { c.path = c.path[:len(c.path)-1] }

// unalias returns the node that an alias refers to, and any other node as it is.
func unalias(node *yaml.Node) *yaml.Node { return cmp.Or(node.Alias, node) }

// value writes a node that is inside depth lists and mappings. It applies the limits after each value,
// because aliases can multiply a small file.
func (c *converter) value(node *yaml.Node, depth int) error {
	if err := c.write(unalias(node), depth); err != nil {
		return err
	}
	if len(c.out) > c.limits.MaxBytes {
		return c.limits.tooLarge()
	}
	c.values++
	return c.limits.ValidateCount(c.values)
}

func (c *converter) write(node *yaml.Node, depth int) error {
	switch {
	case !strings.HasPrefix(node.ShortTag(), "!!"):
		return c.malformed(node, "starts with !, which YAML takes for a tag; put it in quotes if it is text")
	case node.Kind == yaml.ScalarNode:
		return c.scalar(node)
	case depth >= c.limits.MaxDepth:
		return c.limits.tooDeep(node.Line)
	case node.Kind == yaml.SequenceNode:
		return c.sequence(node, depth+1)
	default:
		return c.mapping(node, depth+1)
	}
}

func (c *converter) mapping(node *yaml.Node, depth int) error {
	c.out = append(c.out, '{')
	err := c.members(node, depth, map[string]bool{})
	c.out = append(c.out, '}')
	return err
}

func (c *converter) sequence(node *yaml.Node, depth int) error {
	c.out = append(c.out, '[')
	for i, item := range node.Content {
		if i > 0 {
			c.out = append(c.out, ',')
		}
		c.enter("["+strconv.Itoa(i)+"]", item.Line)
		if err := c.value(item, depth); err != nil {
			return err
		}
		c.leave()
	}
	c.out = append(c.out, ']')
	return nil
}

// members writes a mapping's own members and then those that it merges in,
// leaving out the names that are written already.
func (c *converter) members(node *yaml.Node, depth int, written map[string]bool) error {
	own := map[string]bool{}
	var merges []*yaml.Node
	for i := 0; i < len(node.Content); i += 2 {
		key, value := unalias(node.Content[i]), node.Content[i+1]
		switch {
		case key.Kind != yaml.ScalarNode:
			return c.malformed(key, `a value that starts with {{ needs quotes, as in "{{name}}"`)
		case key.ShortTag() == "!!merge":
			merges = append(merges, value)
		case own[key.Value] && !c.limits.KeepRepeats:
			c.enter(key.Value, key.Line)
			return c.malformed(key, "is given twice")
		case own[key.Value] || !written[key.Value]:
			if len(written) > 0 {
				c.out = append(c.out, ',')
			}
			own[key.Value] = true
			written[key.Value] = true
			c.enter(key.Value, key.Line)
			c.quote(key.Value)
			c.out = append(c.out, ':')
			if err := c.value(value, depth); err != nil {
				return err
			}
			c.leave()
		}
	}
	return c.merge(merges, depth, written)
}

// merge writes the members of the mappings that << keys refer to. Of two with the same name, the earlier
// wins.
func (c *converter) merge(sources []*yaml.Node, depth int, written map[string]bool) error {
	for _, source := range sources {
		source = unalias(source)
		c.merged += 1 + len(source.Content)
		var err error
		switch {
		case c.merged > c.limits.MaxBytes/8:
			err = c.limits.tooLarge()
		case depth >= c.limits.MaxDepth:
			err = c.limits.tooDeep(source.Line)
		case source.Kind == yaml.SequenceNode:
			err = c.merge(source.Content, depth+1, written)
		case source.Kind == yaml.MappingNode:
			err = c.members(source, depth+1, written)
		default:
			err = c.malformed(source, "<< takes a mapping or a list of them")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// leadingZero matches 010, which is 8 or 10 by the version of YAML, and is most
// likely a code whose zero matters.
var leadingZero = regexp.MustCompile(`^[-+]?0\d`)

// scalar writes a string, a number, a boolean or null. Where JSON has the same spelling, that is kept.
func (c *converter) scalar(node *yaml.Node) error {
	switch node.ShortTag() {
	case "!!int", "!!float", "!!bool", "!!null":
	default: // a date too stays as it was typed
		c.quote(node.Value)
		return nil
	}
	text := jsontext.Value(node.Value)
	if text.IsValid() && !bytes.ContainsAny(text, `"[{`) {
		c.out = append(c.out, text...)
		return nil
	}
	if leadingZero.Match(text) {
		return c.malformed(node, "starts with a zero; put it in quotes if it is text, or leave the zero out")
	}
	text, err := respell(node)
	if err != nil {
		return c.malformed(node, "is a value that JSON cannot hold; put it in quotes if it is text")
	}
	c.out = append(c.out, text...)
	return nil
}

// respell returns the JSON for a scalar whose spelling JSON lacks, such as 0x1F, .5, True or ~.
func respell(node *yaml.Node) (jsontext.Value, error) {
	var value any
	if err := node.Decode(&value); err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

func (c *converter) quote(text string) {
	c.out, _ = jsontext.AppendQuote(c.out, text) // fails only on bytes that Text has refused
}
