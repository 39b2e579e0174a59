package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/toolroom-dev/toolroom/internal/backup"
	"github.com/toolroom-dev/toolroom/internal/cluster"
	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/fault"
	"github.com/toolroom-dev/toolroom/internal/secret"
	"github.com/toolroom-dev/toolroom/internal/vault"
)

const (
	keyVariable     = "TOOLROOM_SECRET_KEY"
	nextKeyVariable = "TOOLROOM_NEW_SECRET_KEY"
)

var errKeyRequired = fault.Invalid(keyVariable, "is required with PostgreSQL, and must be the same in every process; make one with: openssl rand -base64 32")

func openVault(ctx context.Context, database *db.DB, opts Options) (*vault.Vault, error) {
	key, err := findKey(ctx, database, opts)
	if err != nil {
		return nil, err
	}
	v, err := vault.Open(ctx, database, key)
	if !fault.Is(err, fault.KindConflict) || opts.Getenv(keyVariable) != "" {
		return v, err
	}
	// A rotation or a restore may have been cut off between its commit and its last step.
	path := filepath.Join(opts.DataDir, backup.KeyFile)
	if next, found, _ := secret.ReadKeyFile(path + backup.NextKeySuffix); found {
		if v, err := vault.Open(ctx, database, next); err == nil {
			return v, os.Rename(path+backup.NextKeySuffix, path)
		}
	}
	return nil, err
}

// RotateKey encrypts all the secrets of an install, which must not be running,
// with another key: that of TOOLROOM_NEW_SECRET_KEY, or else a new key file.
func RotateKey(ctx context.Context, opts Options) (resealed int, err error) {
	next, given := secret.NewKey(), opts.Getenv(nextKeyVariable)
	if given != "" {
		if next, err = secret.ParseKey(given); err != nil {
			return 0, fault.Invalid(nextKeyVariable, "%v", err)
		}
	} else if opts.Getenv(keyVariable) != "" {
		return 0, fault.Invalid(nextKeyVariable, "must hold the new key, as %s holds the old one", keyVariable)
	}
	database, err := OpenExisting(ctx, opts)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, database.Close()) }()
	v, err := openVault(ctx, database, opts)
	if err == nil {
		err = cluster.MustBeIdle(ctx, database)
	}
	if err != nil {
		return 0, err
	}

	path := filepath.Join(opts.DataDir, backup.KeyFile)
	usesFile := opts.Getenv(keyVariable) == ""
	if usesFile {
		if err := next.WriteFile(path + backup.NextKeySuffix); err != nil {
			return 0, err
		}
	}
	if resealed, err = v.Reseal(ctx, next); err == nil && usesFile {
		err = os.Rename(path+backup.NextKeySuffix, path)
	}
	if err != nil {
		return 0, err
	}
	return resealed, database.Scrub(ctx)
}

// findKey returns the install's key, and makes one for an install that has never had one.
func findKey(ctx context.Context, database *db.DB, opts Options) (secret.Key, error) {
	if text := opts.Getenv(keyVariable); text != "" {
		key, err := secret.ParseKey(text)
		if err != nil {
			return key, fault.Invalid(keyVariable, "%v", err)
		}
		return key, nil
	}
	if database.PostgreSQL() {
		return secret.Key{}, errKeyRequired
	}
	path := filepath.Join(opts.DataDir, backup.KeyFile)
	key, found, err := secret.ReadKeyFile(path)
	if found || err != nil {
		return key, err
	}
	switch inUse, err := vault.InUse(ctx, database); {
	case err != nil:
		return key, err
	case inUse:
		return key, fault.Conflict("the key that encrypts this install's secrets is missing; set %s, or restore %s", keyVariable, path)
	default:
		key = secret.NewKey()
		return key, key.WriteFile(path)
	}
}
