package window

import (
	"bytes"
	"math"
	"slices"
	"unicode"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// Each model has a tokenizer of its own, and most are not public. So sizes here are
// estimates, which lean to the high side. A provider's own count corrects them: see Gauge.

// What the frame of each thing adds to its text, in tokens.
const (
	messageTokens = 8
	callTokens    = 24 // with its id, which its result repeats
	toolTokens    = 16
)

// Providers scale an image down until it costs about this much. A page of a PDF counts as
// its picture and its text.
const (
	imageTokens   = 1600
	pdfPageTokens = 2000
)

// byteCosts are in hundredths of a token. Tokenizers take letters by the word, but
// digits and signs one to three at a time, and a character of Chinese in one or two.
var byteCosts = func() (costs [256]uint8) {
	for b := range costs {
		switch r := rune(b); {
		case r > unicode.MaxASCII:
			costs[b] = 36
		case unicode.IsLetter(r):
			costs[b] = 27
		case r == ' ':
			costs[b] = 20
		default:
			costs[b] = 55
		}
	}
	return costs
}()

// TextTokens estimates the tokens of a text.
func TextTokens[Text ~string | ~[]byte](text Text) int {
	hundredths := 0
	for i := range len(text) {
		hundredths += int(byteCosts[text[i]])
	}
	return (hundredths + 99) / 100
}

// ToolTokens estimates what offering a tool adds to each request.
func ToolTokens(t llm.Tool) int {
	return toolTokens + TextTokens(t.Name) + TextTokens(t.Description) + TextTokens(t.Parameters)
}

// MessageTokens estimates what a message adds to a request.
func MessageTokens(m llm.Message) int {
	tokens := messageTokens + TextTokens(m.Reasoning)
	for _, part := range m.Parts {
		tokens += partTokens(part)
	}
	for _, call := range m.ToolCalls {
		tokens += callTokens + TextTokens(call.Name) + TextTokens(call.Arguments)
	}
	return tokens
}

func mediaTokens(parts []llm.Part) (tokens int) {
	for _, part := range parts {
		if part.IsFile() {
			tokens += partTokens(part)
		}
	}
	return tokens
}

func partTokens(part llm.Part) int {
	switch part.Type {
	case llm.PartImage:
		return imageTokens
	case llm.PartPDF:
		// A PDF that compresses its objects hides its pages, and counts as one.
		pages := bytes.Count(part.Data, []byte("/MediaBox"))
		return pdfPageTokens * max(1, pages)
	default:
		return TextTokens(part.Text)
	}
}

// MessagesTokens is the sum of MessageTokens.
func MessagesTokens(messages []llm.Message) (tokens int) {
	for _, m := range messages {
		tokens += MessageTokens(m)
	}
	return tokens
}

// prefixOfTokens is Prefix for a limit in tokens.
func prefixOfTokens(text string, limit int) string {
	hundredths := 0
	for i := range len(text) {
		hundredths += int(byteCosts[text[i]])
		if hundredths > 100*limit {
			return Prefix(text, i)
		}
	}
	return text
}

// fairShare returns the largest share with which some sizes add up to room at most, when
// each that is larger gives up the rest. Small ones thus stay whole.
func fairShare(sizes []int, room int) int {
	sizes = slices.Sorted(slices.Values(sizes))
	for i, size := range sizes {
		if share := room / (len(sizes) - i); size > share {
			return share
		}
		room -= size
	}
	return math.MaxInt
}
