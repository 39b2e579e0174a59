package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/toolroom-dev/toolroom/internal/app"
	"github.com/toolroom-dev/toolroom/internal/app/backup"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

func copyToPostgresCommand(p Process) *cobra.Command {
	var dir, url string
	cmd := &cobra.Command{
		Use:   "copy-to-postgres",
		Short: "Copy a SQLite install into an empty PostgreSQL database",
		Long: "Copy a SQLite install into an empty PostgreSQL database: all of it, or nothing. Stop the server first.\n\n" +
			"Unfinished runs and batches go on there. TOOLROOM_SECRET_KEY must hold the install's key,\n" +
			"as it must for every server on PostgreSQL.",
		Example: "  export TOOLROOM_SECRET_KEY=$(cat /var/lib/toolroom/secret.key)\n" +
			"  toolroom copy-to-postgres --data /var/lib/toolroom --database-url postgres://toolroom@db.example.com/toolroom",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			key, err := app.KeyFromEnvironment(p.Getenv)
			switch {
			case err != nil:
				return err
			case url == "":
				return fault.Invalid("--database-url", "is required")
			case key == nil:
				return fault.Invalid(app.KeyVariable, "is required with PostgreSQL; set it to the text of %s", filepath.Join(dir, backup.KeyFile))
			}
			report := func(table string, rows int64) { fmt.Fprintf(p.Stderr, "%12d %s\n", rows, table) }
			if err := backup.CopyToPostgres(cmd.Context(), dir, url, *key, report); err != nil {
				return err
			}
			fmt.Fprintln(p.Stderr, "The copy is complete. Start toolroom serve with the same --database-url and "+app.KeyVariable+".")
			return nil
		},
	}
	registerDataDir(cmd.Flags(), &dir)
	registerDatabaseURL(cmd.Flags(), &url)
	return cmd
}
