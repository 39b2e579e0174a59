package openapi

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

const (
	maxWarnings = 200

	// Every tool stands alone, so what a document shares is read and written once
	// for each. These bound that, as multiples of Options.MaxBytes.
	schemaShare = 2 // past this, schemas are cut short
	workShare   = 8 // past this, the document is refused

	// What work counts for, in bytes.
	memberCost = 16 // a visit to a member
	schemaCost = 64 // compiling a schema, however short its text
)

type version int

const (
	version20 version = iota
	version30
	version31
)

// A reader holds the state of one import.
type reader struct {
	Options
	root    *node
	version version
	server  *url.URL // the document's own, which may be relative

	definitions map[*node]*definition
	bases       map[*node]*node // parents, as their children inherit them
	chain       int             // how many definitions are being converted, one within another

	mended map[string]mended // by the schema's text

	spent    int
	warnings []tool.Warning
	warned   map[flaw]bool
}

type flaw struct {
	parent       *node
	key, message string
}

func newReader(opts Options) *reader {
	return &reader{
		Options:     opts,
		definitions: map[*node]*definition{},
		bases:       map[*node]*node{},
		mended:      map[string]mended{},
		warned:      map[flaw]bool{},
	}
}

// warn reports a flaw once, however many operations share it.
func (r *reader) warn(at *node, format string, args ...any) {
	f := flaw{at.parent, at.key, fmt.Sprintf(format, args...)}
	if !r.warned[f] && len(r.warnings) < maxWarnings {
		r.warnings = append(r.warnings, tool.Warning{Location: clip(string(at.pointer()), maxDescriptionBytes), Message: f.message})
	}
	r.warned[f] = true
}

func (r *reader) allWarnings() []tool.Warning {
	if more := len(r.warned) - len(r.warnings); more > 0 {
		return append(r.warnings, tool.Warning{Message: fmt.Sprintf("and %d more warnings", more)})
	}
	return r.warnings
}

// spend counts work, and reports whether the import may go on.
func (r *reader) spend(bytes int) bool {
	r.spent += bytes
	return r.spent/workShare <= r.MaxBytes
}

func (r *reader) overspent() error {
	return fault.New(fault.KindTooLarge,
		"the document's references expand it to over %d times the limit of %d bytes (--max-spec-bytes)", workShare, r.MaxBytes)
}

// members returns the members of what should be an object.
func (r *reader) members(n *node) []member { return r.expect(n, '{', "an object") }

// items returns the items of what should be a list.
func (r *reader) items(n *node) []member { return r.expect(n, '[', "a list") }

func (r *reader) expect(n *node, kind jsontext.Kind, what string) []member {
	if !n.isAbsent() && !n.is(kind) {
		r.warn(n, "skipped, as it is not %s", what)
	}
	if !r.spend(memberCost * len(n.children(kind))) {
		return nil
	}
	return n.children(kind)
}

// object returns the object that n is or refers to, or else nil.
func (r *reader) object(n *node) *node {
	for hops := 0; n.get("$ref") != nil; hops++ {
		if hops == r.MaxDepth {
			r.warn(n.get("$ref"), "skipped, as its references never end")
			return nil
		}
		n = r.follow(n.get("$ref"))
	}
	if r.members(n); !n.is('{') {
		return nil
	}
	return n
}

// follow returns the target of a $ref, or else warns and returns nil.
func (r *reader) follow(ref *node) *node {
	target, err := r.lookUp(ref)
	if err != nil {
		r.warn(ref, "skipped, as %.200q %v", ref, err)
	}
	return target
}

func (r *reader) lookUp(ref *node) (*node, error) {
	fragment, local := strings.CutPrefix(ref.text, "#")
	if !local {
		return nil, errors.New("is outside the document, and is never fetched")
	}
	fragment = unescaped(fragment)
	// A schema that was pasted in whole still refers to its own $defs.
	scope := r.root
	if strings.HasPrefix(fragment, "/$defs/") {
		for scope = ref.parent; scope != r.root && scope.get("$defs") == nil; {
			scope = scope.parent
		}
	}
	for token := range jsontext.Pointer(fragment).Tokens() {
		scope = scope.step(token)
	}
	if !r.spend(len(fragment)) || scope == nil || !strings.HasPrefix(fragment, "/") {
		return nil, errors.New("is not in the document")
	}
	return scope, nil
}

// decode reads the named members of an object into one of kin-openapi's types.
// A mistyped member costs only itself.
func decode[T any](r *reader, object *node, names ...string) *T {
	into := new(T)
	read := func(members ...member) bool {
		text := newObject(members...).appendJSON(nil)
		return !r.spend(len(text)) || json.Unmarshal(text, into) == nil
	}
	var members []member
	for _, name := range names {
		if value := object.get(name); !value.isAbsent() && r.spend(0) {
			members = append(members, member{name, value})
		}
	}
	if read(members...) {
		return into
	}
	for i, m := range members {
		if read(m) {
			continue
		}
		if members[i].node = requoted(m.node); !read(members[i]) {
			r.warn(m.node, "skipped, as its value is of the wrong type")
			members[i].node = nil
		}
	}
	read(members...)
	return into
}

// requoted undoes the commonest slips: true in quotes, and text without them.
func requoted(n *node) *node {
	switch {
	case n.is('"') && slices.Contains([]string{"true", "false"}, n.text):
		return &node{kind: jsontext.Kind(n.text[0]), text: n.text}
	case n.isScalar():
		return newText(n.text)
	default:
		return n
	}
}
