package toolsearch

import (
	"cmp"
	"slices"
)

// MaxQueryBytes is how much of a query is read.
const MaxQueryBytes = 8000

// Search returns the positions of at most limit tools, best first. A tool whose name is the
// query comes first. A tool that has no word of the query, nor one close to it, is left out,
// so an empty query finds nothing.
func (x *Index) Search(query string, limit int) []int {
	query = cut(query, MaxQueryBytes)
	scores := x.scoreWords(query)
	x.raiseNamed(scores, query)
	return x.best(scores, limit)
}

// raiseNamed puts the tools that the query names above all others. Where names differ only in
// their case or punctuation, the one that is spelt as the query is goes first.
func (x *Index) raiseNamed(scores []float32, query string) {
	key := nameKey(query)
	if key == "" || len(x.named[key]) == 0 {
		return
	}
	lead := slices.Max(scores) + 1
	for _, t := range x.named[key] {
		scores[t.position] += lead
		if t.name == query {
			scores[t.position] += lead
		}
	}
}

// best returns the positions of the highest scores above zero.
func (x *Index) best(scores []float32, limit int) (top []int) {
	if limit <= 0 {
		return nil
	}
	byRank := func(a, b int) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(x.tieBreak[a], x.tieBreak[b]))
	}
	for i, score := range scores {
		if score <= 0 || len(top) == limit && score < scores[top[limit-1]] {
			continue
		}
		place, _ := slices.BinarySearchFunc(top, i, byRank)
		top = slices.Insert(top, place, i)
		top = top[:min(len(top), limit)]
	}
	return top
}
