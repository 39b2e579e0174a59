package scoring_test

import (
	"flag"
	"os"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
)

func TestMain(m *testing.M) {
	local.Main()                    // the sandbox starts its interpreters through this program
	_ = flag.Set("rapid.seed", "1") // the command line may choose another
	os.Exit(m.Run())
}
