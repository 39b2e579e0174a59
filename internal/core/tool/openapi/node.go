package openapi

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
)

// maxUnindexedMembers is the size up to which an object is searched without an index.
const maxUnindexedMembers = 16

// A node is a JSON value that keeps its order and its digits, and knows where in
// the document it stands. A nil node is an absent value, and can be read.
type node struct {
	kind    jsontext.Kind
	text    string         // a string's characters, or another scalar as JSON
	members []member       // of an object or, without names, of an array
	index   map[string]int // positions in members by name; nil for a small object

	parent *node  // nil for the root, and for a node that the import made up
	key    string // its name or position in parent

	// In a converted schema:
	isSchema bool  // the members are keywords, not names or data
	target   *node // the node is a link, and stands for this schema of the document
}

// A member is a property of an object, or an item of an array, which has no name.
type member struct {
	name string
	*node
}

var errTooDeep = errors.New("the value nests too deeply")

// A parser reads JSON into nodes. Of two members with one name it keeps the last.
type parser struct {
	limits   document.Limits
	values   int
	repeated []*node
}

// lenientOptions let a decoder read repeated names and broken UTF-8, which real documents
// have.
func lenientOptions() []jsontext.Options {
	return []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
}

func (p *parser) parse(text jsontext.Value) (*node, error) {
	root := &node{}
	return root, p.fill(root, jsontext.NewDecoder(bytes.NewBuffer(text), lenientOptions()...))
}

// fill reads the decoder's next value into n.
func (p *parser) fill(n *node, decoder *jsontext.Decoder) error {
	p.values++
	token, err := decoder.ReadToken()
	if err := cmp.Or(err, p.limits.ValidateCount(p.values)); err != nil {
		return err
	}
	n.kind = token.Kind()
	if n.isScalar() {
		n.text = token.String()
		return nil
	}
	if decoder.StackDepth() > p.limits.MaxDepth {
		return errTooDeep
	}
	for decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		child := &node{parent: n}
		if n.kind == '[' {
			child.key = strconv.Itoa(len(n.members))
			n.members = append(n.members, member{node: child})
		} else {
			name, err := decoder.ReadToken()
			if err != nil {
				return err
			}
			child.key = name.String()
			if n.get(child.key) != nil {
				p.repeated = append(p.repeated, child)
			}
			n.set(child.key, child)
		}
		if err := p.fill(child, decoder); err != nil {
			return err
		}
	}
	_, err = decoder.ReadToken()
	return err
}

func newText(text string) *node { return &node{kind: '"', text: text} }

func newObject(members ...member) *node {
	object := &node{kind: '{'}
	for _, m := range members {
		object.set(m.name, m.node)
	}
	return object
}

func newArray(items ...*node) *node {
	array := &node{kind: '['}
	for _, item := range items {
		array.members = append(array.members, member{node: item})
	}
	return array
}

// ofType returns the schema that states only a type.
func ofType(name string) *node { return newObject(member{"type", newText(name)}) }

// emptyCopy returns an empty value of n's kind, at n's place in the document.
func (n *node) emptyCopy() *node {
	return &node{kind: n.kind, parent: n.parent, key: n.key, isSchema: n.isSchema}
}

// without returns a copy of an object that lacks the named members.
func (n *node) without(names ...string) *node {
	kept := n.emptyCopy()
	for _, m := range n.members {
		if !slices.Contains(names, m.name) {
			kept.set(m.name, m.node)
		}
	}
	return kept
}

func (n *node) is(kind jsontext.Kind) bool { return n != nil && n.kind == kind }

func (n *node) isScalar() bool { return n != nil && n.kind != '{' && n.kind != '[' }

// isAbsent reports whether a value is missing or null.
func (n *node) isAbsent() bool { return n == nil || n.kind == 'n' }

// children returns the members of n if it is of the given kind.
func (n *node) children(kind jsontext.Kind) []member {
	if !n.is(kind) {
		return nil
	}
	return n.members
}

func (n *node) position(name string) (int, bool) {
	if n != nil && n.index != nil {
		i, ok := n.index[name]
		return i, ok
	}
	i := slices.IndexFunc(n.children('{'), func(m member) bool { return m.name == name })
	return i, i >= 0
}

// get returns an object's member, or nil if n is no object or has none of that name.
func (n *node) get(name string) *node {
	if i, ok := n.position(name); ok {
		return n.members[i].node
	}
	return nil
}

// set adds or replaces a member of an object. It ignores a nil value.
func (n *node) set(name string, value *node) {
	if value == nil {
		return
	}
	if i, ok := n.position(name); ok {
		n.members[i].node = value
		return
	}
	n.members = append(n.members, member{name, value})
	if len(n.members) <= maxUnindexedMembers {
		return
	}
	if n.index == nil {
		n.index = map[string]int{}
	}
	for i := len(n.index); i < len(n.members); i++ {
		n.index[n.members[i].name] = i
	}
}

// step follows one token of a JSON Pointer.
func (n *node) step(token string) *node {
	if !n.is('[') {
		return n.get(token)
	}
	i, err := strconv.Atoi(token)
	if err != nil || i < 0 || i >= len(n.members) {
		return nil
	}
	return n.members[i].node
}

// pointer returns where n stands in the document.
func (n *node) pointer() jsontext.Pointer {
	if n == nil || n.parent == nil {
		return ""
	}
	return n.parent.pointer().AppendToken(n.key)
}

// String returns a string's own characters, and any other value as JSON. An
// absent value is empty.
func (n *node) String() string {
	switch {
	case n.isAbsent():
		return ""
	case n.isScalar():
		return n.text
	default:
		return string(n.appendJSON(nil))
	}
}

func (n *node) appendJSON(out []byte) []byte {
	switch n.kind {
	case '"':
		return appendQuoted(out, n.text)
	case '{':
		return append(n.appendMembers(append(out, '{')), '}')
	case '[':
		return append(n.appendMembers(append(out, '[')), ']')
	default:
		return append(out, n.text...)
	}
}

func (n *node) appendMembers(out []byte) []byte {
	for i, m := range n.members {
		if i > 0 {
			out = append(out, ',')
		}
		if n.kind == '{' {
			out = append(appendQuoted(out, m.name), ':')
		}
		out = m.appendJSON(out)
	}
	return out
}

func appendQuoted(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // it replaces what is not UTF-8
	return out
}

// bytesLeft returns about how many of limit bytes are left once n is written. It stops
// counting when there are none.
func (n *node) bytesLeft(limit int) int {
	limit -= len(n.text) + len(`"",`)
	for _, m := range n.members {
		if limit < 0 {
			break
		}
		limit = m.bytesLeft(limit - len(m.name))
	}
	return limit
}
