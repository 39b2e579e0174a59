package secret

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// A Part is one value of a request: a header's, a query parameter's, or a segment
// of the path.
type Part struct {
	Place   string // its key in Marks: headers.NAME, query.NAME, or path.N for the N-th segment from 1
	Name    string // of the header or the parameter
	Written string // the value as it is written, which in a URL is percent-encoded

	encoding encoding
}

// An encoding is how a Part's value is escaped where it is written.
type encoding int

const (
	verbatim encoding = iota
	inPath
	inQuery
)

// Header returns the Part that is a header's value.
func Header(name, value string) Part {
	return Part{Place: "headers." + name, Name: name, Written: value}
}

// Parameter returns the Part that is a query parameter's value, given apart from the URL.
func Parameter(name, value string) Part {
	return Part{Place: "query." + name, Name: name, Written: value}
}

// InPath reports whether the part is a segment of a URL's path.
func (p Part) InPath() bool { return p.encoding == inPath }

// Value returns the part as its recipient reads it, without percent-encoding. A value whose encoding is
// broken is returned as it is written.
func (p Part) Value() string {
	value := p.Written
	var err error
	switch p.encoding {
	case inPath:
		value, err = url.PathUnescape(p.Written)
	case inQuery:
		value, err = url.QueryUnescape(p.Written)
	case verbatim:
	}
	if err != nil {
		return p.Written
	}
	return value
}

// Escape is the inverse of Value: it returns value as it would have to be written in this part.
func (p Part) Escape(value string) string {
	switch p.encoding {
	case inPath:
		return url.PathEscape(value)
	case inQuery:
		return QueryEscape(value)
	default:
		return value
	}
}

var bearerToken = regexp.MustCompile(`(?i)^\s*bearer\s+\S`)

// IsCredential reports whether the part is a credential by its name, or by a value that starts with
// Bearer.
func (p Part) IsCredential() bool {
	return IsCredentialName(p.Name) || bearerToken.MatchString(p.Value())
}

// LooksLikeKey reports whether the part holds what may be a generated key.
func (p Part) LooksLikeKey() bool {
	if p.encoding == inQuery {
		p.encoding = inPath // so that the + of a key in base64 is not read as a space
	}
	value := p.Value()
	return ValidateValue("", value) == nil && LooksLikeKey(value)
}

// IsKey reports whether the part counts as a secret when it has no mark.
func (p Part) IsKey() bool { return Marks(nil).Hides(p) }

// IsRedacted reports whether the part holds Redacted instead of its value.
func (p Part) IsRedacted() bool { return p.Value() == Redacted }

// A Mark is its owner's statement of whether a value is a secret. It overrules the guess from name and
// look.
type Mark string

// The marks.
const (
	Secret Mark = "secret"
	Plain  Mark = "plain"
)

// Marks holds the marks of a request's parts, keyed by Part.Place.
type Marks map[string]Mark

// Hides reports whether a part is a secret: by its mark or, without one, by its
// name or its look.
func (m Marks) Hides(p Part) bool {
	if strings.TrimSpace(p.Written) == "" {
		return false
	}
	if mark, ok := m[p.Place]; ok {
		return mark == Secret
	}
	return p.IsCredential() || p.LooksLikeKey()
}

// Validate refuses a mark that is neither Secret nor Plain, or that belongs to none of the parts. The fault's
// field is marks.PLACE.
func (m Marks) Validate(parts []Part) error {
	places := map[string]bool{}
	for _, p := range parts {
		places[p.Place] = true
	}
	for _, place := range slices.Sorted(maps.Keys(m)) {
		switch {
		case m[place] != Secret && m[place] != Plain:
			return fault.Invalid("marks."+place, "must be secret or plain")
		case !places[place]:
			return fault.Invalid("marks."+place, "marks nothing; a place is headers.NAME, query.NAME, or path.N for the path's N-th segment")
		}
	}
	return nil
}

// QueryEscape escapes a name or a value for a URL's query. Unlike url.QueryEscape it writes
// a space as %20, because + is a space only to servers that read a query as a form.
func QueryEscape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
