package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
)

// shouts writes in.txt in capitals to out/sub/loud.txt, and then answers.
func shouts(req llmtest.Request) llmtest.Turn {
	if req.Results() != nil {
		return Says("Done.")
	}
	return Calls(Code(`import os; os.mkdir("out/sub"); open("out/sub/loud.txt", "w").write(open("in.txt").read().upper())`))
}

func wantFile(t *testing.T, want string, path ...string) {
	t.Helper()
	if got, err := os.ReadFile(filepath.Join(path...)); string(got) != want {
		t.Errorf("%s has %q, want %q (%v)", filepath.Join(path...), got, want, err)
	}
}

func mustDo(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestFilesOnAServer(t *testing.T) {
	t.Parallel()
	runcodetest.Local(t, local.Options{}) // to skip on a machine that has no sandbox
	in := Start(t, func(o *app.Options) { o.Python = runcodetest.Python(t) })
	in.Provider("fake", llmtest.OpenAIChat, shouts)
	in.Do("POST /prompts", Prompt(`"name": "p"`, Bind("Platform Tools")))
	e := env{"TOOLROOM_SERVER": in.URL, "TOOLROOM_TOKEN": Token}
	one, two := file(t, "in.txt", "one"), file(t, "in.txt", "two")

	t.Run("run", func(t *testing.T) {
		dir := filepath.Join(t.TempDir(), "new")
		e.run(t, "run", "p", "--file", one).exits(0, "Wrote sub/loud.txt (3 bytes)\n", "--out-dir")
		e.run(t, "run", "p", "--file", one, "--out-dir", dir).exits(0, "saved as "+dir+"/sub/loud.txt").prints("Done.\n")
		e.run(t, "run", "p", "--file", two, "--out-dir", dir).exits(0, "saved as "+dir+"/sub/loud (2).txt")
		wantFile(t, "ONE", dir, "sub/loud.txt")
		wantFile(t, "TWO", dir, "sub/loud (2).txt")

		linked, outside := t.TempDir(), t.TempDir()
		mustDo(t, os.Symlink(outside, filepath.Join(linked, "sub")))
		e.run(t, "run", "p", "--file", one, "--out-dir", linked).exits(1, `"sub/loud.txt" could not be saved`)
		if left, _ := os.ReadDir(outside); len(left) > 0 {
			t.Errorf("a link has led out of the folder: %v", left)
		}
	})
	t.Run("bad files", func(t *testing.T) {
		e.run(t, "run", "p", "--file", one, "--file", two).exits(2, "would have the same name")
		e.run(t, "run", "p", "--file", one+".gone").exits(2, "--file: open", "no such file")
		e.run(t, "run", "p", "--file", t.TempDir()).exits(2, "is a directory")
		e.run(t, "run", "p", "--file", file(t, "big", strings.Repeat("x", 4000)), "--max-request-bytes", "4096").exits(2, "more than the 3072 bytes")
		e.run(t, "run", file(t, "p.json", Prompt()), "--file", one).exits(2, "--file: only run_code can read")
	})
	t.Run("batch", func(t *testing.T) {
		pipeline := file(t, "p.json", strings.Replace(Pipeline(Subtask("n", "end", LLMField("a", "long_text", `"p"`))), `"q"`, `{"name": "q", "type": "file"}`, 1))
		rows, dir := file(t, "rows.csv", "q\nin.txt\nmore/in.txt\n"), t.TempDir()
		beside := func(name string) string { return filepath.Join(filepath.Dir(rows), name) }
		batch := func() outcome { return e.run(t, "batch", pipeline, rows, "--out-dir", dir) }
		mustDo(t, os.WriteFile(beside("in.txt"), []byte("a"), 0o600), os.Mkdir(beside("more"), 0o700))
		batch().exits(2, `rows.csv: line 3: q: there is no file "more/in.txt" beside the rows`)
		mustDo(t, os.Symlink(one, beside("more/in.txt")))
		batch().exits(2, `line 3: q: the file "more/in.txt" cannot be read`)
		e.run(t, "batch", pipeline, file(t, "rows.csv", "q\n"+one+"\n")).exits(2, "is outside the folder of the rows")

		mustDo(t, os.Remove(beside("more/in.txt")), os.WriteFile(beside("more/in.txt"), []byte("b"), 0o600))
		batch().exits(0, "2 in all")
		mustDo(t, os.WriteFile(beside("more/in.txt"), []byte("c"), 0o600))
		batch().exits(0, "1 of 2 rows are finished already", "row 2: sub/loud.txt is saved as")
		wantFile(t, "A", dir, "1/a/sub/loud.txt")
		wantFile(t, "B", dir, "2/a/sub/loud.txt")
		wantFile(t, "C", dir, "2/a/sub/loud (2).txt")
	})
}

func TestARunThatIsNotKeptLosesNoFile(t *testing.T) {
	t.Parallel()
	runcodetest.Local(t, local.Options{})
	e, _ := fakeModel(t, Calls(Code(`open("out/n.txt", "w").write(open("in.txt").read())`)), Says("Done."))
	prompt := file(t, "p.json", Prompt(Bind("Platform Tools"), `"budget": {"tokens": 1}`))
	o := e.run(t, "run", prompt, "--file", file(t, "in.txt", "7"), "--python", runcodetest.Python(t)).exits(0, "budget was spent", "saved as")
	saved := regexp.MustCompile(`saved as (.*toolroom-out-\w+)/n.txt`).FindStringSubmatch(o.stderr)
	if saved == nil {
		t.Fatalf("no file is named:\n%s", o.stderr)
	}
	defer os.RemoveAll(saved[1])
	wantFile(t, "7", saved[1], "n.txt")
}
