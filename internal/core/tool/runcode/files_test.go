//go:build linux

package runcode_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
)

func file(name, content string) tool.File {
	return tool.File{Name: name, Blob: tool.NewBlob([]byte(content))}
}

// withFiles gives the run's next call some files, and returns its Program.
func withFiles(r *runcodetest.Run, given []tool.File, written ...tool.File) *tool.Program {
	r.Program = newProgram(&host{})
	r.Program.Given, r.Program.Written = given, written
	return r.Program
}

func wantFiles(t *testing.T, program *tool.Program, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for _, file := range program.Files {
		got[file.Name] = string(file.Blob.Data)
	}
	if !maps.Equal(got, want) {
		t.Errorf("the program has written %.100q, want %.100q", got, want)
	}
}

func TestFilesGoInAndComeOut(t *testing.T) {
	onBoth(t, defaultLimits, func(t *testing.T, p fixture) {
		large := strings.Repeat("\x00\xff\n", 400_000)
		given := []tool.File{file("données.bin", large), file("empty", "")}
		r := p.run(t)
		first := withFiles(r, given)
		r.Want("import os, shutil\nos.mkdir('out/a')\nshutil.copy('données.bin', 'out/a/copy')\nshutil.move('empty', 'out')\nos.chdir('out')",
			"[files]\nKept out/empty (0 bytes)\nKept out/a/copy (1200000 bytes)")
		wantFiles(t, first, map[string]string{"a/copy": large, "empty": ""})

		given = append(given, file("later.txt", "new"))
		second := withFiles(r, given, first.Files...)
		r.Fails("os.chdir('..')\nprint(os.path.exists('empty'))\nshutil.copy('later.txt', 'out/empty')\n1/0", "[stdout]\nFalse", "ZeroDivisionError", "Kept out/empty (3 bytes)")
		wantFiles(t, second, map[string]string{"empty": "new"})

		p.manager.Release(r.ID)
		third := withFiles(r, given, first.Files[1], second.Files[0])
		text := r.OK("import os\n[os.path.getsize(name) for name in ['données.bin', 'empty', 'out/a/copy', 'out/empty']]").Text
		if !strings.HasSuffix(text, "are put back.\n[value]\n[1200000, 0, 1200000, 3]") {
			t.Errorf("got %s", text)
		}
		wantFiles(t, third, map[string]string{})
	})
}

func TestFilesThatAreNotKeptAreNamedOnce(t *testing.T) {
	onBoth(t, defaultLimits, func(t *testing.T, p fixture) {
		r := p.run(t)
		program := withFiles(r, nil)
		text := r.OK(fmt.Sprintf(`
import os
for name in 'a\\b', 'new\nline', b'\xff': open(os.path.join(b'out', os.fsencode(name)), 'w').close()
with open('out/huge', 'w') as f: f.truncate(%d)
open('out/fine', 'w').close()`, runcode.MaxWrittenBytes+1)).Text
		for _, want := range []string{`"out/a\\b" is not kept: a name may have`, `"out/new\nline" is not kept`, "not UTF-8", `"out/huge" is not kept: a run keeps up to 32 MiB`} {
			if !strings.Contains(text, want) {
				t.Errorf("%q is not in %s", want, text)
			}
		}
		wantFiles(t, program, map[string]string{"fine": ""})

		many := withFiles(r, nil, program.Files...)
		text = r.OK("for n in range(110): open(f'out/n{n:03}', 'w').close()").Text
		if len(many.Files) != 99 || strings.Contains(text, "huge") || !strings.Contains(text, "a run keeps up to 100 files\n6 more are not kept.") {
			t.Errorf("%d were kept, with %s", len(many.Files), text)
		}

		// The local sandbox lets no link be made.
		r = p.run(t)
		links := withFiles(r, []tool.File{file("given", "x")})
		text = r.OK("import os\ntry: os.symlink('../given', 'out/file'), os.symlink('..', 'out/folder')\nexcept OSError: print('refused')").Text
		if !strings.Contains(text, "refused") && strings.Count(text, "is not kept: it is a link") != 2 {
			t.Errorf("got %s", text)
		}
		wantFiles(t, links, map[string]string{})
	})
}

func TestAFileThatCannotBePutIsNamed(t *testing.T) {
	t.Parallel()
	limits := defaultLimits
	limits.DiskBytes = 1 << 20
	r := runcodetest.NewRun(t, runcodetest.Manager(t), runcodetest.Local(t, local.Options{Limits: limits}))
	withFiles(r, []tool.File{file("large", strings.Repeat("x", 2<<20)), file("out", "x"), file("small", "here")})
	r.Want("open('small').read()", `[value]
'here'
[files]
"large" could not be put in the folder: the folder holds only 1.0 MiB
"out" could not be put in the folder: Is a directory`)
}

func TestAnOpenFileAndADeepFolderLoseNothing(t *testing.T) {
	onBoth(t, defaultLimits, func(t *testing.T, p fixture) {
		r := p.run(t)
		program := withFiles(r, nil)
		text := r.OK(`
import csv, os
writer = csv.writer(open('out/open.csv', 'w'))
writer.writerow([1, 2])
os.chdir('out')
for _ in range(1100): os.mkdir('a'), os.chdir('a')`).Text
		if !strings.Contains(text, "is not kept: a name may have up to 255 bytes") {
			t.Errorf("got %s", text)
		}
		wantFiles(t, program, map[string]string{"open.csv": "1,2\r\n"})
	})
}
