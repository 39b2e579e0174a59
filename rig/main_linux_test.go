package rig

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/testenv"
)

// These are variables and not flags, as some tests run themselves again.
const (
	binaryVariable = "TOOLROOM_BINARY"
	seedVariable   = "RIG_SEED"
	killsVariable  = "RIG_KILLS" // any number above 0 asks for the long form
)

var built struct {
	sync.Once
	dir string
	err error
}

func TestMain(m *testing.M) {
	m.Run()
	_ = os.RemoveAll(built.dir)
}

func setting(t *testing.T, name string, otherwise int) int {
	if os.Getenv(name) == "" {
		return otherwise
	}
	n, err := strconv.Atoi(os.Getenv(name))
	if err != nil {
		t.Fatalf("%s must be a whole number", name)
	}
	return n
}

func longForm(t *testing.T) bool { return setting(t, killsVariable, 0) > 0 }

// program returns the program under test, which it builds unless one is named.
func program(t *testing.T) string {
	root := testenv.Root(t)
	built.Do(func() {
		// The rig imports none of the source. Listing it tells go test when a cached result is stale.
		built.err = filepath.WalkDir(filepath.Join(root, "internal"), func(_ string, _ fs.DirEntry, err error) error { return err })
		if built.err != nil || os.Getenv(binaryVariable) != "" {
			return
		}
		built.dir, built.err = os.MkdirTemp("", "rig") //nolint:usetesting // it outlasts this test
		if built.err == nil {
			path := filepath.Join(built.dir, "toolroom")
			built.err = errors.Join(build(root, path), os.Setenv(binaryVariable, path)) //nolint:usetesting // it is for all tests, and their children
		}
	})
	if built.err != nil {
		t.Fatal(built.err)
	}
	return os.Getenv(binaryVariable)
}

func build(root, path string, flags ...string) error {
	cmd := exec.Command("go", append(append([]string{"build", "-o", path}, flags...), ".")...)
	cmd.Dir = root
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	return nil
}
