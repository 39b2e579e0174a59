package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolroom-dev/toolroom/internal/app"
	"github.com/toolroom-dev/toolroom/internal/app/backup"
	"github.com/toolroom-dev/toolroom/internal/base/about"
)

func restoreCommand(p Process) *cobra.Command {
	var restore backup.Restore
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Make a SQLite install of a backup",
		Long: "Make a SQLite install of a backup. No server may be using the folder.\n\n" +
			"The key is that of TOOLROOM_SECRET_KEY, or else the backup's, or else the folder's key file.\n" +
			"Work that the backup has as unfinished may have been done since. So its batches are paused,\n" +
			"and its runs ask a person before each write.",
		Example:           "  toolroom restore /backups/toolroom-2030-01-31.tar.gz --data /var/lib/toolroom --replace",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeArgs(backups),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if err := requireSQLite(p); err != nil {
				return err
			}
			restore.Path = args[0]
			if restore.Key, err = app.KeyFromEnvironment(p.Getenv); err != nil {
				return err
			}
			done, err := restore.Run(cmd.Context())
			if err != nil {
				return err
			}
			reportRestore(p, restore, done)
			return nil
		},
	}
	flags := cmd.Flags()
	registerDataDir(flags, &restore.Dir)
	flags.BoolVar(&restore.Replace, "replace", false, "an install that is in the folder; it is kept in a subfolder")
	flags.BoolVar(&restore.Latest, "nothing-ran-since", false, "the backup, as the server had stopped; unfinished work then goes on unasked")
	return cmd
}

func reportRestore(p Process, restore backup.Restore, done backup.Restored) {
	fmt.Fprintf(p.Stderr, "%s holds the install as it was at %s.\n", restore.Dir, done.TakenAt.Format(time.RFC3339))
	if done.Version != "" && done.Version != about.Version() {
		fmt.Fprintf(p.Stderr, "Toolroom %s took the backup, and this is %s.\n", printable(done.Version), about.Version())
	}
	if done.Kept != "" {
		fmt.Fprintf(p.Stderr, "What it replaces is in %s, until you delete that.\n", done.Kept)
	}
	if restore.Key != nil {
		fmt.Fprintf(p.Stderr, "Start the server with the same %s.\n", app.KeyVariable)
	}
	if !restore.Latest {
		fmt.Fprintln(p.Stderr, "Batches that were unfinished then will be paused, and such runs will ask before each write.\n"+
			"Any token, person or password that was revoked since then is valid again.")
	}
}
