package pdf

import (
	"bytes"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
)

// maxFontSteps bounds the work of reading a document's strings in each of its fonts.
const maxFontSteps = 200_000_000

// Search reports whether found is true of any reading of the document's text. The readings
// are its unpacked bytes, its strings joined, and those strings in each font that says which
// characters its codes stand for. It cannot read what is only drawn, as in a scan.
func (d *Document) Search(found func(text string) bool) (bool, error) {
	sections := slices.Concat(d.objects, d.streams)
	var shown []byte
	fontMaps := map[string]bool{} // a file that was merged from others repeats them
	for _, section := range sections {
		if bytes.Contains(section, []byte("begincmap")) {
			fontMaps[string(section)] = true
		} else {
			shown = appendStrings(shown, section)
		}
	}
	withoutZeros := bytes.ReplaceAll(shown, []byte{0}, nil) // which makes ASCII of UTF-16
	if found(string(bytes.Join(sections, nil))) || found(string(withoutZeros)) {
		return true, nil
	}
	steps := 0
	for text := range fontMaps {
		font := parseFontMap(text)
		steps += font.steps + len(shown)
		if steps > maxFontSteps {
			return false, errTooComplex
		}
		if found(font.read(shown)) {
			return true, nil
		}
	}
	return false, nil
}

// appendStrings appends the bytes of each string in text, (literal) or <hexadecimal>. Nothing
// stands between them, because a page splits a word wherever it adjusts the spacing.
func appendStrings(out, text []byte) []byte {
	for {
		start := bytes.IndexAny(text, "(<")
		if start < 0 {
			return out
		}
		opener := text[start]
		text = text[start+1:]
		switch {
		case opener == '(':
			out, text = appendLiteral(out, text)
		case bytes.HasPrefix(text, []byte("<")): // a dictionary
			text = text[1:]
		default:
			var digits []byte
			digits, text, _ = bytes.Cut(text, []byte(">"))
			out = append(out, decodeHex(string(digits))...)
		}
	}
}

// decodeHex returns the bytes before the first thing that is neither a digit nor white space.
func decodeHex(digits string) []byte {
	decoded, _ := hex.DecodeString(strings.Join(strings.Fields(digits), ""))
	return decoded
}

// appendLiteral appends the string whose opening bracket stood before text, and returns what follows it.
func appendLiteral(out, text []byte) (_, rest []byte) {
	depth := 1
	for len(text) > 0 {
		char := text[0]
		text = text[1:]
		switch char {
		case '\\':
			out, text = appendEscape(out, text)
			continue
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			break
		}
		out = append(out, char)
	}
	return out, text
}

// appendEscape appends the byte whose backslash stood before text, and returns what follows it.
func appendEscape(out, text []byte) (_, rest []byte) {
	const letters, controls = "nrtbf", "\n\r\t\b\f"
	start := text[:min(len(text), 3)]
	octal := len(start) - len(bytes.TrimLeft(start, "01234567"))
	switch {
	case octal > 0:
		code, _ := strconv.ParseUint(string(text[:octal]), 8, 16)
		return append(out, byte(code)), text[octal:]
	case len(text) == 0, text[0] == '\r', text[0] == '\n': // the string goes on in the next line
		return out, bytes.TrimLeft(text, "\r\n")
	}
	if i := strings.IndexByte(letters, text[0]); i >= 0 {
		return append(out, controls[i]), text[1:]
	}
	return append(out, text[0]), text[1:]
}
