package cli

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolroom-dev/toolroom/internal/app"
	"github.com/toolroom-dev/toolroom/internal/app/backup"
	"github.com/toolroom-dev/toolroom/internal/base/about"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

func backupCommand(p Process) *cobra.Command {
	var dir string
	var withKey bool
	cmd := &cobra.Command{
		Use:   "backup FILE",
		Short: "Back up a SQLite install, even while it runs",
		Long: "Write a backup of a SQLite install to a new file. The server can go on working.\n\n" +
			"A restore needs the key that encrypts the install's secrets. The backup holds it only with\n" +
			"--with-key, and then gives every secret to whoever reads it. For PostgreSQL, use pg_dump.",
		Example:           "  toolroom backup /backups/toolroom-$(date +%F).tar.gz --data /var/lib/toolroom",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeArgs(backups),
		RunE: func(cmd *cobra.Command, args []string) error {
			key, note, err := keyForBackup(p, dir, withKey)
			if err == nil {
				err = backup.Write(cmd.Context(), dir, args[0], key)
			}
			if err == nil {
				fmt.Fprintf(p.Stderr, "The backup is in %s. %s\n", args[0], note)
			}
			return err
		},
	}
	registerDataDir(cmd.Flags(), &dir)
	cmd.Flags().BoolVar(&withKey, "with-key", false, "put the key in the backup too")
	return cmd
}

// keyForBackup returns the key that a backup is to hold, if any, and what to say of that.
func keyForBackup(p Process, dir string, withKey bool) (_ *secret.Key, note string, err error) {
	if err := mustBeSQLite(p); err != nil {
		return nil, "", err
	}
	if !withKey {
		return nil, fmt.Sprintf("It holds no key: to restore it you need %s or %s as it is now.", app.KeyVariable, filepath.Join(dir, backup.KeyFile)), nil
	}
	key, err := app.KeyFromEnvironment(p.Getenv)
	if key == nil && err == nil {
		key, err = keyFromFolder(dir)
	}
	return key, "It holds the key, so whoever can read it has every secret.", err
}

// mustBeSQLite keeps an install that has moved from being backed up, night after
// night, as the folder that it has left behind.
func mustBeSQLite(p Process) error {
	if p.Getenv("TOOLROOM_DATABASE_URL") != "" {
		return fault.Invalid("TOOLROOM_DATABASE_URL", "is set, but this command is for SQLite; PostgreSQL has pg_dump and pg_restore")
	}
	return nil
}

func keyFromFolder(dir string) (*secret.Key, error) {
	key, found, err := secret.ReadKeyFile(filepath.Join(dir, backup.KeyFile))
	if err == nil && !found {
		err = fault.Invalid("--with-key", "finds no key in %s or in %s", app.KeyVariable, dir)
	}
	return &key, err
}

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
			if err := mustBeSQLite(p); err != nil {
				return err
			}
			restore.Path = args[0]
			if restore.Key, err = app.KeyFromEnvironment(p.Getenv); err != nil {
				return err
			}
			done, err := restore.Run(cmd.Context())
			if err == nil {
				reportRestore(p, restore, done)
			}
			return err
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
