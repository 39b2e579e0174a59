//go:build unix

package doctest

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app/config"
	"github.com/toolroom-dev/toolroom/internal/base/testenv"
)

func TestManual(t *testing.T) {
	t.Parallel()
	bin := installPrograms(t)
	known := learnNames(t, newReader(t, bin))
	t.Run("names", func(t *testing.T) { eachPage(t, known.checkPage) })
	t.Run("examples", func(t *testing.T) {
		eachPage(t, func(t *testing.T, p page) { newReader(t, bin).follow(p, known) })
	})
}

// follow tries a page's blocks in their order.
func (r *reader) follow(p page, known names) {
	for _, b := range p.blocks {
		for _, program := range utilities {
			if b.language == "sh" && b.skip == "" && regexp.MustCompile(`\b`+program+` `).MatchString(b.text) {
				testenv.Program(r.page, program) // for the whole page, whose later blocks may build on this one
			}
		}
	}
	for i, b := range p.blocks {
		isOutputOfPrevious := b.marked("output") && i > 0
		if isOutputOfPrevious || b.isRecipe() {
			continue
		}
		r.page.Run(fmt.Sprint("line ", b.line), func(t *testing.T) {
			if b.skip != "" {
				t.Skip(b.skip)
			}
			r.printed = ""
			r.try(t, b, known)
			if next := i + 1; next < len(p.blocks) && p.blocks[next].marked("output") {
				checkOutput(t, p.blocks[next], r.printed)
			} else if refusal.MatchString(r.printed) {
				t.Errorf("the API refused it: %s", r.printed)
			}
		})
	}
}

var refusal = regexp.MustCompile(`"status":[45]\d\d,"detail":`)

// try does with a block what its language and marks say.
func (r *reader) try(t *testing.T, b block, known names) {
	if name := b.option("file"); name != "" {
		writeFile(t, filepath.Join(r.dir, name), r.withRealAddresses(b.text))
	}
	if b.marked("sandbox") {
		r.needSandbox(t)
	}
	switch {
	case b.option("from") != "":
		checkExcerpt(t, b.text, b.option("from"))
	case b.language == "sh":
		r.shell(t, b)
	case b.language == "python":
		r.python(t, b)
	case b.language == "http":
		known.checkRequests(t, b.text)
	case b.option("post") != "":
		for _, body := range captures(`(?m)^(\{.*(?:\n[ }].*)*)`, b.text) {
			known.checkBody(t, "POST", b.option("post"), body)
		}
	case b.marked("prompt"):
		r.post(t, "/checks/prompt", wholePrompt(b))
	case b.marked("pipeline"):
		r.post(t, "/pipelines", b.text)
	case b.marked("config"):
		path := filepath.Join(r.dir, cmp.Or(b.option("file"), "config.yaml"))
		writeFile(t, path, r.withRealAddresses(b.text))
		if _, err := config.Read(path, config.DefaultLimits(), func(string) string { return "a-value" }); err != nil {
			t.Error(err)
		}
	case b.option("file") == "":
		t.Error("nothing says how to test this block, or why not: see CONTRIBUTING.md")
	}
}

// wholePrompt gives a part of a prompt the model and the messages that it leaves out.
func wholePrompt(b block) string {
	text := b.text
	for _, field := range []string{"model: demo/scripted", "messages: [{role: user, content: Hello}]"} {
		name, _, _ := strings.Cut(field, ":")
		if b.marked("part") && !slices.Contains(captures(`(?m)^(\w+):`, text), name) {
			text += field + "\n"
		}
	}
	return text
}

// checkExcerpt fails unless a file of the module has the text, however it is indented. … stands for any text.
func checkExcerpt(t *testing.T, text, path string) {
	oneLine := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	if !shows("…"+oneLine(text)+"…", oneLine(readText(filepath.Join(testenv.Root(t), path)))) {
		t.Errorf("%s does not have this", path)
	}
}
