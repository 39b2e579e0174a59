package llm

import (
	"crypto/sha256"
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

// aliases maps illegal tool names to legal ones and back. Both maps are nil
// when every name is legal.
type aliases struct {
	byName  map[string]string
	byAlias map[string]string
}

func newAliases(req Request, legal func(string) bool) aliases {
	var illegal []string
	for name := range req.toolNames {
		if !legal(name) {
			illegal = append(illegal, name)
		}
	}
	if illegal == nil {
		return aliases{}
	}
	taken := map[string]bool{}
	for name := range req.toolNames {
		taken[name] = true
	}
	a := aliases{byName: map[string]string{}, byAlias: map[string]string{}}
	for _, name := range illegal {
		if _, done := a.byName[name]; !done {
			alias := claim(taken, stem(name)+"_", name, tagSize)
			a.byName[name], a.byAlias[alias] = alias, name
		}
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

// toolNames yields the names of the tools, then those of past calls.
func (r Request) toolNames(yield func(string) bool) {
	for _, tool := range r.Tools {
		if !yield(tool.Name) {
			return
		}
	}
	for _, m := range r.Messages {
		for _, call := range m.ToolCalls {
			if !yield(call.Name) {
				return
			}
		}
	}
}

// stem keeps as much of name as every provider takes, with room for a tag.
func stem(name string) string {
	name = strings.Map(func(r rune) rune {
		if isAlphanumeric(r) || r == '-' {
			return r
		}
		return '_'
	}, name)
	if strings.IndexAny(name, "0123456789-") == 0 {
		name = "_" + name
	}
	return name[:min(len(name), maxName-1-tagSize)]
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
