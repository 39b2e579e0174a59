package doctest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/testenv"
)

// A page is a Markdown file.
type page struct {
	path   string
	prose  string // all but the blocks
	blocks []block
}

// A block is the text between two fences.
type block struct {
	line     int
	language string
	marks    []string // the words after the language
	skip     string   // why it cannot be tried, or ""
	text     string
}

func (b block) marked(word string) bool { return slices.Contains(b.marks, word) }

// option returns the value of a mark such as exit=3.
func (b block) option(name string) string {
	for _, mark := range b.marks {
		if value, ok := strings.CutPrefix(mark, name+"="); ok {
			return value
		}
	}
	return ""
}

// eachPage runs a parallel subtest for each page of the manual and of the module's root.
func eachPage(t *testing.T, test func(*testing.T, page)) {
	root := testenv.Root(t)
	for _, dir := range []string{root, filepath.Join(root, "docs"), filepath.Join(root, "docs", "*")} {
		for _, path := range must(filepath.Glob(filepath.Join(dir, "*.md"))) {
			t.Run(filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				test(t, readPage(path))
			})
		}
	}
}

var fenced = regexp.MustCompile("(?ms)^( *)```(\\S*)([^\n]*)\n(.*?)^ *```$")

func readPage(path string) page {
	text := readText(path)
	p := page{path: path, prose: fenced.ReplaceAllString(text, "")}
	for _, at := range fenced.FindAllStringSubmatchIndex(text, -1) {
		group := func(n int) string { return text[at[2*n]:at[2*n+1]] }
		marks, reason, _ := strings.Cut(group(3), "skip:")
		p.blocks = append(p.blocks, block{
			line:     1 + strings.Count(text[:at[0]], "\n"),
			language: group(2),
			marks:    strings.Fields(marks),
			skip:     strings.TrimSpace(reason),
			text:     regexp.MustCompile("(?m)^"+group(1)).ReplaceAllString(group(4), ""),
		})
	}
	return p
}

// code returns the inline code and the blocks.
func (p page) code() []string {
	texts := p.spans()
	for _, b := range p.blocks {
		texts = append(texts, b.text)
	}
	return texts
}

// spans returns the inline code of the prose.
func (p page) spans() []string { return captures("`([^`]+)`", p.prose) }

// anchors returns the ids that GitHub gives the headings.
func (p page) anchors() (ids []string) {
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range captures(`(?m)^#+ (.*)`, p.prose) {
		ids = append(ids, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading), ""), " ", "-"))
	}
	return ids
}

// captures returns the first group of each match.
func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func readText(path string) string {
	return strings.ReplaceAll(string(must(os.ReadFile(path))), "\r\n", "\n")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
