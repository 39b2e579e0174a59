// Toolroom is a self-hosted place to give an LLM tools.
package main

import (
	"os"

	"github.com/toolroom-dev/toolroom/internal/cli"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
)

func main() {
	local.Main()
	os.Exit(cli.Exec())
}
