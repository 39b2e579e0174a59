package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/toolroom-dev/toolroom/internal/app"
	"github.com/toolroom-dev/toolroom/internal/app/backup"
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
			if err != nil {
				return err
			}
			if err := backup.Write(cmd.Context(), dir, args[0], key); err != nil {
				return err
			}
			fmt.Fprintf(p.Stderr, "The backup is in %s. %s\n", args[0], note)
			return nil
		},
	}
	registerDataDir(cmd.Flags(), &dir)
	cmd.Flags().BoolVar(&withKey, "with-key", false, "put the key in the backup too")
	return cmd
}

// keyForBackup returns the key that a backup is to hold, if any, and what to say of that.
func keyForBackup(p Process, dir string, withKey bool) (_ *secret.Key, note string, err error) {
	if err := requireSQLite(p); err != nil {
		return nil, "", err
	}
	if !withKey {
		return nil, fmt.Sprintf("It holds no key: to restore it you need %s or %s as it is now.", app.KeyVariable, filepath.Join(dir, backup.KeyFile)), nil
	}
	key, err := app.KeyFromEnvironment(p.Getenv)
	if err != nil {
		return nil, "", err
	}
	if key == nil {
		key, err = keyFromFolder(dir)
	}
	return key, "It holds the key, so whoever can read it has every secret.", err
}

// requireSQLite refuses to work where the environment names a PostgreSQL. After a move
// there, a nightly backup would otherwise go on copying the old folder, and seem to succeed.
func requireSQLite(p Process) error {
	if p.Getenv("TOOLROOM_DATABASE_URL") != "" {
		return fault.Invalid("TOOLROOM_DATABASE_URL", "is set, but this command is for SQLite; PostgreSQL has pg_dump and pg_restore")
	}
	return nil
}

func keyFromFolder(dir string) (*secret.Key, error) {
	key, found, err := secret.ReadKeyFile(filepath.Join(dir, backup.KeyFile))
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, fault.Invalid("--with-key", "finds no key in %s or in %s", app.KeyVariable, dir)
	}
	return &key, nil
}
