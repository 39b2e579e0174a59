package demo

import (
	"cmp"
	"fmt"
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const maxTextLength = 16 << 10

// texts yields strings for the shape's formats and patterns, and then text.
func texts(sh shape, text string, variant int) iter.Seq[any] {
	shortest := min(sh.most(func(s *jsonschema.Schema) *int { return s.MinLength }), maxTextLength)
	longest := maxTextLength
	var seeds []string
	for _, s := range sh {
		if s.MaxLength != nil {
			longest = min(longest, *s.MaxLength)
		}
		if s.Format != nil {
			seeds = append(seeds, formatted(s.Format.Name, variant+1))
		}
	}
	seeds = append(seeds, cmp.Or(text, "example"))
	for _, s := range sh {
		if s.Pattern != nil {
			seeds = append(seeds, matches(s.Pattern.String(), shortest)...)
		}
	}
	return func(yield func(any) bool) {
		for n := range variant + 1 {
			for _, seed := range seeds {
				if n > 0 {
					suffix := strconv.Itoa(n + 1)
					seed = cut(seed, max(0, longest-len(suffix))) + suffix
				}
				padding := strings.Repeat("x", max(0, shortest-utf8.RuneCountInString(seed)))
				if !yield(cut(seed+padding, longest)) {
					return
				}
			}
		}
	}
}

// formatted returns the n-th example of a format. Names and addresses are from
// the ranges reserved for documentation.
func formatted(format string, n int) string {
	switch format {
	case "date-time":
		return fmt.Sprintf("%d-01-15T09:30:00Z", 2024+n)
	case "date":
		return fmt.Sprintf("%d-01-15", 2024+n)
	case "time":
		return fmt.Sprintf("09:%02d:00Z", n)
	case "duration":
		return fmt.Sprintf("P%dD", n)
	case "period":
		return fmt.Sprintf("2025-01-15T09:30:00Z/P%dD", n)
	case "email":
		return fmt.Sprintf("user%d@example.com", n)
	case "hostname":
		return fmt.Sprintf("host%d.example.com", n)
	case "ipv4":
		return fmt.Sprintf("192.0.2.%d", n)
	case "ipv6":
		return fmt.Sprintf("2001:db8::%d", n)
	case "uuid":
		return fmt.Sprintf("00000000-0000-4000-8000-%012d", n)
	case "json-pointer":
		return fmt.Sprintf("/items/%d", n)
	case "relative-json-pointer":
		return fmt.Sprintf("%d/name", n)
	case "semver":
		return fmt.Sprintf("%d.0.0", n)
	case "byte":
		return fmt.Sprintf("ZGVt%04d", n)
	default: // the kinds of URI, and a valid regex too
		return fmt.Sprintf("https://example.com/%d", n)
	}
}

var (
	lookaround    = regexp.MustCompile(`\(\?<?[=!][^()]*\)`)
	unicodeEscape = regexp.MustCompile(`\\u([0-9a-fA-F]{4})`)
)

// matches returns strings that are likely to match an ECMAScript pattern, some
// of them about as long as length.
func matches(pattern string, length int) (found []string) {
	pattern = unicodeEscape.ReplaceAllString(lookaround.ReplaceAllString(pattern, ""), `\x{$1}`)
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil
	}
	for _, repeat := range []int{1, 0, 2, 3, 8, length / 2, length - 1, length} {
		for _, mixed := range []bool{false, true} {
			w := matchWriter{repeat: repeat, mixed: mixed}
			w.write(tree)
			found = append(found, string(w.text))
		}
	}
	return slices.Compact(found)
}

type matchWriter struct {
	text   []rune
	steps  int
	repeat int  // how often to repeat, where the pattern leaves it open
	mixed  bool // use several kinds of character, as lookaheads tend to demand
}

func (w *matchWriter) write(node *syntax.Regexp) {
	w.steps++
	switch node.Op {
	case syntax.OpLiteral:
		w.text = append(w.text, node.Rune...)
	case syntax.OpCharClass:
		w.writeOneOf(node.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		w.writeOneOf([]rune{' ', '~'})
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range node.Sub {
			w.write(sub)
		}
	case syntax.OpAlternate:
		w.write(node.Sub[0])
	case syntax.OpQuest:
		w.writeRepeated(node.Sub[0], 0, 1)
	case syntax.OpStar:
		w.writeRepeated(node.Sub[0], 0, -1)
	case syntax.OpPlus:
		w.writeRepeated(node.Sub[0], 1, -1)
	case syntax.OpRepeat:
		w.writeRepeated(node.Sub[0], node.Min, node.Max)
	default: // anchors match no text
	}
}

func (w *matchWriter) writeRepeated(node *syntax.Regexp, least, most int) {
	n := max(w.repeat, least)
	if most >= 0 {
		n = min(n, most)
	}
	for ; n > 0 && w.steps < 2*maxTextLength; n-- {
		w.write(node)
	}
}

// writeOneOf writes a character of the ranges, an ordinary one if it can.
func (w *matchWriter) writeOneOf(ranges []rune) {
	ordinary := []rune("a1A-")
	if w.mixed {
		turn := len(w.text) % len(ordinary)
		ordinary = slices.Concat(ordinary[turn:], ordinary[:turn])
	}
	for _, r := range ordinary {
		for bounds := range slices.Chunk(ranges, 2) {
			if bounds[0] <= r && r <= bounds[1] {
				w.text = append(w.text, r)
				return
			}
		}
	}
	if len(ranges) > 0 {
		w.text = append(w.text, ranges[0])
	}
}
