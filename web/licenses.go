package web

import (
	"io/fs"
	"strings"
)

// Licenses returns the licence texts of the packages, icons and fonts in the app, which its
// build has gathered.
func Licenses() string {
	names, _ := fs.Glob(dist, "dist/licenses*.txt") // the pattern is valid, and the files are embedded
	texts := make([]string, len(names))
	for i, name := range names {
		text, _ := dist.ReadFile(name)
		texts[i] = string(text)
	}
	return strings.Join(texts, "\n\n")
}
