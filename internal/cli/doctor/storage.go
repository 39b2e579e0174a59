package doctor

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/toolroom-dev/toolroom/internal/app"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const restoreABackup = "stop the server, and restore a backup"

// connectionTables hold all that it takes to reach providers and endpoints.
var connectionTables = []string{"install", "install_secrets", "orgs", "projects", "providers", "endpoints", "endpoint_specs", "endpoint_logins"}

// Storage examines the database and the key of the install that opts describe, and only
// reads it. It returns the options of a stand-in in the empty folder scratch, which has
// the install's providers and endpoints, if they could be read, and none of its work.
func Storage(ctx context.Context, opts app.Options, scratch string) (findings []Finding, standIn app.Options, err error) {
	findings, key := examineStorage(ctx, opts, scratch)
	if key == nil {
		findings = append(findings, Provider.found(Skipped, "the install's saved providers and endpoints cannot be read, so only declared ones follow"))
		key = new(secret.NewKey())
		err = os.RemoveAll(scratch) // it may hold part of a copy
	}
	return findings, opts.StandIn(scratch, *key), err
}

// examineStorage stops at the first part that fails, as each needs those before it. It
// returns the install's key if none has.
func examineStorage(ctx context.Context, opts app.Options, scratch string) (findings []Finding, _ *secret.Key) {
	stored, err := db.Inspect(ctx, opts.DataDir, opts.DatabaseURL)
	if err != nil {
		return []Finding{Database.found(Failed, "%v", err).withRemedy(databaseRemedy(err, opts))}, nil
	}
	defer stored.Close()
	var key secret.Key
	for _, examine := range []func() Finding{
		func() Finding { return Database.found(OK, "%s", stored.Location) },
		func() Finding { return examineSchema(stored.Schema) },
		func() Finding { return examineIntegrity(ctx, stored, opts, scratch) },
		func() Finding {
			if key, err = app.FittingKey(stored.Read(ctx), opts); err != nil {
				return Key.found(Failed, "%v", err).withRemedy("put the install's own key in " + app.KeyVariable + " or its key file")
			}
			return Key.found(OK, "it opens the install's secrets")
		},
	} {
		finding := examine()
		findings = append(findings, finding)
		if finding.Status == Failed {
			return findings, nil
		}
	}
	return findings, &key
}

func databaseRemedy(err error, opts app.Options) string {
	switch {
	case errors.Is(err, db.ErrNoInstall):
		return "name the install with --data or --database-url, or make one with toolroom serve"
	case opts.DatabaseURL != "":
		return "check --database-url, and that PostgreSQL runs and lets this machine and user in"
	case errors.Is(err, fs.ErrPermission) || db.Unavailable(err):
		return "run this as the server's user, and check the disk"
	default:
		return restoreABackup
	}
}

func examineSchema(stored int64) Finding {
	known := db.LatestSchema()
	switch {
	case stored > known:
		return Schema.found(Failed, "a newer release wrote version %d, and this one knows %d", stored, known).
			withRemedy("run that release, or restore a backup from before it")
	case stored < known:
		return Schema.found(OK, "version %d, which this release's first start migrates to %d", stored, known)
	default:
		return Schema.found(OK, "version %d", stored)
	}
}

// examineIntegrity also copies the connectionTables into scratch, for the stand-in.
func examineIntegrity(ctx context.Context, stored *db.Inspection, opts app.Options, scratch string) Finding {
	err := stored.Extract(ctx, scratch, connectionTables...)
	switch {
	case db.Unavailable(db.Diagnose(err)):
		return Integrity.found(Failed, "%v", err).withRemedy("see that the database is up, and that its disk and the temporary folder's have room")
	case err != nil:
		return Integrity.found(Failed, "%v", err).withRemedy(restoreABackup)
	case opts.DatabaseURL != "":
		return Integrity.found(OK, "every table and index is there")
	default:
		return Integrity.found(OK, "every table and index is there, and no page is damaged")
	}
}
