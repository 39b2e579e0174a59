package rig

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/testenv"
)

// A rig that cannot fail proves nothing. Each of these builds Toolroom without one of
// its safeguards, and the short form of a test must then make a certain complaint.
func TestMutants(t *testing.T) {
	if !longForm(t) {
		t.Skipf("set %s for the long form", killsVariable)
	}
	for name, m := range map[string]struct{ file, safeguard, instead, test, complaint string }{
		"without the guard": {
			file:      "internal/core/loop/execute.go",
			safeguard: "call.Status == Running && !t.Repeatable()",
			instead:   "false",
			test:      "TestSQLite",
			complaint: "a write was repeated without approval",
		},
		"without the ledger": {
			file:      "internal/core/loop/newcalls.go",
			safeguard: "l.Ledger != nil",
			instead:   "false",
			test:      "TestAWriteIsSentOnceForEachDecision",
			complaint: "a write was not sent once for each decision",
		},
		"without the fence": {
			file:      "internal/project/run/engine/claim.go",
			safeguard: `e.Status != ""`,
			instead:   "false",
			test:      "TestThreeProcesses",
			complaint: "was not fenced off",
		},
	} {
		t.Run(name, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+m.test+"$")
			cmd.Env = append(os.Environ(), killsVariable+"=0", binaryVariable+"="+mutant(t, m.file, m.safeguard, m.instead))
			output, err := cmd.CombinedOutput()
			_, found, ok := strings.Cut(string(output), m.complaint)
			if err == nil || !ok {
				t.Fatalf("%s should have failed with %q:\n%s", m.test, m.complaint, output)
			}
			found, _, _ = strings.Cut(found, "\n")
			t.Logf("%s has failed, as it should: %s%s", m.test, m.complaint, found)
		})
	}
}

// mutant builds Toolroom with a text of one file replaced, and leaves the source as it is.
func mutant(t *testing.T, file, text, instead string) (path string) {
	root, dir := testenv.Root(t), t.TempDir()
	original, copied, overlay := filepath.Join(root, file), filepath.Join(dir, "source"), filepath.Join(dir, "overlay.json")
	source, err := os.ReadFile(original)
	if err != nil || !strings.Contains(string(source), text) {
		t.Fatalf("%s does not have %q: %v", file, text, err)
	}
	replace, _ := json.Marshal(struct{ Replace map[string]string }{map[string]string{original: copied}})
	path = filepath.Join(dir, "toolroom")
	err = errors.Join(
		os.WriteFile(copied, []byte(strings.ReplaceAll(string(source), text, instead)), 0o600),
		os.WriteFile(overlay, replace, 0o600),
		build(root, path, "-overlay", overlay),
	)
	if err != nil {
		t.Fatal(err)
	}
	return path
}
