package pdf

import (
	"regexp"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"
)

const (
	codeCount = 1 << 16
	// maxMapEntries bounds one map, whose ranges could cover every code again and again.
	maxMapEntries = 2 * codeCount
	// stepsPerEntry is about how many bytes can be read in the time that one entry takes to make.
	stepsPerEntry = 20
	// maxCodeText is the most text that one code may stand for. A ligature needs three letters.
	maxCodeText = 4
)

// A fontMap is a font's ToUnicode map. Browsers and word processors number the glyphs that
// they use, so their strings mean nothing without it.
type fontMap struct {
	texts   []string // by code
	wide    bool     // a code has two bytes
	entries int
	steps   int // what it cost to make, in the unit of maxFontSteps
}

var (
	mapBlock = regexp.MustCompile(`(?s)beginbf(char|range)(.*?)endbf`)
	hexValue = regexp.MustCompile(`<([^<>]*)>`)
	mapChar  = regexp.MustCompile(`<(\w+)>\s*<([^<>]*)>`)
	mapRange = regexp.MustCompile(`<(\w+)>\s*<(\w+)>\s*(?:<([^<>]*)>|\[([^\[\]]*)\])`)
)

func parseFontMap(text string) *fontMap {
	m := &fontMap{texts: make([]string, codeCount)}
	for _, block := range mapBlock.FindAllStringSubmatch(text, -1) {
		if block[1] == "char" {
			for _, entry := range mapChar.FindAllStringSubmatch(block[2], -1) {
				m.set(m.code(entry[1]), entry[2], 0)
			}
			continue
		}
		for _, entry := range mapRange.FindAllStringSubmatch(block[2], -1) {
			m.setRange(m.code(entry[1]), m.code(entry[2]), entry[3], entry[4])
		}
	}
	m.steps = codeCount + stepsPerEntry*m.entries
	return m
}

// code returns the number that digits spell, and notes how wide the font's codes are.
func (m *fontMap) code(digits string) (code int) {
	m.wide = len(digits) > 2
	for _, b := range decodeHex(digits) {
		code = (code<<8 | int(b)) % codeCount
	}
	return code
}

// setRange maps codes to the characters from start on, or else to those of a list.
func (m *fontMap) setRange(first, last int, start, list string) {
	for i, item := range hexValue.FindAllStringSubmatch(list, -1) {
		m.set((first+i)%codeCount, item[1], 0)
	}
	for code := first; start != "" && code <= last && m.entries < maxMapEntries; code++ {
		m.set(code, start, code-first)
	}
}

// set maps a code to hexadecimal UTF-16, whose last character is moved on by offset.
func (m *fontMap) set(code int, digits string, offset int) {
	m.entries++
	var units []uint16
	for rest := decodeHex(digits[:min(len(digits), 4*maxCodeText)]); len(rest) >= 2; rest = rest[2:] {
		units = append(units, uint16(rest[0])<<8|uint16(rest[1]))
	}
	if len(units) > 0 {
		units[len(units)-1] += uint16(offset)
		m.texts[code] = norm.NFKC.String(string(utf16.Decode(units))) // which spells a ligature out
	}
}

// read returns strings as they would read if all were in this font. Strings of other fonts may
// have an odd length, so codes of two bytes are read from both of the first two bytes.
func (m *fontMap) read(shown []byte) string {
	var text strings.Builder
	if !m.wide {
		for _, code := range shown {
			text.WriteString(m.texts[code])
		}
		return text.String()
	}
	for start := range 2 {
		for i := start; i+1 < len(shown); i += 2 {
			text.WriteString(m.texts[int(shown[i])<<8|int(shown[i+1])])
		}
	}
	return text.String()
}
