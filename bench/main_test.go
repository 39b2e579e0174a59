package bench

import (
	"log"
	"os"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
)

// programs is the folder for what the benchmarks build.
var programs string

func TestMain(m *testing.M) {
	local.Main()
	var err error
	if programs, err = os.MkdirTemp("", "toolroom-bench-"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(programs)
	m.Run()
}
