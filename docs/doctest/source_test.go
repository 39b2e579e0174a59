package doctest

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/testenv"
)

// sourcePath matches a source file, a folder with its final slash, or whatever lies in a folder of the module's root.
var sourcePath = regexp.MustCompile(`^(\w[\w./-]*(\.(go|tsx?|css)|/)|(internal|examples|docs|web|e2e|bench|rig|deploy|\.ci)/[\w./-]*\w)$`)

// A page may leave out the start of a path, as in loop/execute.go.
func TestNamedSourcesExist(t *testing.T) {
	t.Parallel()
	paths := modulePaths(t)
	eachPage(t, func(t *testing.T, p page) {
		words := p.spans()
		known := slices.Clone(paths)
		for _, b := range p.blocks {
			if b.language == "sh" {
				words = append(words, captures(`(?:^|[\s@])(?:\./)?((?:internal|examples|deploy|\.ci)/\S+)`, b.text)...)
			}
			known = append(known, b.option("file"))
		}
		for _, word := range words {
			ends := func(path string) bool { return strings.HasSuffix("/"+path, "/"+strings.TrimSuffix(word, "/")) }
			if sourcePath.MatchString(word) && !slices.ContainsFunc(known, ends) {
				t.Errorf("%s is not in the module", word)
			}
		}
	})
}

// goTest matches a command that runs tests. Those are not run from here, as one of them is this test.
var goTest = regexp.MustCompile(`(?m)^(?:\S+ )*go test ([^#\n]*).*$`)

func TestNamedTestsExist(t *testing.T) {
	t.Parallel()
	root, tests := testenv.Root(t), map[string][]string{} // by folder
	for _, file := range modulePaths(t) {
		if strings.HasSuffix(file, "_test.go") {
			dir := "./" + path.Dir(file)
			tests[dir] = append(tests[dir], captures(`(?m)^func ((?:Test|Benchmark|Fuzz)\w*)`, readText(filepath.Join(root, file)))...)
		}
	}
	eachPage(t, func(t *testing.T, p page) {
		for _, arguments := range captures(goTest.String(), strings.Join(p.code(), "\n")) {
			var names []string
			for _, packages := range captures(`(?:^| )(\./\S*)`, arguments) {
				parent, below := strings.CutSuffix(packages, "...")
				for dir := range tests {
					isBelow := below && strings.HasPrefix(dir+"/", parent)
					if dir == packages || isBelow {
						names = append(names, tests[dir]...)
					}
				}
				if names == nil {
					t.Errorf("%s has no tests", packages)
				}
			}
			for _, pattern := range captures(`-(?:run|bench|fuzz|list) '?([^\s'/]+)`, arguments) {
				if pattern != "^$" && !slices.ContainsFunc(names, regexp.MustCompile(pattern).MatchString) {
					t.Errorf("go test %s: %s matches no test", arguments, pattern)
				}
			}
		}
	})
}

// modulePaths lists all files and folders. That also tells go test when a cached result is stale.
func modulePaths(t *testing.T) (paths []string) {
	err := fs.WalkDir(os.DirFS(testenv.Root(t)), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		isForeign := entry.Name() == "node_modules" || path == ".git"
		if isForeign && entry.IsDir() {
			return fs.SkipDir
		}
		paths = append(paths, path)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}
