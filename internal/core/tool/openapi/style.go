package openapi

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

const (
	styleSimple = openapi3.SerializationSimple
	styleLabel  = openapi3.SerializationLabel
	styleMatrix = openapi3.SerializationMatrix
	styleForm   = openapi3.SerializationForm
	styleSpaces = openapi3.SerializationSpaceDelimited
	stylePipes  = openapi3.SerializationPipeDelimited
	styleDeep   = openapi3.SerializationDeepObject
	styleTabs   = "tabDelimited" // OpenAPI 2.0's tsv
)

// What escape may be asked to keep. A % is kept only where it begins an escape.
const (
	keptInPath  = "/:@!$&'()*+,;=%"
	keptInQuery = "/:@!$'()*,?%" // not what would end the value or change its meaning
)

// maxDeepKeyBytes bounds a deepObject key. It is repeated for every value below it, so a long
// one multiplies the size of a request.
const maxDeepKeyBytes = 1024

// escape percent-encodes all but letters, digits, -._~ and the kept characters.
func escape(text, kept string) string {
	var out strings.Builder
	for i, b := range []byte(text) {
		isStrayPercent := b == '%' && !startsWithHexByte(text[i+1:])
		isKept := strings.IndexByte(kept, b) >= 0 && !isStrayPercent
		if isUnreserved(b) || isKept {
			out.WriteByte(b)
		} else {
			fmt.Fprintf(&out, "%%%02X", b)
		}
	}
	return out.String()
}

// isUnreserved reports whether RFC 3986 lets a byte stand unescaped anywhere in a URL.
func isUnreserved(b byte) bool {
	switch {
	case 'a' <= b && b <= 'z', 'A' <= b && b <= 'Z', '0' <= b && b <= '9':
		return true
	default:
		return strings.IndexByte("-._~", b) >= 0
	}
}

func startsWithHexByte(text string) bool {
	if len(text) < 2 {
		return false
	}
	_, err := strconv.ParseUint(text[:2], 16, 8)
	return err == nil
}

// An escaper makes text fit for one place in a request.
type escaper func(string) string

func verbatim(text string) string { return text }

// escapeURL is the escaper for a path, a query, a cookie or a plain form.
func (e encoding) escapeURL(text string) string {
	if e.AllowReserved {
		return escape(text, keptInQuery)
	}
	return escape(text, "")
}

// A pair is a name as it is, and a value that has been escaped.
type pair struct{ name, value string }

func joinPairs(pairs []pair, separator string) string {
	texts := make([]string, len(pairs))
	for i, p := range pairs {
		texts[i] = escape(p.name, "") + "=" + p.value
	}
	return strings.Join(texts, separator)
}

// asText returns a value as one text of the encoding's media type.
func (e encoding) asText(value *node) string {
	if formatOf(e.MediaType) == formatJSON {
		return string(value.appendJSON(nil))
	}
	return value.String()
}

// nonNullMembers returns the members of a list or an object that are not null.
func nonNullMembers(value *node) []member {
	var members []member
	for _, m := range value.members {
		if !m.isAbsent() {
			members = append(members, m)
		}
	}
	return members
}

// joined writes a value as one text. No style says how to nest, so what is nested
// goes as JSON.
func (e encoding) joined(value *node, esc escaper) string {
	if value.isScalar() || e.MediaType != "" {
		return esc(e.asText(value))
	}
	separator := ","
	switch {
	case e.Style == styleSpaces:
		separator = esc(" ")
	case e.Style == stylePipes:
		separator = esc("|")
	case e.Style == styleTabs:
		separator = esc("\t")
	case e.Style == styleLabel && e.Explode:
		separator = "."
	}
	var texts []string
	for _, m := range nonNullMembers(value) {
		switch {
		case value.is('['):
			texts = append(texts, esc(m.String()))
		case e.Explode:
			texts = append(texts, esc(m.name)+"="+esc(m.String()))
		default:
			texts = append(texts, esc(m.name), esc(m.String()))
		}
	}
	return strings.Join(texts, separator)
}

// pairs writes a value under its name. Null, and a list or an object that is
// empty, give none.
func (e encoding) pairs(name string, value *node, esc escaper) ([]pair, error) {
	switch {
	case value == nil:
		return nil, nil
	case formatOf(e.MediaType) == formatJSON:
		return []pair{{name, e.joined(value, esc)}}, nil
	case value.isAbsent():
		return nil, nil
	case !value.isScalar() && len(nonNullMembers(value)) == 0:
		return nil, nil
	case e.Style == styleDeep:
		return appendDeep(nil, name, value, esc)
	case value.isScalar() || !e.Explode:
		return []pair{{name, e.joined(value, esc)}}, nil
	}
	var pairs []pair
	for _, m := range nonNullMembers(value) {
		if value.is('[') {
			m.name = name
		}
		pairs = append(pairs, pair{m.name, esc(m.String())})
	}
	return pairs, nil
}

// appendDeep writes filter[price][lt]=5 and items[0][id]=7.
func appendDeep(pairs []pair, key string, value *node, esc escaper) (_ []pair, err error) {
	if len(key) > maxDeepKeyBytes {
		return nil, fmt.Errorf("has keys that add up to over %d bytes", maxDeepKeyBytes)
	}
	if value.isScalar() {
		return append(pairs, pair{key, esc(value.String())}), nil
	}
	for _, m := range nonNullMembers(value) {
		if pairs, err = appendDeep(pairs, key+"["+m.key+"]", m.node, esc); err != nil {
			return nil, err
		}
	}
	return pairs, nil
}

// pathSegment writes a value for its place in a path.
func (e encoding) pathSegment(name string, value *node) string {
	switch e.Style {
	case styleLabel:
		return "." + e.joined(value, e.escapeURL)
	case styleMatrix:
		pairs, _ := e.pairs(name, value, e.escapeURL) // only deepObject can fail
		var out strings.Builder
		for _, p := range pairs {
			out.WriteString(strings.TrimSuffix(";"+escape(p.name, "")+"="+p.value, "="))
		}
		return out.String()
	default:
		return e.joined(value, e.escapeURL)
	}
}

// A pairList is a query, a form or the cookies. An exploded object names its own
// pairs, and must not use that to set what belongs to another.
type pairList struct {
	pairs    []pair
	reserved map[string]bool
}

// reserve marks names that only the parameter of that name may set.
func (l *pairList) reserve(names ...string) {
	if l.reserved == nil {
		l.reserved = map[string]bool{}
	}
	for _, name := range names {
		l.reserved[name] = true
	}
}

// add appends the pairs of one parameter. Its error is worded to follow the argument's name.
func (l *pairList) add(name string, value *node, e encoding, esc escaper) error {
	pairs, err := e.pairs(name, value, esc)
	for _, p := range pairs {
		if p.name != name && l.reserved[p.name] {
			return fmt.Errorf("may not have the key %q, which is another parameter", p.name)
		}
	}
	l.pairs = append(l.pairs, pairs...)
	return err
}
