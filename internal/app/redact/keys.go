package redact

import (
	"cmp"
	"maps"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/app/rewrite"
)

// minEcho is the length under which a key could be an ordinary word of a stored text.
const minEcho = 8

// Keys collects keys whose echoes are to be replaced. It has the placeholder of each, by the
// id of the project or org that it belongs to, and then by the key.
type Keys map[string]map[string]string

// Add adds keys of a project or an org, with the text that is to replace them.
func (k Keys) Add(owner, placeholder string, keys ...string) {
	for _, key := range keys {
		if k[owner] == nil {
			k[owner] = map[string]string{}
		}
		k[owner][key] = placeholder
	}
}

// ReplaceEchoes replaces the keys in what backends and models have said. It takes the longest
// first, as one key may be part of another.
func (k Keys) ReplaceEchoes(p rewrite.Pass) error {
	longestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) }
	all := echoesByOwner{}
	for owner, placeholders := range k {
		for _, key := range slices.SortedFunc(maps.Keys(placeholders), longestFirst) {
			if len(key) >= minEcho {
				all[owner] = append(all[owner], newEcho(key, placeholders[key]))
			}
		}
	}
	return all.replaceAll(p)
}
