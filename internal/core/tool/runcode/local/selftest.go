//go:build linux && (amd64 || arm64)

package local

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/driver"
)

//go:embed selftest.py
var selfTestCode string

// selfTest has an interpreter try to get out, and notes its facts.
func (s *Sandbox) selfTest(ctx context.Context, private []string) error {
	escapes, err := s.tryEscapes(ctx, private)
	if err != nil {
		remedy := "check --python and --code-memory-bytes, or " + orE2B
		if os.Geteuid() == 0 {
			remedy = "run Toolroom as an ordinary user, " + remedy
		}
		return &runcode.UnavailableError{Reason: "the sandbox's self-test failed: " + err.Error(), Remedy: remedy}
	}
	if len(escapes) > 0 {
		return &runcode.UnavailableError{
			Reason: "in the sandbox's self-test, code could " + strings.Join(escapes, " and "),
			Remedy: "keep the data folder and TMPDIR out of the lib folders of Python and the system, or " + orE2B,
		}
	}
	return nil
}

func (s *Sandbox) tryEscapes(ctx context.Context, private []string) (escapes []string, err error) {
	folders := make([]string, len(private))
	for i, folder := range private {
		if folders[i], err = filepath.Abs(folder); err != nil {
			return nil, err
		}
	}
	arguments, err := json.Marshal([]any{s.scratch.marker(), folders, s.facts.Limits.MemoryBytes})
	if err != nil {
		return nil, err
	}
	interpreter, err := s.Start(ctx)
	if err != nil {
		return nil, err
	}
	defer interpreter.Close()
	// JSON of strings, lists and numbers is Python too.
	err = driver.Ask(ctx, interpreter, fmt.Sprintf("%s\nreport(*%s)", selfTestCode, arguments), &escapes)
	return escapes, cmp.Or(err, driver.Inspect(ctx, interpreter, &s.facts))
}
