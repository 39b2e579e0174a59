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
	schemaBytesFactor = 2 // past this, schemas are cut short
	workFactor        = 8 // past this, the document is refused

	// Work is counted in bytes. These price the work that is not copying text.
	memberCost = 16 // a visit to a member
	schemaCost = 64 // compiling a schema, however short its text
)

// A version is one of the versions of OpenAPI whose differences matter to an import.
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

	definitions map[*node]*definition // by the schema in the document
	bases       map[*node]*node       // parents, as their children inherit them
	defineDepth int                   // how many definitions are being converted, one within another

	repaired map[string]repairedSchema // by the schema's text

	spent    int // the work so far; see spend
	warnings []tool.Warning
	warned   map[warningKey]bool
}

// A warningKey identifies a warning by its position in the document and its text.
type warningKey struct {
	parent       *node
	key, message string
}

func newReader(opts Options) *reader {
	return &reader{
		Options:     opts,
		definitions: map[*node]*definition{},
		bases:       map[*node]*node{},
		repaired:    map[string]repairedSchema{},
		warned:      map[warningKey]bool{},
	}
}

// warn reports a flaw once, however many operations share it.
func (r *reader) warn(at *node, format string, args ...any) {
	f := warningKey{at.parent, at.key, fmt.Sprintf(format, args...)}
	if !r.warned[f] && len(r.warnings) < maxWarnings {
		r.warnings = append(r.warnings, tool.Warning{Location: truncate(string(at.pointer()), maxDescriptionBytes), Message: f.message})
	}
	r.warned[f] = true
}

// allWarnings returns the warnings that were kept, and a count of those past maxWarnings.
func (r *reader) allWarnings() []tool.Warning {
	if more := len(r.warned) - len(r.warnings); more > 0 {
		return append(r.warnings, tool.Warning{Message: fmt.Sprintf("and %d more warnings", more)})
	}
	return r.warnings
}

// spend counts work, and reports whether the import may go on. Past the limit its callers
// return early with incomplete results, which is safe because Import then fails.
func (r *reader) spend(bytes int) bool {
	r.spent += bytes
	return r.withinWorkLimit()
}

func (r *reader) withinWorkLimit() bool { return r.spent/workFactor <= r.MaxBytes }

func (r *reader) workLimitError() error {
	return fault.New(fault.KindTooLarge,
		"the document's references expand it to over %d times the limit of %d bytes (--max-spec-bytes)", workFactor, r.MaxBytes)
}

// members returns the members of what should be an object.
func (r *reader) members(n *node) []member { return r.expect(n, '{', "an object") }

// items returns the items of what should be a list.
func (r *reader) items(n *node) []member { return r.expect(n, '[', "a list") }

// expect returns the members of n, and warns if n is present but of another kind.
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
	r.members(n) // for its warning, and to count the work
	if !n.is('{') {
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

// lookUp returns the target of a $ref. Its error is worded to follow the reference.
func (r *reader) lookUp(ref *node) (*node, error) {
	fragment, local := strings.CutPrefix(ref.text, "#")
	if !local {
		return nil, errors.New("is outside the document, and is never fetched")
	}
	fragment = unescaped(fragment)
	// A schema that was pasted in whole still refers to its own $defs.
	scope := r.root
	if strings.HasPrefix(fragment, "/$defs/") {
		scope = ref.parent
		for scope != r.root && scope.get("$defs") == nil {
			scope = scope.parent
		}
	}
	for token := range jsontext.Pointer(fragment).Tokens() {
		scope = scope.step(token)
	}
	found := scope != nil && strings.HasPrefix(fragment, "/")
	if !r.spend(len(fragment)) || !found {
		return nil, errors.New("is not in the document")
	}
	return scope, nil
}

// decode reads the named members of an object into one of kin-openapi's types. A member of the
// wrong type is coerced or else skipped with a warning, and the others are still read.
func decode[T any](r *reader, object *node, names ...string) *T {
	into := new(T)
	read := func(members ...member) bool {
		text := newObject(members...).appendJSON(nil)
		return !r.spend(len(text)) || json.Unmarshal(text, into) == nil
	}
	var members []member
	for _, name := range names {
		value := object.get(name)
		if !value.isAbsent() && r.withinWorkLimit() {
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
		members[i].node = coerced(m.node)
		if !read(members[i]) {
			r.warn(m.node, "skipped, as its value is of the wrong type")
			members[i].node = nil
		}
	}
	read(members...)
	return into
}

// coerced undoes the commonest slips of type: a boolean in quotes, and a string without them.
func coerced(n *node) *node {
	switch {
	case n.is('"') && slices.Contains([]string{"true", "false"}, n.text):
		return &node{kind: jsontext.Kind(n.text[0]), text: n.text}
	case n.isScalar():
		return newText(n.text)
	default:
		return n
	}
}
