// Package toolsearch ranks tools for a query. It stores nothing and contacts nobody.
//
// An [Index] ranks by words, with BM25F: a word counts for more the fewer tools have it, and
// for more in a tool's name than in its description or its parameters. Given the vectors of an
// embedding model, it adds their [Meaning]. A ranking depends only on the query and on which
// tools the index has, and never on their order.
//
// words.go and fields.go turn a tool into terms, and query.go matches a query with those.
package toolsearch

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A Tool is what a search looks at.
type Tool struct {
	Endpoint    string // its name
	Name        string // as the endpoint has it
	Description string
	Parameters  jsontext.Value // a JSON Schema, or empty
}

// saturation is BM25's k1. The higher it is, the more a term gains from being repeated.
const saturation = 1.2

// A weighting says how a field's terms count.
type weighting struct {
	weight float64
	// lengthPenalty is BM25's b: from 0 to 1, how far a long text's terms are discounted.
	lengthPenalty float64
}

func (f field) weighting() weighting {
	switch f {
	case nameField:
		return weighting{4, 0.5}
	case descriptionField:
		return weighting{1, 0.6}
	case endpointField:
		return weighting{1, 0}
	case parameterNamesField:
		return weighting{0.6, 0.5}
	case parameterTextField:
		return weighting{0.4, 0.5}
	default:
		return weighting{0.6, 0.1}
	}
}

// An Index ranks a fixed list of tools. It is safe for concurrent use.
type Index struct {
	terms    []string               // sorted
	postings [][]posting            // for each of terms
	rarity   []float32              // for each of terms, its inverse document frequency
	named    map[string][]namedTool // the tools that a query names outright, by nameKey
	tieBreak []int32                // for each tool, its place by endpoint and name
}

type namedTool struct {
	position int
	name     string
}

// A posting says how strongly one tool has one term, from 0 to 1.
type posting struct {
	tool  int32
	score float32
}

// NewIndex returns the index of tools. Of their text, it keeps only the names.
func NewIndex(tools []Tool) *Index {
	x := &Index{named: map[string][]namedTool{}, tieBreak: alphabeticalPlaces(tools)}
	byTerm := termFrequencies(tools)
	for _, term := range slices.Sorted(maps.Keys(byTerm)) {
		postings := slices.Clone(byTerm[term])
		having := float64(len(postings))
		rarity := math.Log(1 + (float64(len(tools))-having+0.5)/(having+0.5))
		for i, p := range postings {
			postings[i].score = p.score / (p.score + saturation)
		}
		x.terms = append(x.terms, strings.Clone(term))
		x.rarity = append(x.rarity, float32(rarity))
		x.postings = append(x.postings, postings)
	}
	for i, t := range tools {
		own, qualified := nameKey(t.Name), nameKey(t.Endpoint+t.Name)
		for _, key := range slices.Compact([]string{own, qualified}) {
			x.named[key] = append(x.named[key], namedTool{i, strings.Clone(t.Name)})
		}
	}
	return x
}

// termFrequencies returns the tools that have each term. A posting's score is how often its
// tool has the term, with each occurrence weighted for its field.
func termFrequencies(tools []Tool) map[string][]posting {
	analyzer := newAnalyzer()
	terms := make([][fieldCount][]string, len(tools))
	var totalLength, filled [fieldCount]float64
	for i, t := range tools {
		for f, text := range t.fields() {
			terms[i][f] = analyzer.terms(text)
			totalLength[f] += float64(len(terms[i][f]))
			filled[f] += float64(min(1, len(terms[i][f])))
		}
	}

	byTerm := map[string][]posting{}
	for i := range tools {
		for f := range fieldCount {
			w := f.weighting()
			relativeLength := float64(len(terms[i][f])) * filled[f] / totalLength[f]
			weight := float32(w.weight / (1 - w.lengthPenalty + w.lengthPenalty*relativeLength))
			for _, term := range terms[i][f] {
				postings := byTerm[term]
				if len(postings) == 0 || postings[len(postings)-1].tool != int32(i) {
					postings = append(postings, posting{tool: int32(i)})
					byTerm[term] = postings
				}
				postings[len(postings)-1].score += weight
			}
		}
	}
	return byTerm
}

func alphabeticalPlaces(tools []Tool) []int32 {
	order := make([]int, len(tools))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(tools[a].Endpoint, tools[b].Endpoint), cmp.Compare(tools[a].Name, tools[b].Name))
	})
	places := make([]int32, len(tools))
	for place, i := range order {
		places[i] = int32(place)
	}
	return places
}

// nameKey is the same for get_order, getOrder and "Get order".
func nameKey(name string) string {
	return fold(strings.Join(splitRuns(cut(name, MaxQueryBytes)), ""))
}

// Size estimates the memory that the index holds, in bytes.
func (x *Index) Size() int {
	const perTool, perTerm, perPosting = 250, 60, 8
	size := perTool*len(x.tieBreak) + perTerm*len(x.terms)
	for _, postings := range x.postings {
		size += perPosting * len(postings)
	}
	return size
}
