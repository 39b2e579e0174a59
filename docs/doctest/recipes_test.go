package doctest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/testenv"
)

// The module itself stays as it is: go build reads the changed files from an overlay.
func TestRecipesCompile(t *testing.T) {
	t.Parallel()
	root := testenv.Root(t)
	eachPage(t, func(t *testing.T, p page) {
		changed := map[string]string{}
		for _, b := range p.blocks {
			if b.isRecipe() {
				apply(t, root, b, changed)
			}
		}
		if len(changed) == 0 {
			return
		}
		overlay, replace := filepath.Join(t.TempDir(), "overlay.json"), map[string]string{}
		build := exec.CommandContext(t.Context(), "go", "build", "-overlay", overlay)
		for file, text := range changed {
			stored := filepath.Join(t.TempDir(), filepath.Base(file))
			writeFile(t, stored, text)
			replace[filepath.Join(root, file)] = stored
			if strings.HasSuffix(file, ".go") {
				build.Args = append(build.Args, "./"+filepath.Dir(file))
			}
		}
		writeFile(t, overlay, string(must(json.Marshal(map[string]any{"Replace": replace}))))
		build.Dir = root
		if out, err := build.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
	})
}

// isRecipe reports whether a block changes the source: it is a new Go file, or a diff.
func (b block) isRecipe() bool {
	isGoFile := b.language == "go" && b.option("file") != ""
	return isGoFile || b.language == "diff"
}

// apply adds a block's changes to the files, which are by their paths. Each hunk of a diff starts
// with @@ and its file's path, and must fit in exactly one place, however that is spaced.
func apply(t *testing.T, root string, b block, files map[string]string) {
	if b.language == "go" {
		files[b.option("file")] = b.text
		return
	}
	for _, hunk := range strings.Split("\n"+b.text, "\n@@ ")[1:] {
		file, lines, _ := strings.Cut(hunk, "\n")
		if files[file] == "" {
			files[file] = readText(filepath.Join(root, file))
		}
		before := strings.Join(captures(`(?m)^[ -](.*)`, lines), "\n")
		after := strings.Join(captures(`(?m)^[ +](.*)`, lines), "\n")
		pattern := regexp.MustCompile(strings.Join(strings.Fields(regexp.QuoteMeta(before)), `\s+`))
		if n := len(pattern.FindAllString(files[file], -1)); n != 1 {
			t.Errorf("line %d: %s has this %d times:\n%s", b.line, file, n, before)
		}
		files[file] = pattern.ReplaceAllLiteralString(files[file], strings.TrimSpace(after))
	}
}

func writeFile(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}
