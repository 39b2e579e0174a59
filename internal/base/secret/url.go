package secret

import (
	"fmt"
	"strings"
)

// EditURL returns an absolute URL with each segment of its path and each value of its query replaced by
// what edit returns for it. Everything else keeps its spelling. It does not use net/url, which would
// re-encode the URL and refuse the references to secrets that it may hold.
func EditURL(address string, edit func(Part) string) string {
	address, fragment := cutAt(address, "#")
	address, query := cutAt(address, "?")
	const beforePath = 3 // the scheme, the nothing between its slashes, and the host
	segments := strings.Split(address, "/")
	for i := beforePath; i < len(segments); i++ {
		segments[i] = edit(Part{Place: fmt.Sprintf("path.%d", i-beforePath+1), Written: segments[i], encoding: inPath})
	}
	if query != "" {
		pairs := strings.Split(query[1:], "&")
		for i, pair := range pairs {
			pairs[i] = editPair(pair, edit)
		}
		query = "?" + strings.Join(pairs, "&")
	}
	return strings.Join(segments, "/") + query + fragment
}

// editPair edits the value of one name=value in a query. A pair with no = is all value.
func editPair(pair string, edit func(Part) string) string {
	key, value, named := strings.Cut(pair, "=")
	if !named {
		return edit(Part{Place: "query", Written: pair, encoding: inQuery})
	}
	name := Part{Written: key, encoding: inQuery}.Value()
	return key + "=" + edit(Part{Place: "query." + name, Name: name, Written: value, encoding: inQuery})
}

// cutAt is like strings.Cut, but the second result starts with the separator.
func cutAt(text, separator string) (before, from string) {
	before, _, _ = strings.Cut(text, separator)
	return before, text[len(before):]
}

// URLParts returns the segments of a URL's path and the values of its query.
func URLParts(address string) (parts []Part) {
	EditURL(address, func(p Part) string {
		parts = append(parts, p)
		return p.Written
	})
	return parts
}

// KeysInURL returns the values in a URL's path and query that are secrets unless marked otherwise.
func KeysInURL(address string) (keys []string) {
	for _, part := range URLParts(address) {
		if part.IsKey() {
			keys = append(keys, part.Value())
		}
	}
	return keys
}

// WithoutKeys returns a URL in which each value that KeysInURL finds is replaced by Redacted.
func WithoutKeys(address string) string { return RedactURL(address, Part.IsKey) }

// RedactURL returns a URL in which each part for which isKey is true is replaced by Redacted.
func RedactURL(address string, isKey func(Part) bool) string {
	return EditURL(address, func(part Part) string {
		if isKey(part) {
			return Redacted
		}
		return part.Written
	})
}

// RestoreURL undoes RedactURL for a URL that a user was shown and may have edited since. Each redacted
// part gets back the key that stored has at the same Place. ok is false if stored has no key for one of
// them.
func RestoreURL(shown, stored string, isKey func(Part) bool) (_ string, ok bool) {
	keys := map[string][]string{} // a query may repeat a name
	for _, part := range URLParts(stored) {
		if isKey(part) {
			keys[part.Place] = append(keys[part.Place], part.Written)
		}
	}
	ok = true
	filled := EditURL(shown, func(part Part) string {
		if !part.IsRedacted() {
			return part.Written
		}
		unused := keys[part.Place]
		if len(unused) == 0 {
			ok = false
			return part.Written
		}
		keys[part.Place] = unused[1:]
		return unused[0]
	})
	return filled, ok
}
