// Package local is the sandbox on this machine: Landlock, a seccomp allowlist
// and rlimits around an installed Python. It needs Linux, but neither root nor
// namespaces.
//
// The program starts copies of itself in two roles. A launcher confines itself
// and then becomes Python. The janitor outlives the program just long enough to
// delete the interpreters' folders.
package local

import "github.com/toolroom-dev/toolroom/internal/core/tool/runcode"

// Options say how to open the sandbox.
type Options struct {
	Python  string // a path or a name on PATH; python3 if empty
	Limits  runcode.Limits
	TempDir string   // where the interpreters' folders go; the system's if empty
	Private []string // folders, such as the data folder, that the self-test must find closed
}

const useE2B = "use E2B, with a key on Platform Tools or in E2B_API_KEY"
