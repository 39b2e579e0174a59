//go:build linux && (amd64 || arm64)

package local

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/driver"
)

//go:embed locate.py
var locateCode string

// An installation is a Python and the files that it needs.
type installation struct {
	Executable string   `json:"executable"`
	Readable   []string `json:"readable"` // existing paths, with symbolic links resolved
}

// locate asks a Python where it lives. The name may be that of a script which
// chooses one, as with pyenv, so it runs unconfined and with our environment.
func locate(ctx context.Context, name string) (installation, error) {
	var python installation
	cmd := exec.CommandContext(ctx, name, "-I", "-c", locateCode)
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = errors.New(driver.LastLine(string(exit.Stderr)))
	}
	if err != nil {
		return python, fmt.Errorf("%s cannot be used: %w", name, err)
	}
	if json.Unmarshal(out, &python) != nil {
		return python, fmt.Errorf("%s does not answer as Python does", name)
	}
	return python, nil
}

// closedToOthers reports whether a path lies in a folder, such as /root, that
// only its owner and group may enter.
func closedToOthers(paths ...string) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		for ; path != filepath.Dir(path); path = filepath.Dir(path) {
			info, err := os.Stat(path)
			if err != nil {
				continue
			}
			if info.IsDir() && info.Mode()&0o001 == 0 {
				return true
			}
		}
		return false
	})
}
