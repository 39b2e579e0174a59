package openairesponses

import "slices"

// An identity is a key by which two copies of an item are recognised as one. It is zero for
// an item that lacks what the key is made of.
type identity struct{ itemType, id, name, content string }

// identities are the ways to make such a key, from the surest to the last resort. More than
// one is needed because a gateway may leave ids out, or give an item a new one in each event.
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

func (it item) content() string {
	return string(it.Arguments) + joinText(it.Summary) + joinText(it.Content)
}

// merge returns each item of a turn once. A stream reports items twice: each when it is done,
// and all in a list in its last event. Either may lack some. An item that is in both is taken
// from done, because only that copy's encrypted content is accepted back.
func merge(done, listed []item) []item {
	done = withoutRepeats(done)
	listed = withoutRepeats(listed)
	used := make([]bool, len(done))    // it has been matched with a listed item
	found := make([]bool, len(listed)) // it has been matched with a done item
	for _, identify := range identities {
		unused := map[identity][]int{}
		for i, it := range done {
			id := identify(it)
			if !used[i] && id != (identity{}) {
				unused[id] = append(unused[id], i)
			}
		}
		for j, it := range listed {
			id := identify(it)
			if found[j] || len(unused[id]) == 0 {
				continue
			}
			i := unused[id][0]
			unused[id] = unused[id][1:]
			listed[j] = done[i]
			used[i] = true
			found[j] = true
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
