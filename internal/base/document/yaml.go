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

// parseYAML converts by hand because a schema must keep its key order and its
// numbers' digits, and errors need lines. Decoding into maps loses all three.
func parseYAML(text []byte, limits Limits) (*Source, error) {
	if separators(text) > limits.maxValues() {
		return nil, limits.tooMany("commas, colons, dashes and brackets")
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var root, next yaml.Node
	if err := decoder.Decode(&root); err != nil {
		return nil, yamlFault(text, err, limits)
	}
	c := converter{limits: limits}
	if err := decoder.Decode(&next); err == nil && next.Content[0].ShortTag() != "!!null" {
		return nil, c.malformed(&next, "a second document starts here; a file holds one")
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, yamlFault(text, err, limits)
	}
	if err := c.value(root.Content[0], 0); err != nil {
		return nil, err
	}
	return &Source{JSON: c.out, marks: c.marks}, nil
}

// separators counts the signs that can start a value, wherever they stand. The
// parser builds its whole tree before it shows any, so this has to come first.
func separators(text []byte) (n int) {
	for i, sign := range text {
		switch sign {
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

type converter struct {
	limits Limits
	out    []byte
	marks  []mark
	path   []string // the steps to the value being written
	values int
	merged int // members visited through <<, which may leave no trace in out
}

func (c *converter) malformed(node *yaml.Node, message string) error {
	problem := &fault.Error{Kind: fault.KindMalformed, Line: node.Line, Message: message}
	for _, step := range c.path {
		problem.Field = fault.Join(problem.Field, step)
	}
	return problem
}

// enter begins a child of the value being written, which came from that line.
func (c *converter) enter(step string, line int) {
	c.path = append(c.path, step)
	if len(c.marks) == 0 || c.marks[len(c.marks)-1].line != line {
		c.marks = append(c.marks, mark{offset: len(c.out), line: line})
	}
}

func (c *converter) leave() { c.path = c.path[:len(c.path)-1] }

func unalias(node *yaml.Node) *yaml.Node { return cmp.Or(node.Alias, node) }

func (c *converter) value(node *yaml.Node, depth int) (err error) {
	switch node = unalias(node); {
	case !strings.HasPrefix(node.ShortTag(), "!!"):
		err = c.malformed(node, "starts with !, which YAML takes for a tag; put it in quotes if it is text")
	case node.Kind == yaml.ScalarNode:
		err = c.scalar(node)
	case depth >= c.limits.MaxDepth:
		err = c.limits.tooDeep(node.Line)
	case node.Kind == yaml.SequenceNode:
		err = c.sequence(node, depth+1)
	default:
		c.out = append(c.out, '{')
		err = c.members(node, depth+1, map[string]bool{})
		c.out = append(c.out, '}')
	}
	// Aliases can multiply a small file.
	if c.values++; err == nil && len(c.out) > c.limits.MaxBytes {
		return c.limits.tooLarge()
	}
	return cmp.Or(err, c.limits.CheckValues(c.values))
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
			own[key.Value], written[key.Value] = true, true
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

func (c *converter) scalar(node *yaml.Node) error {
	switch node.ShortTag() {
	case "!!int", "!!float", "!!bool", "!!null":
	default: // dates too stay as they were typed
		c.quote(node.Value)
		return nil
	}
	text := jsontext.Value(node.Value)
	if !text.IsValid() || bytes.ContainsAny(text, `"[{`) { // a spelling that JSON lacks, such as 0x1F, .5, True or ~
		if leadingZero.Match(text) {
			return c.malformed(node, "starts with a zero; put it in quotes if it is text, or leave the zero out")
		}
		var value any
		err := node.Decode(&value)
		if err == nil {
			text, err = json.Marshal(value)
		}
		if err != nil {
			return c.malformed(node, "is a value that JSON cannot hold; put it in quotes if it is text")
		}
	}
	c.out = append(c.out, text...)
	return nil
}

func (c *converter) quote(text string) {
	c.out, _ = jsontext.AppendQuote(c.out, text) // fails only on bytes that Text has refused
}
