// Package testenv finds the programs and data that tests need from outside the
// module. A test whose program is missing is skipped, unless $CI is set: there
// it fails, so that a broken install cannot pass for a green run.
package testenv

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// Root returns the folder that holds go.mod.
func Root(tb testing.TB) string {
	tb.Helper()
	dir, err := os.Getwd()
	if err != nil {
		tb.Fatal(err)
	}
	for !exists(filepath.Join(dir, "go.mod")) {
		if dir == filepath.Dir(dir) {
			tb.Fatal("there is no go.mod above the working directory")
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// SharedData returns a path under ../shared/data. That is other people's work
// and no part of the module, so the test is skipped without it even in CI.
func SharedData(tb testing.TB, elem ...string) string {
	tb.Helper()
	path := filepath.Join("..", "shared", "data", filepath.Join(elem...))
	full := filepath.Join(Root(tb), path)
	if !exists(full) {
		tb.Skipf("%s is absent", path)
	}
	return full
}

// Program returns the absolute path of a program on PATH. The test ends as Missing if there is none.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(tb, "%v", err)
	}
	path, err = filepath.Abs(path)
	if err != nil {
		tb.Fatal(err)
	}
	return path
}

// Python returns the path of $TEST_PYTHON, or else of python3. The test ends as Missing unless that Python
// can import the modules.
func Python(tb testing.TB, modules ...string) string {
	tb.Helper()
	python := Program(tb, cmp.Or(os.Getenv("TEST_PYTHON"), "python3"))
	imports := "import " + strings.Join(append([]string{"sys"}, modules...), ", ")
	if out, err := exec.CommandContext(tb.Context(), python, "-c", imports).CombinedOutput(); err != nil {
		Missing(tb, "set TEST_PYTHON to a Python with the packages of .ci/requirements-*.txt: %s: %v\n%s", python, err, out)
	}
	return python
}

// Node returns the path of $TEST_NODE, or else of node. The test ends as Missing unless its major version
// is at least minMajor.
func Node(tb testing.TB, minMajor int) string {
	tb.Helper()
	node := Program(tb, cmp.Or(os.Getenv("TEST_NODE"), "node"))
	out, err := exec.CommandContext(tb.Context(), node, "--version").Output()
	if err != nil {
		Missing(tb, "%s does not run: %v", node, err)
	}
	version := strings.TrimSpace(string(out))
	major, _, _ := strings.Cut(strings.TrimPrefix(version, "v"), ".")
	if n, _ := strconv.Atoi(major); n < minMajor {
		Missing(tb, "set TEST_NODE to Node %d or later: %s is %s", minMajor, node, version)
	}
	return node
}

// NodeModule returns a path under .ci/node/node_modules. The test ends as Missing if nothing is there.
func NodeModule(tb testing.TB, elem ...string) string {
	tb.Helper()
	path := filepath.Join(Root(tb), ".ci", "node", "node_modules", filepath.Join(elem...))
	if !exists(path) {
		Missing(tb, "run `npm ci` in .ci/node: %s is absent", path)
	}
	return path
}

// Missing ends a test that lacks something which .ci/run provides. It fails the test if $CI is set, and
// otherwise skips it.
func Missing(tb testing.TB, format string, args ...any) {
	tb.Helper()
	reason := fmt.Sprintf(format, args...)
	if os.Getenv("CI") != "" {
		tb.Fatal(reason)
	}
	tb.Skip(reason)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
