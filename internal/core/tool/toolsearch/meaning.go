package toolsearch

import (
	"math"
	"slices"
	"strings"
)

// maxEmbeddedBytes keeps a text within the 512 tokens that small embedding models take, unless
// it is nearly all signs and digits.
const maxEmbeddedBytes = 1000

// meaningScore is what the tool that is closest in meaning gets beside its score by words. That
// is about as much as a few rare words give, so one word in common does not outweigh meaning.
const meaningScore = 8

// Text returns what an embedding model reads of the tool: its name as words, its description,
// and its parameters. It is never empty.
func (t Tool) Text() string {
	var words []string
	for _, run := range splitRuns(cut(t.Name, maxEmbeddedBytes)) {
		words = append(words, splitCase(run)...)
	}
	var text strings.Builder
	text.WriteString(strings.Join(words, " ") + ": " + cut(t.Description, maxEmbeddedBytes))
	readSchema(t.Parameters, func(f field, part string) {
		switch f {
		case parameterNamesField:
			text.WriteString(" " + strings.ReplaceAll(part, "_", " ") + ":")
		case parameterTextField:
			text.WriteString(" " + part)
		default:
		}
	})
	return strings.Clone(cut(text.String(), maxEmbeddedBytes))
}

// QueryText returns what an embedding model reads of a query. It is empty if there is no letter
// or digit to read.
func QueryText(query string) string {
	text := cut(strings.TrimSpace(query), maxEmbeddedBytes)
	if !strings.ContainsFunc(text, isWordCharacter) {
		return ""
	}
	return text
}

// A Vector is the direction of an embedding. It keeps one byte for each number, which is a
// quarter of the memory and is precise enough to rank by.
type Vector struct {
	values []byte  // each is an int8
	scale  float32 // makes its length 1
}

// NewVector returns the Vector of what an embedding model has given.
func NewVector(embedding []float32) Vector {
	largest := math.SmallestNonzeroFloat32
	for _, value := range embedding {
		largest = max(largest, math.Abs(float64(value)))
	}
	values := make([]byte, len(embedding))
	for i, value := range embedding {
		values[i] = byte(int8(math.Round(float64(value) / largest * math.MaxInt8)))
	}
	return ParseVector(values)
}

// ParseVector returns the Vector whose Bytes are data, and keeps data.
func ParseVector(data []byte) Vector {
	return Vector{values: data, scale: float32(1 / math.Sqrt(max(1, float64(dot(data, data)))))}
}

// Bytes returns the form in which the vector is stored. The caller must not change it.
func (v Vector) Bytes() []byte { return v.values }

// Len returns the number of the vector's dimensions.
func (v Vector) Len() int { return len(v.values) }

// dot returns the dot product of two lists of int8, of which b is no shorter than a.
func dot(a, b []byte) (sum int) {
	b = b[:len(a)]
	for i, value := range a {
		sum += int(int8(value)) * int(int8(b[i]))
	}
	return sum
}

// Meaning is the vectors of one search, which all have the same length.
type Meaning struct {
	Query Vector   // of its QueryText
	Tools []Vector // of each tool's Text, in the order of the index
}

// SearchWithMeaning is Search by words and meaning together. It also finds a tool that has no
// word of the query, if that is closer to the query than the average tool is.
func (x *Index) SearchWithMeaning(query string, meaning Meaning, limit int) []int {
	query = cut(query, MaxQueryBytes)
	scores := x.scoreWords(query)
	closeness := meaning.closeness()
	scaleTo(closeness, meaningScore)
	for i := range scores {
		scores[i] += closeness[i]
	}
	x.raiseNamed(scores, query)
	return x.best(scores, limit)
}

// closeness returns how much closer than the average each tool is to the query, or 0. Models
// differ widely in the cosine that they give unrelated texts, and the average stands for that.
func (m Meaning) closeness() []float32 {
	cosines := make([]float32, len(m.Tools))
	var sum float64
	for i, tool := range m.Tools {
		cosines[i] = float32(dot(m.Query.values, tool.values)) * m.Query.scale * tool.scale
		sum += float64(cosines[i])
	}
	average := float32(sum / float64(len(cosines)))
	for i, cosine := range cosines {
		cosines[i] = max(0, cosine-average)
	}
	return cosines
}

// scaleTo multiplies scores so that the highest is top, unless none is above zero.
func scaleTo(scores []float32, top float32) {
	if len(scores) == 0 {
		return
	}
	highest := slices.Max(scores)
	if highest <= 0 {
		return
	}
	for i := range scores {
		scores[i] *= top / highest
	}
}
