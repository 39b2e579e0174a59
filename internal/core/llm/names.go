package llm

import (
	"crypto/sha256"
	"slices"
	"strconv"
	"strings"
)

const (
	maxName  = 64
	tagSize  = 6 // the part of an alias that tells it from its neighbours
	idSize   = 9 // the only size of id that Mistral takes
	alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
)

// Spelled reports whether s has 1 to limit characters, each an ASCII letter, a
// digit or one of punctuation.
func Spelled(s string, limit int, punctuation string) bool {
	return s != "" && len(s) <= limit && !strings.ContainsFunc(s, func(r rune) bool {
		return !isAlphanumeric(r) && !strings.ContainsRune(punctuation, r)
	})
}

// PortableName reports whether OpenAI, its imitators and Anthropic take name.
func PortableName(name string) bool {
	return Spelled(name, maxName, "_-")
}

// PortableID reports whether every provider takes id.
func PortableID(id string) bool {
	return len(id) == idSize && Spelled(id, idSize, "")
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// aliases maps illegal names to legal ones and back. Both maps are nil when every
// name is legal.
type aliases struct {
	byName  map[string]string
	byAlias map[string]string
}

// newAliases gives each illegal name its stem, or a tagged stem where that would be
// ambiguous. The former names are no longer on offer, and so yield to the others.
func newAliases(offered, former []string, legal func(string) bool) aliases {
	names := slices.Concat(offered, former)
	if !slices.ContainsFunc(names, func(name string) bool { return !legal(name) }) {
		return aliases{}
	}
	taken, sharers := map[string]bool{}, map[string]int{}
	for _, name := range names {
		taken[name] = true
	}
	for _, name := range distinct(slices.Clone(offered)) {
		sharers[stem(name, maxName)]++
	}
	a := aliases{byName: map[string]string{}, byAlias: map[string]string{}}
	for _, name := range slices.DeleteFunc(distinct(names), legal) {
		// The tagged form is always understood, as a clash may have ended since the model saw it.
		alias := claim(taken, stem(name, maxName-1-tagSize)+"_", name, tagSize)
		a.byAlias[alias] = name
		if plain := stem(name, maxName); plain != "" && !taken[plain] && sharers[plain] <= 1 {
			alias, taken[plain] = plain, true
		}
		a.byName[name], a.byAlias[alias] = alias, name
	}
	return a
}

func (a aliases) onWire(name string) string {
	if alias, ok := a.byName[name]; ok {
		return alias
	}
	return name
}

func (a aliases) own(alias string) string {
	if name, ok := a.byAlias[alias]; ok {
		return name
	}
	return alias
}

// toolNames returns the names of the tools, and those of past calls.
func (r Request) toolNames() (offered, called []string) {
	for _, tool := range r.Tools {
		offered = append(offered, tool.Name)
	}
	for _, m := range r.Messages {
		for _, call := range m.ToolCalls {
			called = append(called, call.Name)
		}
	}
	return offered, called
}

// stem keeps as much of name as every provider takes, up to size characters.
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

// callIDs hands out the ids of one request.
type callIDs struct {
	legal func(string) bool
	taken map[string]bool
	uses  map[string]int // of each of our own ids, which a worked example may repeat
}

// assign returns the provider's own id if it can, and else one that any
// provider takes, so that a strict server need not be recognised.
func (c callIDs) assign(id, providerID string) string {
	if providerID == "" || c.taken[providerID] || !c.legal(providerID) {
		c.uses[id]++
		return claim(c.taken, "", id+" "+strconv.Itoa(c.uses[id]), idSize)
	}
	c.taken[providerID] = true
	return providerID
}

// claim takes the first free string made of prefix and size letters and digits.
// Barring a clash it depends on seed alone, not on what else is taken.
func claim(taken map[string]bool, prefix, seed string, size int) string {
	sum := sha256.Sum256([]byte(seed))
	for {
		tag := make([]byte, size)
		for i := range tag {
			tag[i] = alphabet[int(sum[i])%len(alphabet)]
		}
		if s := prefix + string(tag); !taken[s] {
			taken[s] = true
			return s
		}
		sum = sha256.Sum256(sum[:])
	}
}
