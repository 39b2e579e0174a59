package compat

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

var release = flag.String("release", "", "write the baseline of this release, such as 0.2")

// A baseline is the folder that holds what one release has promised.
type baseline string

// eachBaseline runs a test for every release whose baseline has a file.
func eachBaseline(t *testing.T, file string, test func(*testing.T, baseline)) {
	t.Parallel()
	paths, err := filepath.Glob(filepath.Join("testdata", "*", file))
	if paths == nil {
		t.Fatalf("no baseline has %s: %v", file, err)
	}
	for _, path := range paths {
		folder := filepath.Dir(path)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Parallel()
			test(t, baseline(folder))
		})
	}
}

// TestWriteBaseline is not parallel, so the other tests check what it has written.
func TestWriteBaseline(t *testing.T) {
	if *release == "" {
		t.Skip("-release names the baseline to write")
	}
	if !dbtest.OnPostgreSQL() {
		t.Fatal("a baseline has data of PostgreSQL too; run this under .ci/with-postgres")
	}
	b := baseline(filepath.Join("testdata", *release))
	writeFiles(t, b)
	writeAPI(t, b)
	writeCommands(t, b)
	for _, database := range databases() {
		writeData(t, b, database)
	}
}

func (b baseline) path(elem ...string) string {
	return filepath.Join(string(b), filepath.Join(elem...))
}

func (b baseline) read(t *testing.T, name string) []byte {
	t.Helper()
	text, err := os.ReadFile(b.path(name))
	must(t, err)
	return text
}

func (b baseline) write(t *testing.T, name string, text []byte) {
	t.Helper()
	must(t, os.WriteFile(b.path(name), text, 0o644))
}

func (b baseline) readJSON(t *testing.T, name string, v any) {
	t.Helper()
	must(t, json.Unmarshal(b.read(t, name), v))
}

func (b baseline) writeJSON(t *testing.T, name string, v any) {
	t.Helper()
	text, err := json.Marshal(v, json.Deterministic(true), jsontext.WithIndent(" "))
	must(t, err)
	b.write(t, name, append(text, '\n'))
}

func parseJSON(t *testing.T, text string) (v any) {
	t.Helper()
	must(t, json.Unmarshal([]byte(text), &v))
	return v
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
