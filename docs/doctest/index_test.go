package doctest

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/testenv"
)

// Each page needs a line of its own in the index, under the heading of its folder, as
// "Getting started" is for getting-started/. A link in passing does not count.
func TestIndexListsEveryPage(t *testing.T) {
	t.Parallel()
	const index = "docs/README.md"
	var listed []string
	for _, section := range strings.Split(readText(filepath.Join(testenv.Root(t), index)), "\n## ")[1:] {
		heading, body, _ := strings.Cut(section, "\n")
		folder := strings.ReplaceAll(strings.ToLower(heading), " ", "-")
		for _, link := range captures(`(?m)^- \[.+?\]\(([^)#]+)\): \S`, body) {
			if path.Dir(link) != folder {
				t.Errorf("%s is listed under %q, and is not in that folder", link, heading)
			}
			listed = append(listed, "docs/"+link)
		}
	}

	pages := slices.DeleteFunc(modulePaths(t), func(file string) bool {
		isPage := strings.HasPrefix(file, "docs/") && strings.HasSuffix(file, ".md")
		return !isPage || file == index
	})
	if len(pages) == 0 {
		t.Fatal("docs/ has no pages")
	}
	for _, file := range pages {
		if !slices.Contains(listed, file) {
			t.Errorf("%s has no line in %s", file, index)
		}
	}
}
