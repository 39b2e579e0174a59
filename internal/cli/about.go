package cli

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/toolroom-dev/toolroom/internal/base/about"
	"github.com/toolroom-dev/toolroom/web"
)

// versionLine is what both the version command and --version print after "toolroom version".
func versionLine() string {
	return fmt.Sprintf("%s %s %s/%s", about.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func versionCommand(p Process) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprintln(p.Stdout, "toolroom version", versionLine())
			return err
		},
	}
}

func licensesCommand(p Process) *cobra.Command {
	return &cobra.Command{
		Use:   "licenses",
		Short: "Print the licences of the code, fonts and icons that are built in",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprint(p.Stdout, about.Licenses, web.Licenses())
			return err
		},
	}
}
