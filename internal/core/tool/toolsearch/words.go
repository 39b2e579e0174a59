package toolsearch

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// maxWordBytes leaves out digests and encoded data, which nobody searches for.
const maxWordBytes = 48

// An analyzer turns text into terms, the units that a query and a tool are compared by.
// It is not safe for concurrent use.
type analyzer struct {
	stemmer *snowballstem.Env
	known   map[string]string // the term of each word met so far; empty for a stop word
}

func newAnalyzer() *analyzer {
	return &analyzer{stemmer: snowballstem.NewEnv(""), known: map[string]string{}}
}

// terms returns the stems of a text's words in order, without stop words. A word in mixed
// case gives its parts and then itself, so that GitHub is found by both hub and github. A word
// with a hyphen, such as e-mail, is also given without it, at the end.
func (a *analyzer) terms(text string) (terms []string) {
	add := func(word string) {
		if term := a.term(word); term != "" {
			terms = append(terms, term)
		}
	}
	text = norm.NFKC.String(text)
	for _, run := range splitRuns(text) {
		if first, _ := utf8.DecodeRuneInString(run); isUnspaced(first) {
			terms = appendGrams(terms, run)
			continue
		}
		parts := splitCase(run)
		for _, part := range parts {
			add(part)
		}
		if len(parts) > 1 {
			add(run)
		}
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) }) {
		if first, second, _ := strings.Cut(word, "-"); first != "" && second != "" && !strings.Contains(second, "-") {
			add(first + second)
		}
	}
	return terms
}

func (a *analyzer) term(word string) string {
	term, ok := a.known[word]
	if ok {
		return term
	}
	if folded := fold(word); len(folded) <= maxWordBytes && !isStopWord(folded) {
		a.stemmer.SetCurrent(folded)
		english.Stem(a.stemmer)
		term = a.stemmer.Current()
	}
	a.known[word] = term
	return term
}

// fold returns a word in lower case and without accents.
func fold(word string) string {
	return strings.Map(func(r rune) rune {
		if isAccent := r >= 0x300 && r <= 0x36f; isAccent {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(word))
}

// splitRuns returns the runs of letters and digits in a text. A run also ends where a script
// that has spaces meets one that has none.
func splitRuns(text string) (runs []string) {
	start := -1
	var unspaced bool
	for i, r := range text {
		inWord := isWordCharacter(r)
		if start >= 0 && (!inWord || isUnspaced(r) != unspaced) {
			runs = append(runs, text[start:i])
			start = -1
		}
		if start < 0 && inWord {
			start = i
			unspaced = isUnspaced(r)
		}
	}
	if start >= 0 {
		runs = append(runs, text[start:])
	}
	return runs
}

func isWordCharacter(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r > unicode.MaxASCII && unicode.IsMark(r)
}

// isUnspaced reports whether a character is of a script in which spaces do not set words
// apart. Korean has spaces, but joins its particles to the words before them.
func isUnspaced(r rune) bool {
	const longVowel = 'ー' // Japanese, though Unicode gives it no script
	return r > unicode.MaxLatin1 && (r == longVowel ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// appendGrams appends each character of a run and each pair of neighbours. That finds the
// words of an unspaced script without a dictionary.
func appendGrams(terms []string, run string) []string {
	previous := 0
	for i, r := range run {
		end := i + utf8.RuneLen(r)
		terms = append(terms, run[i:end])
		if i > 0 {
			terms = append(terms, run[previous:end])
		}
		previous = i
	}
	return terms
}

// splitCase splits getHTTPStatus2 into get, HTTP, Status and 2. It leaves a plural such as
// URLs whole.
func splitCase(word string) (parts []string) {
	start := 0
	var previous rune
	for i, r := range word {
		if i > 0 && startsPart(previous, r, word[i+utf8.RuneLen(r):]) {
			parts = append(parts, word[start:i])
			start = i
		}
		previous = r
	}
	return append(parts, word[start:])
}

func startsPart(previous, r rune, rest string) bool {
	switch {
	case unicode.IsDigit(previous) != unicode.IsDigit(r):
		return true
	case !unicode.IsUpper(r):
		return false
	case !unicode.IsUpper(previous):
		return true
	default:
		next, _ := utf8.DecodeRuneInString(rest)
		return unicode.IsLower(next) && rest != "s"
	}
}

// isStopWord reports whether a word is one of English's articles, pronouns, auxiliaries,
// conjunctions or commonest prepositions. Rarity alone would not discount these: descriptions
// seldom say "I" or "could", and requests often do. Words that tell tools apart, such as on,
// off, up, down and all, are not among them.
func isStopWord(word string) bool {
	switch word {
	case "a", "an", "the", "this", "that", "these", "those", "some", "any", "such", "there", "here",
		"i", "me", "my", "mine", "myself", "we", "us", "our", "ours", "you", "your", "yours",
		"he", "him", "his", "she", "her", "hers", "it", "its", "they", "them", "their", "theirs",
		"what", "which", "who", "whom", "whose", "how", "why", "when", "where",
		"am", "is", "are", "was", "were", "be", "been", "being", "have", "has", "had", "having", "do", "does", "did",
		"can", "could", "will", "would", "shall", "should", "may", "might", "must",
		"s", "t", "d", "m", "ll", "re", "ve", // what follows an apostrophe
		"and", "or", "but", "if", "then", "than", "so", "as", "because", "also", "just", "very", "too", "please",
		"of", "to", "in", "into", "at", "by", "for", "from", "with", "about":
		return true
	default:
		return false
	}
}

// cut returns at most limit bytes from the start of a text, and never half a character.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "")
}
