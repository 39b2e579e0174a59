package toolsearch

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// What a tool gets for a term that is only close to one of the query's, as a share of what
// the term itself would give.
const (
	relatedShare  = 0.5 // a synonym, or a term that begins the other
	compoundShare = 0.7 // two neighbours as one word, such as "check out" and checkout
)

const (
	// minPrefixBytes keeps a short term from matching many that have nothing to do with it.
	minPrefixBytes = 4
	// maxLongerTerms bounds the work for a term that begins very many others.
	maxLongerTerms = 50
)

// synonyms are the stems of verbs that APIs use for one operation. Which of them a tool has is
// its author's habit, which nobody who searches can know.
var synonyms = [][]string{
	{"get", "fetch", "retriev", "read", "show", "view", "look", "obtain"},
	{"search", "find", "queri", "lookup"},
	{"creat", "add", "make", "new", "insert"},
	{"updat", "edit", "modifi", "chang", "set"},
	{"delet", "remov", "eras"},
	{"run", "execut"},
	{"send", "post"},
}

// A match is a term of the index that stands for one of the query.
type match struct {
	term   int // its position in Index.terms
	weight float32
}

// scoreWords returns each tool's score: the sum, over the query's terms, of the best match
// that the tool has for each.
func (x *Index) scoreWords(query string) []float32 {
	terms := newAnalyzer().terms(query)
	counts := map[string]int{}
	for _, term := range terms {
		counts[term]++
	}
	scores := make([]float32, len(x.tieBreak))
	best := make([]float32, len(scores))
	for _, term := range slices.Sorted(maps.Keys(counts)) { // sorted, as the order of a sum affects its last digit
		emphasis := float32(math.Sqrt(float64(counts[term])))
		x.addBest(scores, best, x.matches(term, len(terms) == 1), emphasis)
	}
	for _, i := range x.compounds(terms) {
		x.addBest(scores, best, []match{{i, x.rarity[i]}}, compoundShare)
	}
	return scores
}

// addBest adds to each tool's score the best of the matches that it has. best is room to work
// in, which holds only zeros before and after.
func (x *Index) addBest(scores, best []float32, matches []match, emphasis float32) {
	for _, m := range matches {
		for _, p := range x.postings[m.term] {
			if score := m.weight * p.score; score > best[p.tool] {
				scores[p.tool] += emphasis * (score - best[p.tool])
				best[p.tool] = score
			}
		}
	}
	clear(best)
}

// matches returns the terms that stand for one of the query's. Stems leave "config" apart from
// "configuration", so a term also matches those that it begins, and those that begin it. If it
// is alone, it may be what a person has typed so far, and begins others however short it is.
func (x *Index) matches(term string, alone bool) (matches []match) {
	place, isKnown := slices.BinarySearch(x.terms, term)
	ceiling := float32(math.Inf(1)) // a rare relative must not count for more than the term
	if isKnown {
		ceiling = x.rarity[place]
		matches = append(matches, match{place, ceiling})
		place++
	}
	addRelated := func(i int) { matches = append(matches, match{i, relatedShare * min(x.rarity[i], ceiling)}) }

	if alone || len(term) >= minPrefixBytes {
		end := min(len(x.terms), place+maxLongerTerms)
		for i := place; i < end && strings.HasPrefix(x.terms[i], term); i++ {
			addRelated(i)
		}
	}
	for _, related := range relatives(term) {
		if i, ok := slices.BinarySearch(x.terms, related); ok {
			addRelated(i)
		}
	}
	return matches
}

// relatives returns a term's beginnings and its synonyms.
func relatives(term string) (related []string) {
	for end := minPrefixBytes; end < len(term); end++ {
		if utf8.RuneStart(term[end]) {
			related = append(related, term[:end])
		}
	}
	for _, group := range synonyms {
		if slices.Contains(group, term) {
			related = append(related, group...)
		}
	}
	return related
}

// compounds returns the index's terms that two neighbouring terms make together, and that
// the query does not have already.
func (x *Index) compounds(terms []string) (found []int) {
	for i := 1; i < len(terms); i++ {
		joined := terms[i-1] + terms[i]
		if place, ok := slices.BinarySearch(x.terms, joined); ok && !slices.Contains(terms, joined) {
			found = append(found, place)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
