// Toolroom is a self-hosted place to give an LLM tools.
package main

import (
	"os"

	"github.com/toolroom-dev/toolroom/internal/cli"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
)

func main() {
	local.Main() // returns at once, unless the sandbox has started this process as a helper
	os.Exit(cli.Exec())
}
