package secret

import (
	"fmt"
	"strings"
)

// EditURL returns a URL in which each segment of the path and each value of the
// query is written as edit returns it. The rest stays as it is spelled.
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

func editPair(pair string, edit func(Part) string) string {
	key, value, named := strings.Cut(pair, "=")
	if !named {
		return edit(Part{Place: "query", Written: pair, encoding: inQuery})
	}
	name := Part{Written: key, encoding: inQuery}.Value()
	return key + "=" + edit(Part{Place: "query." + name, Name: name, Written: value, encoding: inQuery})
}

// cutAt is strings.Cut, but leaves the separator at the start of the rest.
func cutAt(text, separator string) (before, rest string) {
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

// WithoutKeys returns a URL with Redacted in the place of each of KeysInURL.
func WithoutKeys(address string) string { return RedactURL(address, Part.IsKey) }

// RedactURL returns a URL with Redacted in the place of each key.
func RedactURL(address string, isKey func(Part) bool) string {
	return EditURL(address, func(part Part) string {
		if isKey(part) {
			return Redacted
		}
		return part.Written
	})
}

// RestoreURL undoes RedactURL, for a URL that may have been edited since: each gap gets
// the key that stored has in the same place. It fails if there is a gap that none fits.
func RestoreURL(shown, stored string, isKey func(Part) bool) (_ string, ok bool) {
	keys := map[string][]string{} // a query may repeat a name
	for _, part := range URLParts(stored) {
		if isKey(part) {
			keys[part.Place] = append(keys[part.Place], part.Written)
		}
	}
	ok = true
	filled := EditURL(shown, func(part Part) string {
		switch left := keys[part.Place]; {
		case !part.IsRedacted():
		case len(left) == 0:
			ok = false
		default:
			part.Written, keys[part.Place] = left[0], left[1:]
		}
		return part.Written
	})
	return filled, ok
}
