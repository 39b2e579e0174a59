package doctest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	eachPage(t, func(t *testing.T, p page) {
		for _, link := range captures(`(?:\]\(|src=")([^):"]+)[)"]`, p.prose) {
			file, anchor, _ := strings.Cut(link, "#")
			target := p.path
			if file != "" {
				target = filepath.Join(filepath.Dir(p.path), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: there is no such file", link)
			} else if anchor != "" && !slices.Contains(readPage(target).anchors(), anchor) {
				t.Errorf("%s: there is no such heading", link)
			}
		}
	})
}
