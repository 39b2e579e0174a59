package cli

import (
	"errors"

	"github.com/spf13/cobra"
)

type doctorFlags struct {
	serveFlags
	serverFlags
	json bool
}

func doctorCommand(p Process) *cobra.Command {
	var f doctorFlags
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check an install's database, providers, endpoints and sandbox",
		Long: "Check an install's database, key, providers, endpoints and sandbox, and say what to do about each failure.\n\n" +
			"Give it the flags and variables of toolroom serve, or ask a running server with --server and an admin's token.\n" +
			"It leaves the install as it is, spends no tokens and calls no tool. A server may be running.",
		Example: "  toolroom doctor --data /var/lib/toolroom --config toolroom.yaml\n" +
			"  TOOLROOM_TOKEN=… toolroom doctor --server https://tools.example.com --json",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return errors.New("not built yet") },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&f.json, "json", false, "print the findings as JSON")
	f.serverFlags.register(flags)
	f.serveFlags.register(flags)
	return cmd
}
