package llm

import (
	"crypto/sha256"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/toolroom-dev/toolroom/internal/base/document"
)

const (
	maxNameLength = 64
	suffixLength  = 6 // of the hash that tells an alias from others with the same stem
	idLength      = 9 // the only length of id that Mistral takes
	alphanumerics = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
)

// IsName reports whether s has 1 to limit characters, each an ASCII letter, a digit or one
// of punctuation. Adapters build their Target's rules from it.
func IsName(s string, limit int, punctuation string) bool {
	if s == "" || len(s) > limit {
		return false
	}
	isIllegal := func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune(punctuation, r) }
	return !strings.ContainsFunc(s, isIllegal)
}

// PortableName reports whether OpenAI, its imitators and Anthropic take name.
func PortableName(name string) bool {
	return IsName(name, maxNameLength, "_-")
}

// PortableID reports whether every provider takes id.
func PortableID(id string) bool {
	return len(id) == idLength && IsName(id, idLength, "")
}

func isAlphanumeric(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// aliases maps illegal names to legal ones and back. Both maps are nil when every
// name is legal.
type aliases struct {
	byName  map[string]string
	byAlias map[string]string
}

// newAliases gives each illegal name an alias: its stem or, where that would be ambiguous,
// its stem with a suffix. Of the initial names that share a stem, none gets it. Otherwise the
// first does, so that a name which comes later in a conversation changes no earlier alias.
func newAliases(initial, later []string, legal func(string) bool) aliases {
	names := slices.Concat(initial, later)
	if !slices.ContainsFunc(names, func(name string) bool { return !legal(name) }) {
		return aliases{}
	}
	taken := map[string]bool{}
	for _, name := range names {
		taken[name] = true
	}
	stemUses := map[string]int{}
	for _, name := range document.DistinctNames(slices.Clone(initial)) {
		stemUses[stem(name, maxNameLength)]++
	}
	a := aliases{byName: map[string]string{}, byAlias: map[string]string{}}
	for _, name := range slices.DeleteFunc(document.DistinctNames(names), legal) {
		// The suffixed form is always understood, as a clash may have ended since the model saw it.
		alias := claimUnique(taken, stem(name, maxNameLength-1-suffixLength)+"_", name, suffixLength)
		a.byAlias[alias] = name
		plain := stem(name, maxNameLength)
		isUnambiguous := !taken[plain] && stemUses[plain] <= 1
		if plain != "" && isUnambiguous {
			alias = plain
			taken[plain] = true
		}
		a.byName[name] = alias
		a.byAlias[alias] = name
	}
	return a
}

// Aliased returns the names with a distinct alias in place of each that is not legal. Every
// PortableName must be.
func Aliased(names []string, legal func(string) bool) []string {
	a := newAliases(names, nil, legal)
	aliased := make([]string, len(names))
	for i, name := range names {
		aliased[i] = a.onWire(name)
	}
	return aliased
}

// onWire returns the alias of a name, or the name if it needs none.
func (a aliases) onWire(name string) string {
	if alias, ok := a.byName[name]; ok {
		return alias
	}
	return name
}

// own is the reverse of onWire.
func (a aliases) own(alias string) string {
	if name, ok := a.byAlias[alias]; ok {
		return name
	}
	return alias
}

// toolNames returns the names of the tools that were offered from the start, and as later ones
// those of the tools that were added on the way and then those that past calls used.
func (r Request) toolNames() (initial, later []string) {
	for _, tool := range r.Tools {
		if tool.AddedBy == "" {
			initial = append(initial, tool.Name)
		} else {
			later = append(later, tool.Name)
		}
	}
	for _, m := range r.Messages {
		for _, call := range m.ToolCalls {
			later = append(later, call.Name)
		}
	}
	return initial, later
}

// stem makes a legal name of at most size characters that is as close to name as it can be.
func stem(name string, size int) string {
	name = strings.Map(func(r rune) rune {
		if isAlphanumeric(r) || r == '-' {
			return r
		}
		return '_'
	}, name)
	if strings.IndexAny(name, "0123456789-") == 0 {
		name = "_" + name
	}
	return name[:min(len(name), size)]
}

// callIDs chooses the ids that the calls of one request have on the wire.
type callIDs struct {
	legal func(string) bool
	taken map[string]bool
	uses  map[string]int // of each of our own ids, which a worked example may repeat
}

// assign returns an id that no other call of the request has. It is the provider's own id if
// that is usable. Otherwise it is derived from our id in a form that every provider takes,
// so that a server with strict rules works without being recognised.
func (c callIDs) assign(id, providerID string) string {
	usable := providerID != "" && !c.taken[providerID] && c.legal(providerID)
	if usable {
		c.taken[providerID] = true
		return providerID
	}
	c.uses[id]++
	return claimUnique(c.taken, "", id+" "+strconv.Itoa(c.uses[id]), idLength)
}

// claimUnique returns a string that is not in taken, and adds it there. The string is prefix
// and size letters and digits. Unless there is a clash it depends on seed alone, so it stays
// the same from one request to the next.
func claimUnique(taken map[string]bool, prefix, seed string, size int) string {
	sum := sha256.Sum256([]byte(seed))
	for {
		suffix := make([]byte, size)
		for i := range suffix {
			suffix[i] = alphanumerics[int(sum[i])%len(alphanumerics)]
		}
		if s := prefix + string(suffix); !taken[s] {
			taken[s] = true
			return s
		}
		sum = sha256.Sum256(sum[:])
	}
}
