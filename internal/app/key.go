package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/toolroom-dev/toolroom/internal/app/backup"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/org/vault"
	"github.com/toolroom-dev/toolroom/internal/store/cluster"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// KeyVariable holds the key that encrypts secrets, in place of a file in the data folder.
const KeyVariable = "TOOLROOM_SECRET_KEY"

// nextKeyVariable holds the new key, for RotateKey.
const nextKeyVariable = "TOOLROOM_NEW_SECRET_KEY"

var errKeyRequired = fault.Invalid(KeyVariable, "is required with PostgreSQL, and must be the same in every process; make one with: openssl rand -base64 32")

// KeyFromEnvironment returns the key in KeyVariable, or nil if that is not set.
func KeyFromEnvironment(getenv func(string) string) (*secret.Key, error) {
	return keyIn(KeyVariable, getenv)
}

func keyIn(variable string, getenv func(string) string) (*secret.Key, error) {
	if getenv(variable) == "" {
		return nil, nil
	}
	key, err := secret.ParseKey(getenv(variable))
	if err != nil {
		return nil, fault.Invalid(variable, "%v", err)
	}
	return &key, nil
}

func (o Options) keyFile() string { return filepath.Join(o.DataDir, backup.KeyFile) }

// givenKey returns the key of the variable, or else of the key file, or else nil.
func (o Options) givenKey() (*secret.Key, error) {
	if o.Getenv(KeyVariable) != "" {
		return KeyFromEnvironment(o.Getenv)
	}
	if o.DatabaseURL != "" {
		return nil, errKeyRequired
	}
	key, found, err := secret.ReadKeyFile(o.keyFile())
	if !found {
		return nil, err
	}
	return &key, nil
}

// FittingKey returns the key that an install's secrets are encrypted with, and changes nothing.
func FittingKey(r db.Reader, opts Options) (secret.Key, error) {
	key, _, err := opts.fittingKey(r)
	return key, err
}

// fittingKey is FittingKey. A rotation or a restore that was cut off after its commit leaves
// the right key in a second file. isNext reports that the key is that one, and so that its
// file has yet to be renamed.
func (o Options) fittingKey(r db.Reader) (_ secret.Key, isNext bool, err error) {
	key, err := o.givenKey()
	if err != nil {
		return secret.Key{}, false, err
	}
	if key == nil {
		return secret.Key{}, false, fault.Conflict("the key that encrypts this install's secrets is missing; set %s, or restore %s", KeyVariable, o.keyFile())
	}
	if fits, err := vault.Fits(r, *key); fits || err != nil {
		return *key, false, err
	}
	next, found, _ := secret.ReadKeyFile(o.keyFile() + backup.NextKeySuffix) // one that cannot be read does not fit
	if found && o.Getenv(KeyVariable) == "" {
		if fits, err := vault.Fits(r, next); fits || err != nil {
			return next, true, err
		}
	}
	return secret.Key{}, false, fault.Conflict("the secret key is not the one that this install's secrets were encrypted with")
}

func openVault(ctx context.Context, database *db.DB, opts Options) (*vault.Vault, error) {
	key, err := findKey(ctx, database, opts)
	if err != nil {
		return nil, err
	}
	return vault.Open(ctx, database, key)
}

// findKey returns the install's key, and makes one for an install that has never had one.
func findKey(ctx context.Context, database *db.DB, opts Options) (secret.Key, error) {
	inUse, err := vault.InUse(ctx, database)
	if err != nil {
		return secret.Key{}, err
	}
	if inUse {
		key, isNext, err := opts.fittingKey(database.Read(ctx))
		if err != nil || !isNext {
			return key, err
		}
		return key, os.Rename(opts.keyFile()+backup.NextKeySuffix, opts.keyFile())
	}
	key, err := opts.givenKey()
	switch {
	case err != nil:
		return secret.Key{}, err
	case key != nil:
		return *key, nil
	default:
		made := secret.NewKey()
		return made, made.WriteFile(opts.keyFile())
	}
}

// RotateKey encrypts all the secrets of an install, which must not be running,
// with another key: that of TOOLROOM_NEW_SECRET_KEY, or else a new key file.
func RotateKey(ctx context.Context, opts Options) (resealed int, err error) {
	usesFile := opts.Getenv(KeyVariable) == ""
	next, err := keyIn(nextKeyVariable, opts.Getenv)
	switch {
	case err != nil:
		return 0, err
	case next == nil && !usesFile:
		return 0, fault.Invalid(nextKeyVariable, "must hold the new key, as %s holds the old one; make one with: openssl rand -base64 32", KeyVariable)
	case next == nil:
		next = new(secret.NewKey())
	}
	database, err := OpenExisting(ctx, opts)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, database.Close()) }()
	v, err := openVault(ctx, database, opts)
	if err != nil {
		return 0, err
	}
	if err := cluster.MustBeIdle(ctx, database); err != nil {
		return 0, err
	}

	// The new key is on disk before anything is encrypted with it.
	path := opts.keyFile()
	if usesFile {
		if err := next.WriteFile(path + backup.NextKeySuffix); err != nil {
			return 0, err
		}
	}
	if resealed, err = v.Reseal(ctx, *next); err != nil {
		return 0, err
	}
	if usesFile {
		if err := os.Rename(path+backup.NextKeySuffix, path); err != nil {
			return 0, err
		}
	}
	return resealed, database.Scrub(ctx)
}
