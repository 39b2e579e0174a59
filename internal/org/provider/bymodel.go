package provider

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// A provider's prices and its models' capabilities are both maps, whose keys are a model's id
// or its whole name, provider/model-id. This file holds the rules that the two share.

// entryFor returns the entry for a provider's model, under either form of its name.
func entryFor[T any](entries map[string]T, provider, id string) (T, bool) {
	if entry, ok := entries[id]; ok {
		return entry, true
	}
	entry, ok := entries[provider+"/"+id]
	return entry, ok
}

// validateEntries reports the first faulty key or value of the map that is named field.
func validateEntries[T interface{ validate() error }](field string, entries map[string]T, provider string) error {
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if err := cmp.Or(validateKey(entries, provider, key), entries[key].validate()); err != nil {
			return fault.Under(field+"."+key, err)
		}
	}
	return nil
}

// validateKey refuses a key whose entry would never be used.
func validateKey[T any](entries map[string]T, provider, key string) error {
	id := strings.TrimPrefix(key, provider+"/")
	inEffect, _ := entryFor(entries, provider, id)
	switch {
	case id == "", id != strings.TrimSpace(id), strings.Contains(id, "*"):
		return fault.Invalid("", "must be named by the exact id of one model")
	case !reflect.DeepEqual(inEffect, entries[key]):
		return fault.Invalid("", "differs from the entry for %s, which is the same model", id)
	}
	return nil
}

// withEntries returns a copy of entries, with those of other added or put in their place.
func withEntries[T any](entries, other map[string]T) map[string]T {
	if entries == nil {
		return other
	}
	merged := maps.Clone(entries)
	maps.Copy(merged, other)
	return merged
}

// withoutEntries returns a copy of entries, less the keys that other has.
func withoutEntries[T any](entries, other map[string]T) map[string]T {
	rest := maps.Clone(entries)
	for key := range other {
		delete(rest, key)
	}
	return rest
}

// firstChangedEntry returns, as field.key, the first entry of declared that entries lacks or has
// another value for. It is empty if there is none.
func firstChangedEntry[T any](field string, entries, declared map[string]T) string {
	for _, key := range slices.Sorted(maps.Keys(declared)) {
		entry, ok := entries[key]
		if !ok || !reflect.DeepEqual(entry, declared[key]) {
			return field + "." + key
		}
	}
	return ""
}
