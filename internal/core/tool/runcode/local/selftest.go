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

// selfTest has an interpreter try what the sandbox forbids, and fills in s.facts. It returns a
// *runcode.UnavailableError if any attempt succeeds, or if the interpreter does not work.
func (s *Sandbox) selfTest(ctx context.Context, private []string) error {
	escapes, err := s.tryEscapes(ctx, private)
	if err != nil {
		remedy := "check --python and --code-memory-bytes, or " + useE2B
		if os.Geteuid() == 0 {
			remedy = "run Toolroom as an ordinary user, " + remedy
		}
		return &runcode.UnavailableError{Reason: "the sandbox's self-test failed: " + err.Error(), Remedy: remedy, SelfTestFailed: true}
	}
	if len(escapes) > 0 {
		return &runcode.UnavailableError{
			Reason:         "in the sandbox's self-test, code could " + strings.Join(escapes, " and "),
			Remedy:         "keep the data folder and TMPDIR out of the lib folders of Python and the system, or " + useE2B,
			SelfTestFailed: true,
		}
	}
	return nil
}

// tryEscapes returns what code could do that it should not, each worded to follow "code
// could".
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
	err = driver.RunJSON(ctx, interpreter, fmt.Sprintf("%s\nreport(*%s)", selfTestCode, arguments), &escapes)
	return escapes, cmp.Or(err, driver.ReadFacts(ctx, interpreter, &s.facts))
}
