//go:build unix

package doctest

import (
	"testing"

	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
)

func TestMain(m *testing.M) {
	local.Main() // needSandbox starts an interpreter through this program
	m.Run()
}

// needSandbox gives the page's commands a Python for run_code. On a machine that cannot
// have the local sandbox, it skips the block and says what is missing.
func (r *reader) needSandbox(t *testing.T) {
	runcodetest.Local(t, local.Options{})
	r.env = append(r.env, "TOOLROOM_PYTHON="+runcodetest.Python(t))
}
