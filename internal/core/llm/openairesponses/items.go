package openairesponses

import "slices"

// An identity is a way to tell that two accounts are of one item. It is zero for
// an item that lacks what it goes by.
type identity struct{ itemType, id, name, content string }

// identities go from the surest to the last resort, since a gateway may leave ids
// out, or give an item a new one in each event.
var identities = []func(item) identity{
	func(it item) identity { return it.identifiedBy(it.ID) },
	func(it item) identity { return it.identifiedBy(it.CallID) },
	func(it item) identity { return identity{itemType: it.Type, name: it.Name, content: it.content()} },
	func(it item) identity { return identity{itemType: it.Type} },
}

func (it item) identifiedBy(id string) identity {
	if id == "" {
		return identity{}
	}
	return identity{itemType: it.Type, id: id}
}

func (it item) content() string { return string(it.Arguments) + join(it.Summary) + join(it.Content) }

// merge returns each item of a turn once, given those that a stream reported as
// done and those that its last event lists. Either may lack some. An item in both
// is taken from done, where alone its encrypted content is good.
func merge(done, listed []item) []item {
	done, listed = withoutRepeats(done), withoutRepeats(listed)
	used, found := make([]bool, len(done)), make([]bool, len(listed))
	for _, identify := range identities {
		unused := map[identity][]int{}
		for i, it := range done {
			if id := identify(it); !used[i] && id != (identity{}) {
				unused[id] = append(unused[id], i)
			}
		}
		for j, it := range listed {
			if id := identify(it); !found[j] && len(unused[id]) > 0 {
				i := unused[id][0]
				listed[j], used[i], found[j], unused[id] = done[i], true, true, unused[id][1:]
			}
		}
	}
	if !slices.Contains(found, false) {
		return done
	}
	for i, it := range done {
		if !used[i] {
			listed = append(listed, it)
		}
	}
	return listed
}

// withoutRepeats drops each item that has the ids and the content of an earlier one.
func withoutRepeats(items []item) []item {
	seen := map[identity]bool{}
	return slices.DeleteFunc(items, func(it item) bool {
		id := identity{it.Type, it.ID + " " + it.CallID, it.Name, it.content()}
		repeated := seen[id] && it.ID != ""
		seen[id] = true
		return repeated
	})
}
